//! An open device, and whatever has gone wrong on it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{BufferUsages as Usage, Features};

use super::Adapter;
use crate::{Error, Result};

/// After so many seconds, a card with no watchdog of its own counts as hung.
const PATIENCE: usize = 120;

pub struct Device {
    pub inner: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error or loss that wgpu reported.
    trouble: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(adapter: &Adapter) -> Result<Device> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.inner.features() & (Features::SUBGROUP | Features::TIMESTAMP_QUERY),
            required_limits: adapter.inner.limits(),
            ..Default::default()
        };
        let (inner, queue) = pollster::block_on(adapter.inner.request_device(&descriptor))
            .map_err(|error| Error::Failed(format!("cannot open {adapter}: {error}")))?;
        let trouble = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (trouble.clone(), trouble.clone());
        inner.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the GPU is out of memory; lower --gpu-memory".into(),
                error => format!("the GPU reported an error: {error}"),
            });
        }));
        inner.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the GPU device was lost ({reason:?}) {message}").trim().into());
        });
        Ok(Device { inner, queue, trouble })
    }

    /// A buffer of zeros, or `None` if the memory has run out.
    pub fn allocate(&self, bytes: u64, usage: Usage) -> Option<wgpu::Buffer> {
        let scope = self.inner.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor = wgpu::BufferDescriptor { label: None, size: bytes.max(4), usage, mapped_at_creation: false };
        let buffer = self.inner.create_buffer(&descriptor);
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    /// Runs the commands, which fill the first `bytes` of `staging`, and returns those.
    pub fn run(&self, commands: wgpu::CommandEncoder, staging: &wgpu::Buffer, bytes: u64) -> Result<Vec<u32>> {
        self.queue.submit([commands.finish()]);
        let (sender, mapped) = channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        self.wait()?;
        mapped.try_recv().map_err(|error| self.lost(error))?.map_err(|error| self.lost(error))?;
        let words = bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..bytes).map_err(|error| self.lost(error))?);
        staging.unmap();
        Ok(words)
    }

    /// Waits for all that was submitted, and frees the buffers that were dropped.
    pub fn wait(&self) -> Result<()> {
        // Waits are counted, and not timed, so that a process that was suspended gives up on nothing.
        for _ in 0..PATIENCE {
            self.check()?;
            match self
                .inner
                .poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(1)) })
            {
                Err(wgpu::PollError::Timeout) => {}
                outcome => return outcome.map_err(|error| self.lost(error)).and_then(|_| self.check()),
            }
        }
        Err(self.lost(format!("it has not answered for {PATIENCE} s")))
    }

    /// Fails if wgpu has reported anything.
    pub fn check(&self) -> Result<()> {
        self.trouble.get().map_or(Ok(()), |cause| Err(Error::Failed(cause.clone())))
    }

    /// The error for a symptom of a lost device: wgpu's own report, if there is one.
    pub fn lost(&self, symptom: impl std::fmt::Display) -> Error {
        self.check().err().unwrap_or_else(|| Error::Failed(format!("the GPU device was lost: {symptom}")))
    }
}

/// Runs calls into wgpu, which panics on some kinds of device loss.
pub fn guarded<T>(calls: impl FnOnce() -> Result<T>) -> Result<T> {
    let lost = |_| Err(Error::Failed("the GPU device was lost: the driver stopped answering".into()));
    catch_unwind(AssertUnwindSafe(calls)).unwrap_or_else(lost)
}
