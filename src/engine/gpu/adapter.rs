//! Finding the adapters, and what each is.

use std::fmt;

use wgpu::{DeviceType, DownlevelFlags};

use super::memory::{self, ALLOCATION_PERCENT, Pool};

/// A graphics device as one API sees it.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(super) inner: wgpu::Adapter,
    pub(super) info: wgpu::AdapterInfo,
    /// Its place in [`Adapter::all`].
    pub index: usize,
}

impl Adapter {
    /// The adapters that can run the shaders, best first. `WGPU_BACKEND` restricts the APIs.
    pub fn all() -> Vec<Adapter> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        // By default wgpu checks every indirect grid with a dispatch of its own. `deal` keeps them within the limits.
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        descriptor.memory_budget_thresholds.for_resource_creation = Some(ALLOCATION_PERCENT);
        let backends = descriptor.backends;
        let found = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
        let mut all: Vec<_> =
            found.into_iter().map(|inner| Adapter { info: inner.get_info(), inner, index: 0 }).collect();
        all.retain(Adapter::is_usable);
        all.sort_by_key(|adapter| {
            let api = [wgpu::Backend::Dx12, wgpu::Backend::Gl].iter().position(|&api| api == adapter.info.backend);
            (adapter.is_software(), !adapter.is_discrete(), api)
        });
        all.into_iter().enumerate().map(|(index, adapter)| Adapter { index, ..adapter }).collect()
    }

    /// Its vendor and model, such as `10de:2684`, then its slot if that is known, such as `0000:01:00.0`.
    pub fn pci_ids(&self) -> Vec<String> {
        let slot = Some(self.info.device_pci_bus_id.to_lowercase()).filter(|slot| !slot.is_empty());
        [format!("{:04x}:{:04x}", self.info.vendor, self.info.device)].into_iter().chain(slot).collect()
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

    /// The bytes to use now of a card's own memory, or `None` if it shares the host's.
    pub fn own_memory(&self) -> Option<u64> {
        let shares = self.is_software() || self.info.device_type == DeviceType::IntegratedGpu;
        (!shares).then(|| memory::usable(self))
    }

    /// The size of its memory, and how much of that is free, if its API tells.
    pub fn memory(&self) -> Option<Pool> {
        memory::largest_pool(self)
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

    /// What its user should know before a long run.
    pub fn caveat(&self) -> Option<&'static str> {
        // wgpu falls back to FXC in silence, and the lack of subgroups is the only sign of it.
        let is_on_fxc =
            self.info.backend == wgpu::Backend::Dx12 && !self.inner.features().contains(wgpu::Features::SUBGROUP);
        is_on_fxc.then_some(
            "Direct3D offers no subgroups here, as when it falls back on its old compiler, FXC; put dxcompiler.dll \
             beside saltus or install a Vulkan driver",
        )
    }

    fn is_usable(&self) -> bool {
        let limits = self.inner.limits();
        self.inner
            .get_downlevel_capabilities()
            .flags
            .contains(DownlevelFlags::COMPUTE_SHADERS | DownlevelFlags::INDIRECT_EXECUTION)
            && limits.max_storage_buffers_per_shader_stage >= 8
            && limits.max_compute_workgroup_storage_size >= 16 << 10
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
