// What the threads of a search do together, with one atomic operation for each subgroup.
//
// Nothing here depends on the width of a subgroup, or on which threads it has. The whole workgroup makes each call,
// and must: only then are the threads sure to be together again after a branch.

// Reserves `count` places in the list of parts, and returns the first.
fn reserve(thread: u32, count: u32) -> u32 {
    let before = subgroupExclusiveAdd(count);
    let total = subgroupAdd(count);
    var first = 0u;
    if subgroupBroadcastFirst(thread) == thread && total != 0u {
        first = atomicAdd(&listed, total);
    }
    return subgroupBroadcastFirst(first) + before;
}

// Adds a thread's heaps to `doubts`.
fn report_doubts(thread: u32, heaps: vec4<u32>) {
    let all = subgroupOr(heaps);
    if subgroupBroadcastFirst(thread) == thread {
        atomicOr(&doubts[0], all.x);
        atomicOr(&doubts[1], all.y);
        atomicOr(&doubts[2], all.z);
        atomicOr(&doubts[3], all.w);
    }
}
