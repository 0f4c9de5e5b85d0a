//! How much of a card's own memory to use.

use std::fmt;

use bytesize::ByteSize;

use super::Adapter;

/// What to use on a card whose API does not say what is free. Few cards have less.
const UNKNOWN_MEMORY: u64 = 2 << 30;

/// An allocation that would pass this percentage of what is free fails, on Vulkan and Direct3D, and is tried again
/// with less. A driver would otherwise grant it, and page the tables over the bus.
pub const ALLOCATION_PERCENT: u8 = 95;

/// One of a card's stores of memory, which Vulkan calls a heap.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// Its bytes.
    pub size: u64,
    /// The bytes that other programs leave for this one, if the driver says. They include what this one holds.
    pub budget: Option<u64>,
}

impl Pool {
    /// Four fifths of what is free. The rest is for the driver, and for a desktop that grows.
    pub fn usable(self) -> u64 {
        self.budget.unwrap_or(self.size).min(self.size) / 5 * 4
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of memory", ByteSize(self.size))?;
        self.budget.map_or(Ok(()), |budget| write!(f, ", {} free", ByteSize(budget)))
    }
}

/// The bytes to use now on a card with memory of its own.
pub fn usable(adapter: &Adapter) -> u64 {
    largest_pool(adapter).map_or(UNKNOWN_MEMORY, Pool::usable)
}

/// The largest pool on the card itself. wgpu does not say, so Vulkan is asked.
#[cfg(any(windows, target_os = "linux"))]
pub fn largest_pool(adapter: &Adapter) -> Option<Pool> {
    use ash::vk;

    let mut budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    // SAFETY: the handles are only read, while the adapter that owns them lives. The budgets are asked for only where
    // both the instance and the device have the call and the extension.
    let memory = unsafe {
        let adapter = adapter.inner.as_hal::<wgpu::hal::api::Vulkan>()?;
        let (instance, abilities) = (adapter.shared_instance(), adapter.physical_device_capabilities());
        let version = instance.instance_api_version().min(abilities.properties().api_version);
        if version >= vk::API_VERSION_1_1 && abilities.supports_extension(ash::ext::memory_budget::NAME) {
            let mut all = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budgets);
            instance.raw_instance().get_physical_device_memory_properties2(adapter.raw_physical_device(), &mut all);
        }
        instance.raw_instance().get_physical_device_memory_properties(adapter.raw_physical_device())
    };
    let pools = memory.memory_heaps_as_slice().iter().zip(budgets.heap_budget);
    let local = pools.filter(|(pool, _)| pool.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    // A driver that gives budgets never gives 0.
    let (pool, budget) = local.max_by_key(|(pool, _)| pool.size)?;
    Some(Pool { size: pool.size, budget: (budget != 0).then_some(budget) })
}

/// Only Vulkan tells, and wgpu has none here.
#[cfg(not(any(windows, target_os = "linux")))]
pub fn largest_pool(_: &Adapter) -> Option<Pool> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_card_is_planned_from_what_is_free() {
        let usable = |budget| Pool { size: 24_000, budget }.usable();
        assert_eq!([None, Some(5000), Some(30_000)].map(usable), [19_200, 4000, 19_200]);
    }
}
