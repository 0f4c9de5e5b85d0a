// A workgroup takes one more slice of all the parts of one open word. Afterwards the word's cells are exact at every
// size that a heap in doubt leaves: such a heap was in doubt throughout every slice.

@compute @workgroup_size(TEAM)
fn exhaust(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let item = item_of(group);
    if !item.exists {
        finish(EXHAUST, group, thread, 0u, 0u);
        return;
    }
    let seat = control.seats[item.id];
    // A word's slices lie far apart in the list, so that the later ones start from what the earlier ones found.
    let entry = seat.list_at + item.index % seat.open;
    if thread == 0u {
        shared_doubts.x = atomicLoad(&found[entry]);
    }
    // Another slice may settle the word at any time, so one thread reads the entry for all.
    let word = workgroupUniformLoad(&shared_doubts).x;
    if (word & SETTLED) != 0u {
        finish(EXHAUST, group, thread, 0u, 0u);
        return;
    }
    // Whatever another slice has added so far is as true as the rest.
    for (var index = thread; index < 2u * TILE; index += TEAM) {
        atomicStore(&cells[index], atomicLoad(&found[found_index(seat, word, TWO_HEAPS, index)]));
    }
    let outcome = search(seat, word, ALL_TRIPLES, 1u + item.index / seat.open, thread);
    for (var index = thread; index < 2u * TILE && outcome.cells_read != 0u; index += TEAM) {
        atomicOr(&found[found_index(seat, word, TWO_HEAPS, index)], atomicLoad(&cells[index]));
    }
    if thread == 0u && outcome.closed {
        atomicOr(&found[entry], SETTLED);
    }
    finish_search(EXHAUST, group, thread, outcome, 0u);
}
