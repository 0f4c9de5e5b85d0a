//! Finding and choosing adapters.

use std::fmt;

use wgpu::{DeviceType, DownlevelFlags};

use crate::{Error, Result};

/// A graphics device as one API sees it.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(super) inner: wgpu::Adapter,
    info: wgpu::AdapterInfo,
}

impl Adapter {
    /// The adapters that can run the shaders, best first. `WGPU_BACKEND` restricts the APIs.
    pub fn all() -> Vec<Adapter> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let backends = descriptor.backends;
        let found = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
        let mut all: Vec<_> = found.into_iter().map(|inner| Adapter { info: inner.get_info(), inner }).collect();
        all.retain(Adapter::is_usable);
        all.sort_by_key(|adapter| {
            let api = [wgpu::Backend::Dx12, wgpu::Backend::Gl].iter().position(|&api| api == adapter.info.backend);
            (adapter.is_software(), !adapter.is_discrete(), api)
        });
        all
    }

    /// The best adapter whose description contains `name`, in either case; with no name, the best of all.
    pub fn find(name: Option<&str>) -> Result<Adapter> {
        let all = Adapter::all();
        let wanted = name.unwrap_or_default().to_lowercase();
        let found = all.iter().find(|adapter| adapter.to_string().to_lowercase().contains(&wanted));
        found.cloned().ok_or_else(|| {
            let listed = all.iter().map(Adapter::to_string).collect::<Vec<_>>().join("; ");
            Error::Input(match name {
                Some(name) if !all.is_empty() => format!("no adapter matches {name:?}; this machine has: {listed}"),
                _ => "no adapter that can run compute shaders was found; install a driver or use --backend cpu".into(),
            })
        })
    }

    /// Whether it runs on the processor. Its timings then say nothing about a GPU.
    pub fn is_software(&self) -> bool {
        // GL reports no device type of its own.
        let name = self.info.name.to_lowercase();
        self.info.device_type == DeviceType::Cpu
            || ["llvmpipe", "softpipe", "swiftshader", "basic render"].iter().any(|known| name.contains(known))
    }

    /// Whether it is a card with its own memory.
    pub fn is_discrete(&self) -> bool {
        self.info.device_type == DeviceType::DiscreteGpu
    }

    /// The largest buffer that a shader can be given, within what 32-bit indices reach with room to spare.
    pub fn binding_limit(&self) -> u64 {
        let limits = self.inner.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31)
    }

    /// The driver's name and version.
    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().into()
    }

    fn is_usable(&self) -> bool {
        let limits = self.inner.limits();
        self.inner.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS)
            && limits.max_storage_buffers_per_shader_stage >= 8
            && limits.max_compute_invocations_per_workgroup >= 256
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.info.device_type {
            _ if self.is_software() => "software",
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            _ => "unknown kind",
        };
        write!(f, "{} [{}, {kind}]", self.info.name, self.info.backend)
    }
}
