//! A twin of each kernel on the CPU, written for plainness. Where a card goes wrong, they name the kernel.
//!
//! The order of a search depends on timing, so the twins of `close` and `exhaust` check what those kernels promise.

use super::layout::Layout;
use super::shared::*;
use super::source::bank_name;
use super::throttle::Throttle;
use super::{Kernel, Report, Wave};
use crate::engine::gpu::Gpu;
use crate::engine::gpu::tuning::HEADROOM;
use crate::engine::moves::{Moves, RuleSets};
use crate::engine::{Class, direct};
use crate::{Error, Result};

/// Runs `steps` steps of these classes one kernel at a time, and compares the buffers with the twins after each.
pub fn check_kernels(gpu: &mut Gpu, classes: &[Class], steps: usize) -> Result<()> {
    let last = classes.iter().map(|class| class.values.len()).max().unwrap_or(0) + steps * TILE;
    let layout = Layout::of(classes, last, gpu.room(u64::MAX));
    let variant = gpu.variant(layout.banks.len());
    let wave = Wave::upload(&gpu.device, &mut gpu.compiled, classes, layout, variant, false)?;
    let mut wave = wave.ok_or_else(|| gpu.device.lost("its memory ran out"))?;
    let [budget, most_rows, most_searches] = [u32::MAX; 3];
    let params = Params { budget, most_rows, most_searches, ..Throttle::new().params(&gpu.tuning, last) };
    for kernel in (0..steps).flat_map(|_| Kernel::STEP) {
        let before = wave.seats.clone();
        let report = wave.submit(&gpu.device, params, 1)?;
        let read = |name: &str| wave.read(&gpu.device, name);
        let banks = (0..variant.banks).map(|bank| read(&bank_name(bank))).collect::<Result<Option<_>>>()?;
        let [values, lookup, found] =
            ["values", "lookup", "found"].map(|name| read(name).map(Option::unwrap_or_default));
        let buffers = Buffers { values: values?, lookup: lookup?, found: found?, banks: banks.unwrap_or_default() };
        let fault = |kernel: Kernel, class: &Class, cause: String| {
            Error::Failed(format!("the kernel {} differs from its twin for {}: {cause}", kernel.name(), class.games[0]))
        };
        for (id, class) in classes.iter().enumerate() {
            deal(kernel, &params, &before[id], &report, id).map_err(|cause| fault(Kernel::Deal, class, cause))?;
            let seat = Seat { end: report.seats[id].end, rows_to: report.seats[id].rows_to, ..before[id] };
            let twin =
                Twin { class, seat, buffers: &buffers, rule_sets: RuleSets::of(&class.games, class.values.len()) };
            match kernel {
                _ if seat.end <= seat.start => Ok(()),
                Kernel::Index => twin.index(),
                Kernel::Rows => twin.rows(),
                Kernel::Close => twin.search(report.notes[id].open, report.seats[id].slices == 1),
                Kernel::Exhaust => twin.search(report.seats[id].open, true),
                _ => twin.mex(&report.seats[id], &report.notes[id]),
            }
            .map_err(|cause| fault(kernel, class, cause))?;
        }
    }
    Ok(())
}

type Check = Result<(), String>;

fn expect<T: PartialEq + std::fmt::Debug>(what: impl std::fmt::Display, theirs: T, ours: T) -> Check {
    if theirs == ours { Ok(()) } else { Err(format!("{what} is {theirs:?} and not {ours:?}")) }
}

/// The block of seat `id`, and its share of the items.
fn deal(kernel: Kernel, params: &Params, before: &Seat, report: &Report, id: usize) -> Check {
    let seat = &report.seats[id];
    let start = before.start;
    let length = (start / 2).clamp(1, params.block.min(TILE as u32 - seat.reach)).min(params.stage + 1 - start);
    let end = if before.status == RUNNING { start + length } else { start };
    if kernel == Kernel::Index {
        expect("the block's end", seat.end, end)?;
    }
    let has_triples = seat.sizes > 0;
    let items = match kernel {
        _ if end == start => 0,
        Kernel::Index if has_triples => start.saturating_sub(before.indexed).div_ceil(INDEXED as u32),
        Kernel::Index => 0,
        Kernel::Rows if has_triples => {
            (2 * (end - 1) / 3 + 1).saturating_sub(before.tabled) * seat.slices * seat.ranges
        }
        Kernel::Rows => seat.has_pairs * (length + seat.reach) * seat.slices * seat.ranges,
        Kernel::Close => before.top,
        Kernel::Exhaust => seat.open * (seat.slices - 1),
        _ => 1,
    };
    let beyond = report.seats.get(id + 1).map_or(report.control.count, |next| next.first_item);
    expect(format_args!("the number of items of {}", kernel.name()), beyond.wrapping_sub(seat.first_item), items)
}

struct Buffers {
    values: Vec<u32>,
    lookup: Vec<u32>,
    found: Vec<u32>,
    banks: Vec<Vec<u32>>,
}

/// One seat during one step.
struct Twin<'a> {
    class: &'a Class,
    seat: Seat,
    buffers: &'a Buffers,
    rule_sets: RuleSets,
}

impl Twin<'_> {
    /// The values from before the block.
    fn g(&self) -> &[u32] {
        &self.buffers.values[self.seat.values_at as usize..][..self.seat.start as usize]
    }

    fn base(&self) -> isize {
        self.seat.start as isize - self.seat.reach as isize
    }

    fn record(&self, word: usize) -> &[u32] {
        &self.buffers.lookup[self.seat.records_at as usize + RECORD * word..][..RECORD]
    }

    fn found(&self, word: usize, kind: usize, index: usize) -> u32 {
        self.buffers.found[self.seat.found_at as usize + (2 * word + kind - TWO_HEAPS) * TILE + index]
    }

    fn bitset(&self, values: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut words = vec![0; self.seat.words as usize];
        values.for_each(|value| words[value as usize / 32] |= 1 << (value % 32));
        words
    }

    /// The nim-sums of the splits of `size` into two known heaps of at least `least`.
    fn pairs(&self, size: usize, least: usize) -> impl Iterator<Item = u32> {
        let g = self.g();
        (least.max((size + 1).saturating_sub(g.len()))..=size / 2).map(move |a| g[a] ^ g[size - a])
    }

    /// By size of the block, the bitset of the splits into `kind` known heaps.
    fn splits(&self, kind: usize) -> Vec<Vec<u32>> {
        let g = self.g();
        let of_size = |size: usize| match kind {
            TWO_HEAPS => self.bitset(self.pairs(size, 1)),
            _ => self.bitset((1..=size / 3).flat_map(|a| self.pairs(size - a, a).map(move |sum| sum ^ g[a]))),
        };
        (self.base()..self.seat.end as isize).map(|size| of_size(size.max(0) as usize)).collect()
    }

    fn index(&self) -> Check {
        if self.seat.sizes == 0 {
            return Ok(());
        }
        let bands = self.seat.last as usize / BAND + 1;
        let mut entries = vec![0; 32 * bands];
        let mut records = vec![[0; RECORD]; self.seat.words as usize];
        for (heap, &value) in (0u32..).zip(self.g()).skip(1) {
            let entry = (heap % BAND as u32 + 1) << WORD_BITS | (value / 32);
            entries[value as usize % 32 * bands + heap as usize / BAND] = entry;
            let record = &mut records[value as usize / 32];
            record[LAST_HEAP] = heap;
            record[FIRST_HEAP] = record[FIRST_HEAP].max(!heap);
            record[FREE + heap as usize % 2] |= u32::from(heap as isize + 2 <= self.base()) << (value % 32);
        }
        for (word, ours) in records.iter().enumerate() {
            expect(format_args!("the record of word {word}"), &self.record(word)[FIRST_HEAP..], &ours[FIRST_HEAP..])?;
        }
        let theirs = self.buffers.lookup[self.seat.entries_at as usize..].chunks(bands);
        for (low_bits, (theirs, ours)) in theirs.zip(entries.chunks(bands)).enumerate() {
            expect(format_args!("the index of the heaps with the low bits {low_bits}"), theirs, ours)?;
        }
        Ok(())
    }

    fn rows(&self) -> Check {
        if self.seat.sizes == 0 {
            for (index, row) in self.splits(TWO_HEAPS).iter().enumerate().filter(|_| self.seat.has_pairs != 0) {
                let theirs =
                    Vec::from_iter((0..self.seat.top as usize).map(|word| self.found(word, THREE_HEAPS, index)));
                expect(format_args!("row {index} of the block"), &theirs[..], &row[..theirs.len()])?;
            }
            return Ok(());
        }
        let mut first_rows = vec![0; self.seat.words as usize];
        let mut densities = vec![vec![0; self.seat.words as usize]; (self.seat.sizes as usize).div_ceil(BAND)];
        for size in 2..self.seat.rows_to {
            let least = (2 * size).saturating_sub(self.seat.last).max(1);
            let row = self.bitset(self.pairs(size as usize, least as usize));
            for (word, &cell) in row.iter().enumerate().take((size / self.seat.sizes_per_word) as usize + 1) {
                let record = self.record(word);
                let theirs = self.buffers.banks[record[BANK] as usize][record[ORIGIN].wrapping_add(size) as usize];
                expect(format_args!("word {word} of row {size}"), theirs, cell)?;
                first_rows[word] = first_rows[word].max(if cell == 0 { 0 } else { !size });
                if matches!(size % 16, 0 | 9) {
                    let band = size as usize / BAND;
                    for densities in &mut densities[band.saturating_sub(1)..=band] {
                        densities[word] += cell.count_ones().div_ceil(2).min(15) as u8;
                    }
                }
            }
        }
        let bands = self.buffers.lookup[self.seat.density_at as usize..].chunks(self.seat.words.div_ceil(4) as usize);
        for (band, (ours, theirs)) in densities.iter().zip(bands).enumerate() {
            expect(format_args!("the density of band {band}"), &bytemuck::cast_slice(theirs)[..ours.len()], &ours[..])?;
        }
        expect("the first rows", (0..first_rows.len()).map(|word| self.record(word)[FIRST_ROW]).collect(), first_rows)
    }

    /// A word that is off the list or settled is closed. One on the list has true splits only, and if the search is
    /// `complete`, all of them at the sizes that a heap in doubt leaves.
    fn search(&self, open: u32, complete: bool) -> Check {
        let splits = [TWO_HEAPS, THREE_HEAPS].map(|kind| self.splits(kind));
        let list = &self.buffers.found[self.seat.list_at as usize..][..open as usize];
        let moves = |rule: Moves| {
            [TWO_HEAPS, THREE_HEAPS].into_iter().flat_map(move |kind| rule.shifts(kind).map(move |by| (kind, by)))
        };
        let split = |kind: usize, index: usize, word: usize| splits[kind - TWO_HEAPS][index][word];
        for word in 0..self.seat.top as usize {
            let ours = |kind, index| split(kind, index, word);
            let is_open = list.contains(&(word as u32));
            let cell = |kind, index| if is_open { self.found(word, kind, index) } else { ours(kind, index) };
            for heap in 0..(self.seat.end - self.seat.start) as usize {
                let options = |&rule: &Moves| moves(rule).fold(0, |all, (kind, by)| all | cell(kind, heap + by));
                let in_doubt = self.rule_sets.least.iter().any(|rule| options(rule) != u32::MAX);
                expect(format_args!("the doubt in the closed word {word}"), in_doubt && !is_open, false)?;
                for (kind, by) in moves(self.rule_sets.union) {
                    let (theirs, ours) = (cell(kind, heap + by), ours(kind, heap + by));
                    let expected = if complete && in_doubt { ours } else { theirs & ours };
                    expect(format_args!("word {word} of size {} in {kind} parts", heap + by), theirs, expected)?;
                }
            }
        }
        Ok(())
    }

    fn mex(&self, after: &Seat, notes: &Notes) -> Check {
        let mut g = self.g().to_vec();
        let mut status = RUNNING;
        // Whether a mex lies above the words that were searched.
        let mut short = false;
        while g.len() < self.seat.end as usize && status == RUNNING && !short {
            let next = Vec::from_iter(self.class.games.iter().map(|game| direct::next(game, &g)));
            let least = next.iter().copied().min().unwrap_or(0);
            short = least / 32 >= self.seat.top;
            if short && self.seat.top == self.seat.words {
                status = OVERFLOW;
            } else if !short && next.iter().any(|&value| value != least) {
                status = DISPUTED;
                expect("the disputed value", notes.value, least)?;
            } else if !short {
                g.push(least);
            }
        }
        let peak = g.iter().copied().max().unwrap_or(0);
        let top = (peak / 32 + HEADROOM as u32).max(if short { 2 * self.seat.top } else { 0 }).min(self.seat.words);
        let theirs = &self.buffers.values[self.seat.values_at as usize..][self.g().len()..g.len()];
        expect("the block", theirs, &g[self.g().len()..])?;
        let ours = (g.len() as u32, status, peak, g.iter().fold(0, |bits, value| bits | value), top);
        expect("the state", (after.start, after.status, after.peak, after.bits, after.top), ours)
    }
}
