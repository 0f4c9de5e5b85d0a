// What the threads of a search do together, for adapters without subgroups. `team_subgroups.wgsl` does the same.

// Reserves `count` places in the list of parts, and returns the first.
fn reserve(thread: u32, count: u32) -> u32 {
    var first = 0u;
    if count != 0u {
        first = atomicAdd(&listed, count);
    }
    return first;
}

// Adds a thread's heaps to `doubts`.
fn report_doubts(thread: u32, heaps: vec4<u32>) {
    for (var quarter = 0u; quarter < 4u; quarter++) {
        if heaps[quarter] != 0u {
            atomicOr(&doubts[quarter], heaps[quarter]);
        }
    }
}
