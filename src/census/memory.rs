//! Whether a job fits its memory, judged before the long work.

use std::cmp::Reverse;

use bytesize::ByteSize;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::engine::{Class, Crew, Goal, Monitor};
use crate::{Error, Result};

/// A class is computed this far before it is judged too large, since early growth often levels off.
const SECOND_LOOK: usize = 8192;

/// A game's row, its proof and their copies of the code.
const PER_GAME: u64 = 600;

/// Half of the machine's memory, or of its control group's.
pub fn default_allowance() -> u64 {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let totals =
        system.map(|system| [Some(system.total_memory()), system.cgroup_limits().map(|group| group.total_memory)]);
    let known = totals.into_iter().flatten().flatten().filter(|&bytes| bytes > 0).min();
    known.map_or(2 << 30, |bytes| bytes / 2)
}

/// Refuses a job that needs more than `allowance` bytes.
pub fn ensure(needed: u64, allowance: u64) -> Result<()> {
    if needed <= allowance {
        return Ok(());
    }
    let (needed, allowance) = (ByteSize(needed), ByteSize(allowance));
    Err(Error::Input(format!(
        "this job needs about {needed} of memory and may use {allowance}; raise --memory, lower --heaps or use --shard"
    )))
}

/// The bytes left for the engine once the values are stored, or a refusal if some class would not fit them.
pub(super) fn spare<'a>(
    crew: &Crew,
    live: &'a [Class],
    retired: impl Iterator<Item = &'a Class>,
    heaps: usize,
    allowance: u64,
) -> Result<u64> {
    let stored: u64 = live.iter().chain(retired).map(|class| stored(class, heaps)).sum();
    // Detection keeps a count for each period.
    let stored = stored + heaps as u64;
    let mut neediest: Vec<&Class> = live.iter().filter(|class| !class.reaches(heaps)).collect();
    neediest.sort_by_cached_key(|class| Reverse(crew.needs(class, heaps)));
    ensure(stored, allowance)?;
    let room = allowance - stored;
    for class in neediest.into_iter().take_while(|class| crew.needs(class, heaps) > room) {
        let mut further = vec![class.clone()];
        Crew::cpu().advance(&mut further, Goal::only(SECOND_LOOK.min(heaps)), allowance, &Monitor::default())?;
        let needed = further.iter().map(|class| crew.needs(class, heaps)).max().unwrap_or(0);
        ensure(stored + needed, allowance)?;
    }
    Ok(allowance - stored)
}

/// The bytes of a class's values and rows at the end.
fn stored(class: &Class, heaps: usize) -> u64 {
    let (peak, len) = (u64::from(class.values.peak().0), class.values.len() as u64);
    // Values that keep up with the heap go on doing so. Slower ones have stayed within 16 bits wherever known.
    let climbs = 8 * peak >= len || class.most_parts() == 3 && 16 * peak >= len;
    let width = if peak > 0xffff || climbs && peak * heaps as u64 > 0xffff * len { 4 } else { 2 };
    width * (heaps as u64 + 1) + PER_GAME * class.games.len() as u64
}
