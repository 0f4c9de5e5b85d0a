//! How much memory this process can have, and how much it holds.

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// For a system that tells nothing.
const FALLBACK: u64 = 4 << 30;

/// The least of the machine's memory, [`process_limit`], and the limits of the process's control group and of those
/// above it. A Slurm job, a systemd service and a container are each such a group.
pub fn memory() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = System::new_with_specifics(ram).ok().map(|system| system.total_memory());
    let group = of_this_process(|process| Some(process.cgroup_limits()?.total_memory));
    [machine, group, process_limit()].into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(FALLBACK)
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
    of_this_process(|process| Some(process.memory()))
}

fn of_this_process(read: impl FnOnce(&Process) -> Option<u64>) -> Option<u64> {
    let mut system = System::new().ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    read(system.process(pid)?)
}
