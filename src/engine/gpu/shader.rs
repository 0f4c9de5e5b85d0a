//! Compiling WGSL, and binding buffers by the names that it gives them.

use std::collections::HashMap;

use wgpu::naga::{AddressSpace, StorageAccess, front::wgsl};

use super::device::Device;

/// The guards that wgpu's translator may add to a shader. They protect a browser from hostile code, and cost time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checks {
    /// A counter in every loop, which ends it after 2^64 rounds.
    pub loops: bool,
    /// A clamp on every index.
    pub bounds: bool,
    /// A test of every divisor.
    pub division: bool,
}

/// A compiled compute shader.
#[derive(Clone)]
pub struct Shader {
    pub pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    bindings: Vec<Binding>,
}

/// A buffer as a shader declares it.
#[derive(Clone)]
pub struct Binding {
    place: u32,
    name: String,
    kind: wgpu::BufferBindingType,
}

impl Shader {
    /// `source` must be one of the crate's own, with an entry point of this `name`.
    pub fn compile(device: &Device, name: &str, source: &str, checks: Checks) -> Shader {
        let (device, label) = (&device.inner, Some(name));
        let bindings = bindings(source);
        let entry = |binding: &Binding| wgpu::BindGroupLayoutEntry {
            binding: binding.place,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty: binding.kind, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries = &Vec::from_iter(bindings.iter().map(entry));
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let module = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: checks.loops,
            bounds_checks: checks.bounds,
            int_div_checks: checks.division,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every loop of the crate's shaders ends, whatever the values are. Their divisors are positive, and
        // their indices lie within the buffers that the host laid out. `shaders/common.wgsl` has the reasons.
        let module = unsafe { device.create_shader_module_trusted(module, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&groups)),
            module: &module,
            entry_point: label,
            // The kernels clear what they use. Mesa's GL takes minutes to compile wgpu's own clearing.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                constants: &[],
            },
            cache: None,
        });
        Shader { pipeline, layout, bindings }
    }

    /// Binds the buffers that the shader names.
    pub fn bind(&self, device: &Device, buffers: &HashMap<String, wgpu::Buffer>) -> wgpu::BindGroup {
        let entry = |binding: &Binding| wgpu::BindGroupEntry {
            binding: binding.place,
            resource: buffers[&binding.name].as_entire_binding(),
        };
        let entries = &Vec::from_iter(self.bindings.iter().map(entry));
        device.inner.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries })
    }
}

/// The buffers that `source` declares.
pub fn bindings(source: &str) -> Vec<Binding> {
    let module = wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let binding = |(_, global): (_, &wgpu::naga::GlobalVariable)| {
        let kind = match global.space {
            AddressSpace::Storage { access } => {
                wgpu::BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }
            }
            _ => wgpu::BufferBindingType::Uniform,
        };
        Some(Binding { place: global.binding?.binding, name: global.name.clone()?, kind })
    };
    module.global_variables.iter().filter_map(binding).collect()
}
