// Enters new heaps in `lookup`, by their values. A workgroup takes INDEXED heaps. Entering one twice does no harm.

@group(0) @binding(2) var<storage, read> control: Control;
@group(0) @binding(3) var<storage, read> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> lookup: array<atomic<u32>>;

@compute @workgroup_size(TILE)
fn index(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let item = item_of(group);
    let seat = control.seats[item.id];
    let first = seat.indexed + item.index * INDEXED;
    let beyond = select(first, min(first + INDEXED, seat.start), item.exists);
    for (var heap = first + thread; heap < beyond; heap += TILE) {
        let value = values[seat.values_at + heap];
        let record = record_of(seat, value >> 5u);
        atomicMax(&lookup[entry_of(seat, value & 31u, heap / BAND)], ((heap % BAND + 1u) << WORD_BITS) | (value >> 5u));
        atomicMax(&lookup[record + FIRST_HEAP], ~heap);
        atomicMax(&lookup[record + LAST_HEAP], heap);
        // (a, b, b) has the value of a, at every size of a's parity from a + 2.
        if i32(heap) + 2 <= base_of(seat) {
            atomicOr(&lookup[record + FREE + (heap & 1u)], 1u << (value & 31u));
        }
    }
    finish(INDEX, group, thread, beyond - first, 0u);
}
