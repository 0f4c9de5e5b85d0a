// Pair rows: the nim-sums of the splits of one size into two known heaps.
//
// A workgroup takes a slice of one row's pairs and a range of its words. It builds that bitset in workgroup memory, and
// adds the words that are not empty to storage. A seat with triples gets the new rows of its table: at its first step,
// all of them. A seat without gets the rows of its block's own sizes.

@group(0) @binding(2) var<storage, read> control: Control;
@group(0) @binding(3) var<storage, read> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> lookup: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> found: array<atomic<u32>>;

var<workgroup> seen: array<atomic<u32>, MAX_BITSET>;

// What one cell adds to a density. Sixteen of them fit a byte.
fn weight_of(cell: u32) -> u32 {
    return min((countOneBits(cell) + 1u) / 2u, 15u);
}

// Notes that a cell of the table went from `old` to `grown`. Other slices of its row may add to it too.
fn add_density(seat: Seat, size: u32, word: u32, old: u32, grown: u32) {
    let gain = (weight_of(grown) - weight_of(old)) << (8u * (word % 4u));
    // Odd and even sizes often differ, so the rows that count are half of each.
    if (size % 16u == 0u || size % 16u == 9u) && gain != 0u {
        // A size lies in the tile of its own band, and in that of the band before.
        let at = seat.density_at + size / BAND * density_stride(seat) + word / 4u;
        atomicAdd(&lookup[at], gain);
        if size >= BAND {
            atomicAdd(&lookup[at - density_stride(seat)], gain);
        }
    }
}

@compute @workgroup_size(ROW_THREADS)
fn rows(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let item = item_of(group);
    if !item.exists {
        finish(ROWS, group, thread, 0u, 0u);
        return;
    }
    let seat = control.seats[item.id];
    let for_table = seat.sizes != 0u;
    let row = item.index / (seat.slices * seat.ranges);
    let size = select(u32(max(base_of(seat) + i32(row), 0)), seat.tabled + row, for_table);
    // In the table, a third heap at least as large as both must still fit the last heap. In the block, `mex` adds the
    // pairs with one of the block's own heaps.
    let least = u32(max(select(i32(size) - i32(seat.start) + 1, 2 * i32(size) - i32(seat.last), for_table), 1));
    let share = divide_up(size / 2u + 1u - min(least, size / 2u + 1u), seat.slices);
    let first = least + item.index % seat.slices * share;
    let beyond = min(first + share, size / 2u + 1u);
    let first_word = item.index / seat.slices % seat.ranges * params.bitset;
    let last_word = min(select(seat.top, seat.words, for_table), min(bound_of(seat), size / seat.sizes_per_word + 1u));
    // This comes from read-only memory alone, so all threads or none reach the barriers.
    if first >= beyond || first_word >= last_word {
        finish(ROWS, group, thread, 0u, 0u);
        return;
    }

    let words = min(params.bitset, last_word - first_word);
    for (var word = thread; word < words; word += ROW_THREADS) {
        atomicStore(&seen[word], 0u);
    }
    // No bit may be set before its word is cleared.
    workgroupBarrier();
    for (var a = first + thread; a < beyond; a += ROW_THREADS) {
        let value = values[seat.values_at + a] ^ values[seat.values_at + size - a];
        let word = (value >> 5u) - first_word;
        let bit = 1u << (value & 31u);
        // Most nim-sums are repeats, and a load does not contend.
        if word < words && (atomicLoad(&seen[word]) & bit) == 0u {
            atomicOr(&seen[word], bit);
        }
    }
    // Every bit must be set before its word is read.
    workgroupBarrier();
    for (var index = thread; index < words; index += ROW_THREADS) {
        let cell = atomicLoad(&seen[index]);
        let record = record_of(seat, first_word + index);
        if cell != 0u && for_table {
            let old = add_to_table(atomicLoad(&lookup[record + BANK]), atomicLoad(&lookup[record + ORIGIN]) + size, cell);
            add_density(seat, size, first_word + index, old, old | cell);
            if atomicLoad(&lookup[record + FIRST_ROW]) < ~size {
                atomicMax(&lookup[record + FIRST_ROW], ~size);
            }
        } else if cell != 0u {
            atomicOr(&found[staged_index(seat, first_word + index, row)], cell);
        }
    }
    finish(ROWS, group, thread, beyond - first + words, 0u);
}
