//! An open device with the kernels compiled, and whatever has gone wrong on it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::adapter::Adapter;
use super::shared;
use crate::{Error, Result};

/// How many bindings `shaders/` declare: the parameters, two read-only buffers, and the rest.
pub const BINDINGS: usize = 9;

pub struct Device {
    pub inner: wgpu::Device,
    pub queue: wgpu::Queue,
    pub bindings: wgpu::BindGroupLayout,
    /// `clear`, `rows`, `glance`, `exhaust` and `mex`.
    pub kernels: [wgpu::ComputePipeline; 5],
    /// The first error or loss that wgpu reported.
    trouble: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(adapter: &Adapter, row_threads: usize) -> Result<Device> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.inner.limits(), ..Default::default() };
        let (inner, queue) = pollster::block_on(adapter.inner.request_device(&descriptor))
            .map_err(|error| Error::Failed(format!("cannot open {adapter}: {error}")))?;
        let trouble = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (trouble.clone(), trouble.clone());
        inner.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the GPU is out of memory; lower --memory".into(),
                error => format!("the GPU reported an error: {error}"),
            });
        }));
        inner.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the GPU device was lost ({reason:?}) {message}").trim().into());
        });

        let entries: [_; BINDINGS] = std::array::from_fn(|binding| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: match binding {
                    0 => wgpu::BufferBindingType::Uniform,
                    _ => wgpu::BufferBindingType::Storage { read_only: binding <= 2 },
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let bindings =
            inner.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = inner.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let sources = [
            ("clear", shared::CLEAR),
            ("rows", shared::ROWS),
            ("glance", shared::TRIPLES),
            ("exhaust", shared::TRIPLES),
            ("mex", shared::MEX),
        ];
        let threads = [("THREADS", row_threads as f64)];
        let kernels = sources.map(|(name, source)| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            inner.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &inner.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source }),
                entry_point: Some(name),
                // The kernels clear what they use. Mesa's GL takes minutes to compile wgpu's own clearing.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    constants: if name == "rows" { &threads } else { &[] },
                },
                cache: None,
            })
        });
        let device = Device { inner, queue, bindings, kernels, trouble };
        device.check()?;
        Ok(device)
    }

    /// Fails if wgpu has reported anything.
    pub fn check(&self) -> Result<()> {
        self.trouble.get().map_or(Ok(()), |cause| Err(Error::Failed(cause.clone())))
    }

    /// The error for a symptom of a lost device: wgpu's own report, if there is one.
    pub fn lost(&self, symptom: impl std::fmt::Display) -> Error {
        self.check().err().unwrap_or_else(|| Error::Failed(format!("the GPU device was lost: {symptom}")))
    }

    /// Runs calls into wgpu, which panics on some kinds of device loss.
    pub fn guarded<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(calls)).unwrap_or_else(|_| Err(self.lost("the driver stopped answering")))
    }
}
