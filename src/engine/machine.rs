//! How much memory this process can have, and how much it holds.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// For a system that tells nothing.
const FALLBACK: u64 = 4 << 30;

/// The least of the machine's memory, its control group's and [`process_limit`].
pub fn memory() -> u64 {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let totals =
        system.map(|system| [Some(system.total_memory()), system.cgroup_limits().map(|group| group.total_memory)]);
    let known = totals.into_iter().flatten().chain([process_limit()]).flatten();
    known.filter(|&bytes| bytes > 0).min().unwrap_or(FALLBACK)
}

/// The limit of `ulimit -v` or `ulimit -d`, past which an allocation fails.
pub fn process_limit() -> Option<u64> {
    #[cfg(unix)]
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|resource| resource.get_soft().ok().filter(|&bytes| bytes != rlimit::INFINITY));
    #[cfg(not(unix))]
    let limits = [None];
    limits.into_iter().flatten().min()
}

/// The bytes of this process that are in memory now, if the system tells.
pub fn resident() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    Some(system.process(pid)?.memory())
}
