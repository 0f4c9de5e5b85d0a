//! Joins the shards of a census, if they are all there and belong together.

use std::collections::BTreeMap;

use super::shard::Tag;
use crate::store::CensusFile;
use crate::store::row::Row;
use crate::{Error, Result};

/// The rows of the whole census, in digit order.
pub fn merge(files: &[CensusFile]) -> Result<Vec<Row>> {
    let refuse = |cause: String| Error::Input(format!("cannot merge: {cause}"));
    let mut first: Option<(Tag, u64, &str)> = None;
    let mut holders = BTreeMap::new();
    for (position, file) in files.iter().enumerate() {
        for (row, origin) in file.rows.iter().zip(&file.origins) {
            let place = || format!("{}, line {}", file.name, origin.line);
            let Some(cell) = &origin.shard else {
                return Err(refuse(format!("{} has no shard cell, so it was not written with --shard", place())));
            };
            let tag = Tag::parse(cell).ok_or_else(|| refuse(format!("{}: {cell:?} is not a shard cell", place())))?;
            let (ours, heaps, name) = first.get_or_insert((tag, row.heaps, &file.name));
            let difference = if row.heaps != *heaps {
                Some(format!("has {} heaps and not {heaps}", row.heaps))
            } else if tag.shard.count != ours.shard.count {
                Some(format!("is one of {} shards and not of {}", tag.shard.count, ours.shard.count))
            } else {
                ((tag.games, tag.checksum) != (ours.games, ours.checksum))
                    .then(|| "has other codes, or another --max-period, --budget or --no-prove".into())
            };
            if let Some(difference) = difference {
                return Err(refuse(format!("{} does not match {name}: it {difference}", place())));
            }
            let holder = *holders.entry(tag.shard.index).or_insert(position);
            if holder != position {
                let (index, other) = (tag.shard.index, &files[holder].name);
                return Err(refuse(format!("shard {index} is repeated, in {other} and in {}", file.name)));
            }
        }
    }
    let (whole, ..) = first.ok_or_else(|| refuse("the files have no rows".into()))?;
    let mut rows: Vec<Row> = files.iter().flat_map(|file| file.rows.iter().cloned()).collect();
    rows.sort_by(|a, b| a.game.cmp(&b.game));
    if let Some(pair) = rows.windows(2).find(|pair| pair[0].game == pair[1].game) {
        return Err(refuse(format!("{} is in two shards, so different versions of saltus wrote them", pair[0].game)));
    }
    // A census of few codes leaves some shards empty, so the count decides, and the shard numbers explain.
    if rows.len() == whole.games {
        return Ok(rows);
    }
    let missing: Vec<_> = (1..=whole.shard.count).filter(|index| !holders.contains_key(index)).collect();
    let listed = missing.iter().take(12).map(usize::to_string).collect::<Vec<_>>().join(", ");
    let cause = match missing.len() {
        0 => "rows were cut or added".into(),
        1 => format!("shard {listed} of {} is missing", whole.shard.count),
        count => format!(
            "{count} shards of {} are missing: {listed}{}",
            whole.shard.count,
            if count > 12 { ", …" } else { "" }
        ),
    };
    Err(refuse(format!("the files have {} of the census's {} codes; {cause}", rows.len(), whole.games)))
}
