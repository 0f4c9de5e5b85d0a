//! The classes that are on the device together: their buffers, their steps and their reports.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};

use wgpu::BufferUsages as Usage;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::device::{BINDINGS, Device};
use super::layout::Contents;
use super::pieces::Pieces;
use super::shared::{Layout, State};
use crate::Result;
use crate::engine::Class;

const REPORT: usize = 3;
const JOURNAL: usize = 8;

/// What the device said after a submit.
pub struct Report {
    pub alarm: u32,
    /// How many steps had been submitted by then.
    pub steps: u32,
    pub states: Vec<State>,
    pub journal: Vec<u32>,
}

struct InFlight {
    index: Option<wgpu::SubmissionIndex>,
    staging: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    steps: u32,
}

pub struct Wave<'a> {
    device: &'a Device,
    pub layouts: Vec<Layout>,
    grids: [[u32; 3]; 5],
    buffers: [wgpu::Buffer; BINDINGS],
    group: wgpu::BindGroup,
    steps: u32,
    in_flight: VecDeque<InFlight>,
    spare: Vec<wgpu::Buffer>,
}

impl<'a> Wave<'a> {
    pub fn upload(device: &'a Device, classes: &[Class], heaps: usize, pieces: Pieces) -> Result<Wave<'a>> {
        let contents = Contents::of(classes, heaps);
        let (params, grids) = pieces.cut(&contents, heaps);
        let storage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        let filled = |contents: &[u8], usage| {
            device.inner.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let empty = |words: usize| buffer(device, 4 * words.max(1) as u64, storage);
        let buffers = [
            filled(bytemuck::bytes_of(&params), Usage::UNIFORM),
            filled(bytemuck::cast_slice(&contents.layouts), storage),
            filled(bytemuck::cast_slice(&contents.rules), storage),
            filled(&[&[0; 4], bytemuck::cast_slice::<_, u8>(&contents.states)].concat(), storage),
            filled(bytemuck::cast_slice(&contents.values), storage),
            empty(contents.table),
            empty(contents.found),
            empty(contents.marks),
            empty(contents.journal),
        ];
        let entries: [_; BINDINGS] = std::array::from_fn(|binding| wgpu::BindGroupEntry {
            binding: binding as u32,
            resource: buffers[binding].as_entire_binding(),
        });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &device.bindings, entries: &entries };
        let group = device.inner.create_bind_group(&descriptor);
        device.check()?;
        let layouts = contents.layouts;
        Ok(Wave { device, layouts, grids, buffers, group, steps: 0, in_flight: VecDeque::new(), spare: Vec::new() })
    }

    /// How many submits have not been read back.
    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Queues `steps` steps and a read-back.
    pub fn submit(&mut self, steps: usize) {
        let mut encoder = self.device.inner.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.group, &[]);
        for _ in 0..steps {
            for (kernel, [x, y, z]) in self.device.kernels.iter().zip(self.grids).filter(|(_, grid)| !grid.contains(&0))
            {
                pass.set_pipeline(kernel);
                pass.dispatch_workgroups(x, y, z);
            }
        }
        drop(pass);
        let (report, journal) = (&self.buffers[REPORT], &self.buffers[JOURNAL]);
        let fresh = || buffer(self.device, report.size() + journal.size(), Usage::MAP_READ | Usage::COPY_DST);
        let staging = self.spare.pop().unwrap_or_else(fresh);
        // The stamps go last, so that fresh ones vouch for the journal too.
        encoder.copy_buffer_to_buffer(journal, 0, &staging, report.size(), journal.size());
        encoder.copy_buffer_to_buffer(report, 0, &staging, 0, report.size());
        let index = self.device.queue.submit([encoder.finish()]);
        let (sender, mapped) = channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.steps += steps as u32;
        self.in_flight.push_back(InFlight { index, staging, mapped, steps: self.steps });
    }

    /// Waits for the oldest submit.
    pub fn receive(&mut self) -> Result<Report> {
        let InFlight { index, staging, mapped, steps } = self.in_flight.pop_front().expect("a submit is in flight");
        let device = self.device;
        device
            .inner
            .poll(wgpu::PollType::Wait { submission_index: index, timeout: None })
            .map_err(|error| device.lost(error))?;
        device.check()?;
        mapped.try_recv().map_err(|error| device.lost(error))?.map_err(|error| device.lost(error))?;
        let mut words: Vec<u32> =
            bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).map_err(|error| device.lost(error))?);
        staging.unmap();
        self.spare.push(staging);
        let journal = words.split_off(self.buffers[REPORT].size() as usize / 4);
        Ok(Report { alarm: words[0], steps, states: bytemuck::cast_slice(&words[1..]).to_vec(), journal })
    }
}

impl Drop for Wave<'_> {
    /// Frees the memory now, so that the next wave finds it free.
    fn drop(&mut self) {
        self.buffers.iter().for_each(wgpu::Buffer::destroy);
        if !std::thread::panicking() && self.device.check().is_ok() {
            let _ = self.device.inner.poll(wgpu::PollType::wait_indefinitely());
        }
    }
}

fn buffer(device: &Device, size: u64, usage: Usage) -> wgpu::Buffer {
    device.inner.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
