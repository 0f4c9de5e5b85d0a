// Pair rows: the nim-sums of the splits of one size into two known heaps.
//
// Workgroup (x, y, class) builds a bitset in workgroup memory and adds its non-empty words to storage. `y` is a new
// row of the table or, past those, a size of the block. `x` picks a slice of the pairs and a range of words.

@group(0) @binding(5) var<storage, read_write> table: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> found: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> marks: array<atomic<u32>>;

override THREADS: u32;
const MAX_BITSET = 2048u;

var<workgroup> shared_block: Block;
var<workgroup> seen: array<atomic<u32>, MAX_BITSET>;

@compute @workgroup_size(THREADS)
fn rows(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let shape = layouts[group.z];
    if thread == 0u {
        shared_block = plan(group.z);
    }
    // Everything that decides a return below is the same for all threads, so all or none reach the barriers.
    let block = workgroupUniformLoad(&shared_block);
    let for_table = group.y < params.rows;
    var size: i32;
    var least: i32;
    if for_table {
        size = i32(block.rows_from + group.y);
        // A third heap at least as large as both must still fit the last heap.
        least = 2 * size - i32(shape.heaps);
        if size >= i32(block.rows_to) {
            return;
        }
    } else {
        size = block.base + i32(group.y - params.rows);
        // `mex` adds the pairs with one of the block's own heaps.
        least = size - i32(block.start) + 1;
        if shape.has_pairs == 0u || block.end == block.start || size >= i32(block.end) {
            return;
        }
    }
    least = max(least, 1);
    let first_word = group.x / params.row_slices * params.bitset;
    if least > size / 2 || first_word >= block.bound {
        return;
    }
    let words = min(params.bitset, block.bound - first_word);
    let share = u32(size / 2 - least) / params.row_slices + 1u;
    let first = u32(least) + group.x % params.row_slices * share;
    let beyond = min(first + share, u32(size / 2) + 1u);
    if first >= beyond {
        return;
    }

    for (var word = thread; word < words; word += THREADS) {
        atomicStore(&seen[word], 0u);
    }
    // No bit may be set before its word is cleared.
    workgroupBarrier();
    for (var a = first + thread; a < beyond; a += THREADS) {
        let value = values[shape.values_at + a] ^ values[shape.values_at + u32(size) - a];
        let word = (value >> 5u) - first_word;
        let bit = 1u << (value & 31u);
        // Most nim-sums are repeats, and a load does not contend.
        if word < words && (atomicLoad(&seen[word]) & bit) == 0u {
            atomicOr(&seen[word], bit);
        }
    }
    // Every bit must be set before its word is read.
    workgroupBarrier();
    for (var index = thread; index < words; index += THREADS) {
        let cell = atomicLoad(&seen[index]);
        let word = first_word + index;
        if cell == 0u {
            continue;
        }
        if word >= shape.words || (for_table && !in_table(shape, word, size)) {
            atomicOr(&report.alarm, OUT_OF_RANGE);
        } else if for_table {
            atomicOr(&table[table_index(shape, word, size)], cell);
            if atomicLoad(&marks[first_index(shape, word)]) < ~u32(size) {
                atomicMax(&marks[first_index(shape, word)], ~u32(size));
            }
        } else {
            atomicOr(&found[found_index(shape, word, PAIR, group.y - params.rows)], cell);
        }
    }
    if thread == 0u {
        count_work(group.z, beyond - first);
    }
    check_loop_cap();
}
