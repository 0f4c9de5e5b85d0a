//! The classes that are on the device together: their buffers and their submits.

use std::collections::HashMap;
use std::mem::offset_of;

use bytemuck::{Zeroable, bytes_of, cast_slice};
use wgpu::BufferUsages as Usage;

use super::layout::Layout;
use super::shared::{Control, FINISHED, LAUNCHED, Notes, Params, Seat, TILE, Tally, head_and_array};
use super::source::{Compiled, bank_name};
use super::{Kernel, Profile, Report, Variant};
use crate::engine::Class;
use crate::engine::gpu::device::Device;
use crate::engine::gpu::shader::Shader;
use crate::engine::gpu::tuning::MAX_STEPS;
use crate::{Game, Result};

/// Each dispatch of a submit has two, and each kernel of a step has a dispatch of `deal` before its own.
const TIMESTAMPS: usize = 4 * Kernel::STEP.len() * MAX_STEPS;

pub struct Wave {
    /// Each seat's members.
    pub games: Vec<Vec<Game>>,
    /// As of the last report.
    pub seats: Vec<Seat>,
    pub bytes: u64,
    buffers: HashMap<String, wgpu::Buffer>,
    kernels: Vec<(Shader, wgpu::BindGroup)>,
    timestamps: Option<wgpu::QuerySet>,
    /// How many times `deal` has been submitted.
    turns: u32,
}

impl Wave {
    /// `None` if the device's memory runs out. `variant` has at least the layout's banks.
    pub fn upload(
        device: &Device,
        compiled: &mut Compiled,
        classes: &[Class],
        layout: Layout,
        variant: Variant,
        timed: bool,
    ) -> Result<Option<Wave>> {
        let shaders = compiled.get(device, variant)?;
        let control = Control { kernel: Kernel::Mex as u32, ..Control::default() };
        let control = [bytes_of(&control), cast_slice(&layout.seats)].concat();
        let tally = size_of::<Tally>() + size_of::<Notes>() * classes.len();
        let fresh: usize = layout.seats.iter().map(|seat| 4 * most_new_values(seat, MAX_STEPS)).sum();
        let storage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        let others = [
            ("params", size_of::<Params>(), Usage::UNIFORM | Usage::COPY_DST),
            ("control", control.len(), storage),
            ("grid", 12, Usage::STORAGE | Usage::INDIRECT),
            ("tally", tally, storage),
            ("rules", 4 * layout.rules.len(), storage),
            ("values", 4 * layout.values, storage),
            ("lookup", 4 * layout.lookup, storage),
            ("found", 4 * layout.found, storage),
            ("times", 8 * TIMESTAMPS, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            ("staging", 8 * TIMESTAMPS + fresh + control.len() + tally, Usage::MAP_READ | Usage::COPY_DST),
        ];
        let banks = (0..variant.banks).map(|bank| (bank_name(bank), 4 * layout.banks.get(bank).unwrap_or(&1), storage));
        let all = banks.chain(others.map(|(name, bytes, usage)| (name.to_owned(), bytes, usage)));
        let allocate =
            |(name, bytes, usage): (String, usize, Usage)| Some((name, device.allocate(bytes as u64, usage)?));
        let Some(buffers) = all.map(allocate).collect::<Option<HashMap<_, _>>>() else {
            return device.wait().map(|()| None);
        };
        device.check()?;

        let write =
            |name: &str, at: u32, bytes: &[u8]| device.queue.write_buffer(&buffers[name], 4 * u64::from(at), bytes);
        write("control", 0, &control);
        write("rules", 0, cast_slice(&layout.rules));
        for ((class, seat), records) in classes.iter().zip(&layout.seats).zip(&layout.records) {
            write("values", seat.values_at, cast_slice(&class.values.to_vec()));
            write("lookup", seat.records_at, cast_slice(records));
        }
        let queries =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: TIMESTAMPS as u32 };
        let timed = timed && device.inner.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let wave = Wave {
            games: classes.iter().map(|class| class.games.clone()).collect(),
            seats: layout.seats,
            bytes: buffers.values().map(wgpu::Buffer::size).sum(),
            kernels: shaders.iter().map(|shader| (shader.clone(), shader.bind(device, &buffers))).collect(),
            buffers,
            timestamps: timed.then(|| device.inner.create_query_set(&queries)),
            turns: 0,
        };
        device.check().map(|()| Some(wave))
    }

    /// Says whether a seat is to take part in the coming steps.
    pub fn want(&mut self, device: &Device, id: usize, wanted: bool) {
        if std::mem::replace(&mut self.seats[id].wanted, wanted.into()) != u32::from(wanted) {
            let at = size_of::<Control>() + id * size_of::<Seat>() + offset_of!(Seat, wanted);
            device.queue.write_buffer(&self.buffers["control"], at as u64, bytes_of(&self.seats[id].wanted));
        }
    }

    /// Gives the kernels `turns` turns, five to a step, and waits for them.
    pub fn submit(&mut self, device: &Device, params: Params, turns: usize) -> Result<Report> {
        device.queue.write_buffer(&self.buffers["params"], 0, bytes_of(&params));
        device.queue.write_buffer(&self.buffers["tally"], 0, bytes_of(&Tally::zeroed()));
        let in_turn = |turn| [Kernel::Deal, Kernel::STEP[(self.turns as usize + turn) % Kernel::STEP.len()]];
        let dispatches: Vec<Kernel> = (0..turns).flat_map(in_turn).collect();
        let mut commands = device.inner.create_command_encoder(&Default::default());
        self.encode(&mut commands, &dispatches);
        self.turns += turns as u32;

        let stamps = if self.timestamps.is_some() { 4 * dispatches.len() } else { 0 };
        let steps = turns.div_ceil(Kernel::STEP.len());
        let fresh = self.seats.iter().map(|seat| ("values", seat.values_at + seat.start, most_new_values(seat, steps)));
        let whole = |name: &'static str| (name, 0, self.buffers[name].size() as usize / 4);
        // The counts go last, so that fresh ones vouch for the values too.
        let pieces: Vec<_> =
            [("times", 0, stamps)].into_iter().chain(fresh).chain(["control", "tally"].map(whole)).collect();
        let staging = &self.buffers["staging"];
        let mut bytes = 0;
        for &(name, at, words) in pieces.iter().filter(|piece| piece.2 > 0) {
            commands.copy_buffer_to_buffer(&self.buffers[name], 4 * u64::from(at), staging, bytes, 4 * words as u64);
            bytes += 4 * words as u64;
        }
        let mut words = device.run(commands, staging, bytes)?.into_iter();
        let mut values: Vec<Vec<u32>> = pieces.iter().map(|piece| words.by_ref().take(piece.2).collect()).collect();
        let [control, tally] = <[_; 2]>::try_from(values.split_off(values.len() - 2)).expect("two were split off");
        let (control, seats) = head_and_array::<Control, Seat>(&control);
        let (tally, notes) = head_and_array::<Tally, Notes>(&tally);
        let capped = tally.capped != 0;
        if !capped && !is_complete(&control, &tally, self.turns) {
            return Err(device.lost("it skipped some of its work"));
        }
        let times = values.remove(0);
        let seconds =
            self.timestamps.as_ref().map(|_| seconds(&times, &dispatches, device.queue.get_timestamp_period()));
        self.seats.clone_from(&seats);
        Ok(Report { control, seats, notes, values, profile: Profile::of(&tally, seconds), capped })
    }

    /// All in one pass, unless each dispatch is to be timed.
    fn encode(&self, commands: &mut wgpu::CommandEncoder, dispatches: &[Kernel]) {
        let per_pass = if self.timestamps.is_some() { 1 } else { dispatches.len() };
        for (index, kernels) in (0..).zip(dispatches.chunks(per_pass)) {
            let timestamp_writes = self.timestamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            });
            let mut pass = commands.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            for &kernel in kernels {
                let (shader, buffers) = &self.kernels[kernel as usize];
                pass.set_pipeline(&shader.pipeline);
                pass.set_bind_group(0, buffers, &[]);
                match kernel {
                    Kernel::Deal => pass.dispatch_workgroups(1, 1, 1),
                    _ => pass.dispatch_workgroups_indirect(&self.buffers["grid"], 0),
                }
            }
        }
        if let Some(queries) = &self.timestamps {
            commands.resolve_query_set(queries, 0..2 * dispatches.len() as u32, &self.buffers["times"], 0);
        }
    }

    /// A copy of a whole buffer, by its name in the shaders.
    pub fn read(&self, device: &Device, name: &str) -> Result<Option<Vec<u32>>> {
        let Some(buffer) = self.buffers.get(name) else { return Ok(None) };
        let staging = device.allocate(buffer.size(), Usage::MAP_READ | Usage::COPY_DST);
        let staging = staging.ok_or_else(|| device.lost("its memory ran out"))?;
        let mut commands = device.inner.create_command_encoder(&Default::default());
        commands.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
        device.run(commands, &staging, buffer.size()).map(Some)
    }
}

/// The most values that a seat can gain in `steps` steps.
fn most_new_values(seat: &Seat, steps: usize) -> usize {
    seat.wanted as usize * (steps * TILE).min((seat.last + 1).saturating_sub(seat.start) as usize)
}

/// Whether every turn was dealt, and every workgroup that was launched ran to its end.
fn is_complete(control: &Control, tally: &Tally, turns: u32) -> bool {
    let ran = |kernel: Kernel| tally.count(kernel as usize, FINISHED) == tally.count(kernel as usize, LAUNCHED);
    control.turn == turns && Kernel::ALL.into_iter().all(ran)
}

/// Each kernel's time, from the two timestamps of each dispatch, which count ticks of `period` nanoseconds.
fn seconds(times: &[u32], dispatches: &[Kernel], period: f32) -> [f64; 6] {
    let mut seconds = [0.0; 6];
    for (&kernel, [begin, end]) in dispatches.iter().zip(bytemuck::pod_collect_to_vec::<u32, [u64; 2]>(times)) {
        seconds[kernel as usize] += end.saturating_sub(begin) as f64 * f64::from(period) / 1e9;
    }
    seconds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_was_dropped_in_silence_is_noticed() {
        let control = Control { turn: 5, ..Control::default() };
        let mut tally = Tally::zeroed();
        tally.counts[0][Kernel::Close as usize][LAUNCHED] = 2;
        tally.counts[7][Kernel::Close as usize][FINISHED] = 1;
        assert!(!is_complete(&control, &tally, 5));
        tally.counts[9][Kernel::Close as usize][FINISHED] = 1;
        assert!(is_complete(&control, &tally, 5) && !is_complete(&control, &tally, 10));
    }
}
