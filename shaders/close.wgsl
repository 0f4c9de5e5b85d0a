// A workgroup takes one word of one seat, and tries to close it: by the free triples, by likely parts, and by
// the first slice of all parts. A word that stays open goes on the seat's list, with the cells found so far.

@compute @workgroup_size(TEAM)
fn close(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let item = item_of(group);
    if !item.exists {
        finish(CLOSE, group, thread, 0u, 0u);
        return;
    }
    let seat = control.seats[item.id];
    // The highest words take longest, so they start first.
    let word = seat.top - 1u - item.index;
    // TEAM is even, so a thread's sizes have one parity.
    let free = lookup[record_of(seat, word) + FREE + ((u32(base_of(seat)) + thread) & 1u)];
    for (var index = thread; index < TILE; index += TEAM) {
        var pairs = 0u;
        if seat.sizes == 0u {
            pairs = atomicExchange(&found[staged_index(seat, word, index)], 0u);
        }
        atomicStore(&cells[index], pairs);
        atomicStore(&cells[TILE + index], free);
    }
    let outcome = search(seat, word, LIKELY, 0u, thread);
    if !outcome.closed {
        for (var index = thread; index < 2u * TILE; index += TEAM) {
            atomicStore(&found[found_index(seat, word, TWO_HEAPS, index)], atomicLoad(&cells[index]));
        }
        if thread == 0u {
            atomicStore(&found[seat.list_at + atomicAdd(&tally.notes[item.id].open, 1u)], word);
        }
    }
    finish_search(CLOSE, group, thread, outcome, TILE);
}
