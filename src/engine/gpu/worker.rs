//! A card as a worker: it gathers the classes in hand into waves, and runs one submit at each turn.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use bytesize::ByteSize;

use super::device::{Device, guarded};
use super::kernels::shared::{LINE, RUNNING, Seat, TILE};
use super::kernels::{Compiled, Dispute, Layout, Need, Report, Throttle, Wave, most_banks};
use super::tuning::{FIRST_WAVE, FORESIGHT, MAX_MOVES, MAX_STEPS};
use super::{Adapter, Kernel, Profile, Room, Tuning, Variant, saved};
use crate::engine::moves::RuleSets;
use crate::engine::{Class, Counts, Goal, Monitor, Refusal, Worker};
use crate::{Error, Game, Result};

/// An open adapter.
pub struct Gpu {
    adapter: Adapter,
    pub(super) device: Device,
    pub(super) compiled: Compiled,
    pub(super) tuning: Tuning,
    /// Whether it opened with other settings than the usual ones.
    is_tuned: bool,
    /// The user's limit, in bytes.
    memory: Option<u64>,
    /// The bytes to use of the card's own memory, as of the last stage. `None` if it shares the host's.
    own_memory: Option<u64>,
    /// A lower limit, after an allocation has failed. Each stage raises it, since the shortage may pass.
    shortage: u64,
    discredited: bool,
    /// What the host allows, as of the last class opened.
    host_memory: u64,
    goal: Goal,
    classes: Vec<Class>,
    /// For each class in hand, its seat in `wave`. Those without one wait for the next wave.
    seats: Vec<Option<usize>>,
    /// What the classes in hand need together.
    need: Need,
    wave: Option<Wave>,
    /// A larger wave that waits for the next stage, while `wave` brings up its stragglers.
    parked: Option<Wave>,
    throttle: Throttle,
    profile: Option<Arc<Mutex<Profile>>>,
}

impl Gpu {
    /// Opens the adapter with the settings that are saved for it. It uses at most `memory` bytes, or what is free.
    pub fn open(adapter: &Adapter, memory: Option<u64>) -> Result<Gpu> {
        Gpu::tuned(adapter, memory, saved::tuning(adapter)?)
    }

    /// Opens the adapter with these settings, and compiles the kernels.
    pub fn tuned(adapter: &Adapter, memory: Option<u64>, tuning: Tuning) -> Result<Gpu> {
        guarded(|| {
            let mut gpu = Gpu {
                adapter: adapter.clone(),
                device: Device::open(adapter)?,
                compiled: Compiled::default(),
                tuning,
                is_tuned: tuning != Tuning::of(adapter),
                memory,
                own_memory: adapter.own_memory(),
                shortage: u64::MAX,
                discredited: false,
                host_memory: u64::MAX,
                goal: Goal::only(0),
                classes: Vec::new(),
                seats: Vec::new(),
                need: Need::default(),
                wave: None,
                parked: None,
                throttle: Throttle::new(),
                profile: None,
            };
            let variant = gpu.variant(1);
            gpu.compiled
                .get(&gpu.device, variant)
                .map_err(|error| Error::Failed(format!("cannot use {adapter}: {error}")))?;
            Ok(gpu)
        })
    }

    /// From now on, times each kernel and adds up what it does.
    pub fn profile(&mut self) -> Arc<Mutex<Profile>> {
        self.profile.get_or_insert_default().clone()
    }

    /// The settings in use: smaller than at the start if the adapter's loop cap was hit.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// Destroys the device, as a reset of the card would.
    pub fn unplug(&self) {
        self.device.inner.destroy();
    }

    /// What a wave may take. A card without memory of its own gets `host_memory`, its share of the host's.
    pub fn room(&self, host_memory: u64) -> Room {
        let binding = self.adapter.binding_limit();
        Room {
            bytes: self.memory.or(self.own_memory).unwrap_or(host_memory).min(self.shortage),
            binding,
            bank_bytes: binding.min(self.tuning.bank_bytes),
            banks: most_banks(&self.device.inner.limits()),
        }
    }

    /// The kernels for tables in so many `banks`. Their number is rounded up to a power of two, so that few
    /// variants are ever compiled.
    pub(super) fn variant(&self, banks: usize) -> Variant {
        // `mex` has about 6 KiB besides its slots.
        let slots = self.device.inner.limits().max_compute_workgroup_storage_size as usize / 1024 - 7;
        Variant {
            banks: banks.next_power_of_two().min(self.room(0).banks),
            subgroups: self.tuning.subgroups != 0 && self.device.inner.features().contains(wgpu::Features::SUBGROUP),
            row_threads: self.tuning.row_threads,
            slots: self.tuning.slots.min(slots),
            checks: self.tuning.checks(),
        }
    }

    /// Runs one submit, and returns the classes that have halted.
    fn turn(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        if self.seats.iter().all(Option::is_none) {
            let unseated = self.seat_classes()?;
            if !unseated.is_empty() {
                return Ok(unseated);
            }
        }
        let wave = self.wave.as_mut().expect("the classes have seats");
        let mut wanted = vec![false; wave.seats.len()];
        self.seats.iter().flatten().for_each(|&id| wanted[id] = true);
        wanted.iter().enumerate().for_each(|(id, &wanted)| wave.want(&self.device, id, wanted));
        let stage = self.goal.stage.min(wave.seats[0].last as usize);
        let left = self.seats.iter().flatten().map(|&id| steps_left(&wave.seats[id], stage)).max();
        let steps = self.throttle.steps.min(left.unwrap_or(1));
        let began = Instant::now();
        let report =
            wave.submit(&self.device, self.throttle.params(&self.tuning, stage), steps * Kernel::STEP.len())?;
        let total = report.profile.total();
        self.throttle.record(steps, total.work / LINE, began.elapsed());
        self.profile.iter().for_each(|profile| profile.lock().expect("nothing panics here").add(&report.profile));
        monitor.count(Counts {
            steps: report.profile.0[Kernel::Rows as usize].work + total.tiles(),
            table_bytes: total.table_bytes,
        });
        if report.capped {
            // Nothing of this submit is kept. The next wave redoes it in smaller pieces.
            let cause = "the adapter cuts loops short even in the smallest pieces; use --backend cpu";
            self.tuning = self.tuning.halved().ok_or_else(|| Error::Failed(cause.into()))?;
            (self.wave, self.parked) = (None, None);
            self.seats.fill(None);
            return Ok(Vec::new());
        }
        self.absorb(&report, stage, monitor)
    }

    /// Seats classes in hand: in a wave that has their tables, or else all in a new one. Returns those that must go
    /// back to the queue first.
    fn seat_classes(&mut self) -> Result<Vec<Class>> {
        let mut kept = Vec::from_iter(self.parked.take().into_iter().chain(self.wave.take()));
        let serves_half = |wave: &Wave| 2 * self.seats_in(wave).iter().flatten().count() >= self.classes.len();
        if let Some(index) = kept.iter().position(serves_half) {
            self.seats = self.seats_in(&kept[index]);
            self.wave = Some(kept.remove(index));
            self.parked = kept.pop();
            return Ok(Vec::new());
        }
        if let Some(index) = self.classes.iter().position(has_too_many_moves) {
            let mut class = self.release(|at| at == index).remove(0);
            let games = class.games.split_off(class.games.len() / 2);
            self.parked = kept.pop();
            return Ok(vec![Class { games, values: class.values.clone() }, class]);
        }
        let room = self.room(self.host_memory);
        let Some(last) = self.last_heap_within(room) else {
            // They have grown since they were opened, or the room has shrunk.
            return Ok(self.release(|_| true));
        };
        // A wider wave of other classes stays on the card if it fits beside the new one, and a later stage can use it.
        let spare = room.bytes - self.need_to(last).bytes();
        kept.retain(|wave| wave.bytes <= spare && wave.seats[0].last as usize > self.goal.stage);
        kept.retain(|wave| wave.seats.len() > self.classes.len() && self.seats_in(wave).iter().all(Option::is_none));
        self.parked = kept.into_iter().max_by_key(|wave| wave.seats.len());
        self.start_wave(last, room)
    }

    fn seats_in(&self, wave: &Wave) -> Vec<Option<usize>> {
        self.classes.iter().map(|class| seat_of(wave, class)).collect()
    }

    fn need_to(&self, last: usize) -> Need {
        self.classes.iter().fold(Need::default(), |need, class| need + Need::of(class, last))
    }

    /// How far a new wave's tables should serve: to the end of the run if that fits, and else for this stage.
    fn last_heap_within(&self, room: Room) -> Option<usize> {
        let known = || self.classes.iter().map(|class| class.values.len());
        let foreseen = (FORESIGHT * known().min()?).max(2 * known().max()?).max(FIRST_WAVE);
        let lasts = [self.goal.last, self.goal.stage.min(foreseen)];
        lasts.into_iter().find(|&last| last <= foreseen && room.holds(self.need_to(last)))
    }

    /// Uploads the classes in hand. If the memory runs out, it returns them, to be tried again with more room or fewer.
    fn start_wave(&mut self, last: usize, room: Room) -> Result<Vec<Class>> {
        // This frees the buffers of the waves that were dropped.
        self.device.wait()?;
        let layout = Layout::of(&self.classes, last, room);
        if layout.most_rows(&self.tuning) > u64::from(u32::MAX) {
            return Err(Error::Failed("the wave has more work than the GPU can number; use --backend cpu".into()));
        }
        let variant = self.variant(layout.banks.len());
        let timed = self.profile.is_some();
        self.wave = Wave::upload(&self.device, &mut self.compiled, &self.classes, layout, variant, timed)?;
        if self.wave.is_some() {
            self.seats = (0..self.classes.len()).map(Some).collect();
            return Ok(Vec::new());
        }
        if self.parked.take().is_none() {
            let bytes = self.need_to(last).bytes();
            if self.classes.len() == 1 && last <= self.goal.stage {
                let game = &self.classes[0].games[0];
                return Err(Error::Failed(format!("the GPU is out of memory: {game} needs {}", ByteSize(bytes))));
            }
            self.shortage = bytes / 4 * 3;
        }
        Ok(self.release(|_| true))
    }

    /// Takes a report's values, and returns the classes that have halted, in two parts where their members disagree.
    fn absorb(&mut self, report: &Report, stage: usize, monitor: &Monitor) -> Result<Vec<Class>> {
        let mut halted = vec![false; self.classes.len()];
        let mut disputes = Vec::new();
        for (at, class) in self.classes.iter_mut().enumerate() {
            let Some(id) = self.seats[at] else { continue };
            let Some(advance) = report.advance_of(id, class) else {
                self.discredited = true;
                let game = &class.games[0];
                let cause = format!("the GPU gave an impossible value for {game}, so all its values were dropped");
                return Err(Error::Failed(cause));
            };
            let known = class.values.len();
            class.values.extend(advance.values.iter().copied());
            monitor.advanced(known, class.values.len());
            halted[at] = advance.halted || class.reaches(stage);
            disputes.extend(halted[at].then_some(advance.dispute));
        }
        let settle = |(class, dispute): (Class, Option<Dispute>)| match dispute {
            Some(Dispute { value, lacking }) => class.part(&lacking, value).into(),
            None => vec![class],
        };
        Ok(self.release(|at| halted[at]).into_iter().zip(disputes).flat_map(settle).collect())
    }

    /// Takes the classes at some places out of hand.
    fn release(&mut self, chosen: impl Fn(usize) -> bool) -> Vec<Class> {
        let mut released = Vec::new();
        for (at, (class, seat)) in
            std::mem::take(&mut self.classes).into_iter().zip(std::mem::take(&mut self.seats)).enumerate()
        {
            if chosen(at) {
                released.push(class);
            } else {
                self.classes.push(class);
                self.seats.push(seat);
            }
        }
        if self.classes.is_empty() {
            self.need = Need::default();
        }
        released
    }
}

impl Worker for Gpu {
    fn name(&self) -> String {
        format!("gpu: {}{}", self.adapter, if self.is_tuned { ", tuned" } else { "" })
    }

    fn needs(&self, _: &Class, heaps: usize) -> u64 {
        // The copy that is uploaded.
        4 * heaps as u64
    }

    fn shares_host_memory(&self) -> bool {
        self.memory.or(self.own_memory).is_none()
    }

    fn misfit(&self, class: &Class, heaps: usize, memory: u64) -> Option<String> {
        let need = Need::of(class, heaps);
        let room = self.room(memory);
        if room.holds(need) {
            return None;
        }
        let limit = if (Room { bytes: u64::MAX, ..room }).holds(need) {
            format!("may use {}; raise --gpu-memory or use", ByteSize(room.bytes))
        } else {
            format!("binds at most {} buffers of {}; use", room.banks, ByteSize(room.bank_bytes))
        };
        let demand = format!("{} needs about {} at {heaps} heaps", class.games[0], ByteSize(need.bytes()));
        Some(format!("{demand}, and {} {limit} --backend cpu", self.adapter))
    }

    fn keeps(&self, class: &Class) -> bool {
        self.wave.iter().chain(&self.parked).any(|wave| seat_of(wave, class).is_some())
    }

    fn open(&mut self, class: Class, goal: Goal, memory: u64) -> Result<(), (Class, Refusal)> {
        // A wave's classes advance together, so none joins midway.
        if self.seats.iter().any(Option::is_some) {
            return Err((class, Refusal::Busy));
        }
        if let Some(cause) = self.misfit(&class, goal.stage, memory) {
            return Err((class, Refusal::Unfit(cause)));
        }
        let need = self.need + Need::of(&class, goal.stage);
        if !self.room(memory).holds(need) {
            return Err((class, Refusal::Busy));
        }
        self.need = need;
        self.goal = goal;
        self.host_memory = memory;
        self.classes.push(class);
        self.seats.push(None);
        Ok(())
    }

    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        guarded(|| self.turn(monitor))
    }

    fn is_discredited(&self) -> bool {
        self.discredited
    }

    fn in_hand(&self) -> &[Class] {
        &self.classes
    }

    fn close(&mut self, count: usize) -> Vec<Class> {
        let first = self.classes.len() - count;
        self.release(|at| at >= first)
    }

    fn retire(&mut self, live: &dyn Fn(&Game) -> bool) {
        self.shortage = self.shortage.saturating_mul(4);
        self.own_memory = self.adapter.own_memory();
        for wave in [&mut self.wave, &mut self.parked] {
            wave.take_if(|wave| !wave.games.iter().any(|games| live(&games[0])));
        }
    }
}

/// The seat from which `class` can go on.
fn seat_of(wave: &Wave, class: &Class) -> Option<usize> {
    let id = wave.games.iter().position(|games| *games == class.games)?;
    let Seat { status, start, last, .. } = wave.seats[id];
    (status == RUNNING && start as usize == class.values.len() && start <= last).then_some(id)
}

/// How many steps a seat needs if none is divided or ends early, up to the most that a submit has.
fn steps_left(seat: &Seat, stage: usize) -> usize {
    let next = |&start: &usize| Some(start + (start / 2).clamp(1, TILE - seat.reach as usize));
    std::iter::successors(Some(seat.start as usize), next)
        .take(MAX_STEPS)
        .take_while(|&start| start <= stage)
        .count()
        .max(1)
}

fn has_too_many_moves(class: &Class) -> bool {
    RuleSets::of(&class.games, class.values.len()).least.iter().map(|moves| moves.count()).sum::<u32>() > MAX_MOVES
}
