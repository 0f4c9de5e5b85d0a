// Triples: which values of one word are nim-sums of splits into three known heaps, for all sizes of the block.
//
// A split is its largest part and a pair from the table. Workgroup (word, slice, class) works in rounds. Each
// thread first tests one part, and lists it if it can matter. Then each thread takes one size, and reads one cell
// for every listed part: neighbouring threads read neighbouring cells.
//
// `glance` tries only parts whose pairs are dense, and closes most words: all their values are options of every
// heap of the block. `exhaust` then tries every part for the other words.

@group(0) @binding(5) var<storage, read_write> table: array<u32>;
@group(0) @binding(6) var<storage, read_write> found: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> marks: array<u32>;

// The values in two sample cells that make a part worth a glance.
const DENSE = 12u;
// The fewest parts between two looks at the result.
const BETWEEN_LOOKS = 48u;

var<workgroup> shared_block: Block;
// A ring of (heap, value), two rounds long, and how many have ever been put in it.
var<workgroup> parts: array<vec2<u32>, 2 * TILE>;
var<workgroup> listed: atomic<u32>;
var<workgroup> cells: array<u32, TILE>;
// The last look at which some heap lacked a value.
var<workgroup> lacking: atomic<u32>;

fn pairs_at(shape: Layout, word: u32, size: i32) -> u32 {
    if in_table(shape, word, size) {
        return table[table_index(shape, word, size)];
    }
    return 0u;
}

// Whether a part of this heap and value can give a value in `word`, and, for a glance, is likely to give many.
fn matters(shape: Layout, block: Block, word: u32, part: vec2<u32>, glancing: bool) -> bool {
    let rests = word ^ (part.y >> 5u);
    if part.x >= block.end || ~marks[first_index(shape, rests)] >= block.end - part.x {
        return false;
    }
    let size = block.base - i32(part.x);
    let span = i32(block.end) - block.base;
    return !glancing
        || countOneBits(pairs_at(shape, rests, size + span / 4)) + countOneBits(pairs_at(shape, rests, size + 3 * span / 4))
            >= DENSE;
}

// Whether the threads' cells make the whole word options of every heap of the block, under every least rule.
// All threads call it together, with a `look` larger than the last.
fn closes(shape: Layout, block: Block, thread: u32, cell: u32, look: u32) -> bool {
    // The last look's reads of `cells` ended before its uniform load.
    cells[thread] = cell;
    // A heap's options are other threads' cells.
    workgroupBarrier();
    if thread < block.end - block.start {
        var everywhere = FULL;
        for (var rule = 1u; rule <= shape.least && everywhere == FULL; rule++) {
            var options = 0u;
            // Triples come first in a rule.
            for (var at = rules[shape.rules_at + rule]; at < rules[shape.rules_at + rule + 1u] && rules[at] >> 8u == TRIPLE; at++) {
                options |= cells[thread + (rules[at] & 255u)];
            }
            everywhere &= options;
        }
        if everywhere != FULL {
            atomicStore(&lacking, look);
        }
    }
    // This waits for every store above, and holds the next look's stores back until all have read.
    return workgroupUniformLoad(&lacking) != look;
}

fn search(group: vec3<u32>, thread: u32, glancing: bool) {
    let shape = layouts[group.z];
    let word = group.x;
    if thread == 0u {
        shared_block = plan(group.z);
        // Another slice may close the word at any time, so one thread reads the flag for all.
        if shape.sizes == 0u || word >= shared_block.top || atomicLoad(&found[closed_index(shape, word)]) != 0u {
            shared_block.end = shared_block.start;
        }
        atomicStore(&listed, 0u);
        atomicStore(&lacking, 0u);
    }
    // This also publishes the two stores. Every condition around a barrier below comes from a uniform load.
    let block = workgroupUniformLoad(&shared_block);
    if block.end == block.start || word >= block.bound {
        return;
    }

    let least = u32(max(block.base + 2, 3)) / 3u;
    let all_rounds = (block.start - min(least, block.start) + TILE - 1u) / TILE;
    let size = block.base + i32(thread);
    let own = found_index(shape, word, TRIPLE, thread);
    // (a, b, b) has the value of a. Whatever another slice has added to `found` is as true as the rest.
    var cell = marks[free_index(shape, word, u32(size) & 1u)] | atomicLoad(&found[own]);
    var look = 1u;
    var closed = false;
    if glancing {
        closed = closes(shape, block, thread, cell, look);
    }
    var done = 0u;
    var looked_at = 0u;
    let rounds = select(all_rounds, min(all_rounds, params.glance_rounds), glancing);
    let slices = select(params.part_slices, 1u, glancing);
    for (var turn = group.y; turn < rounds && !closed; turn += slices) {
        // A glance spreads each round over all the heaps, since neighbours tend to miss the same values.
        let heap = least + select(turn * TILE + thread, thread * all_rounds + turn, glancing);
        if heap < block.start {
            let part = vec2(heap, values[shape.values_at + heap]);
            if matters(shape, block, word, part, glancing) {
                parts[atomicAdd(&listed, 1u) % (2u * TILE)] = part;
            }
        }
        // This publishes the round's parts. A fast thread may list the next round's while these are read, but into
        // other slots, and cannot start a third round before all have passed the next round's load.
        let total = workgroupUniformLoad(&listed);
        for (var next = done; next < total; next++) {
            let part = parts[next % (2u * TILE)];
            cell |= nim_sum(pairs_at(shape, word ^ (part.y >> 5u), size - i32(part.x)), part.y);
        }
        done = total;
        if done - looked_at >= BETWEEN_LOOKS + done / 4u || (done > looked_at && turn + slices >= rounds) {
            look++;
            looked_at = done;
            closed = closes(shape, block, thread, cell, look);
        }
    }
    if !closed && cell != 0u {
        atomicOr(&found[own], cell);
    }
    if thread == 0u {
        count_work(group.z, done);
        if closed {
            atomicStore(&found[closed_index(shape, word)], 1u);
        }
    }
    check_loop_cap();
}

@compute @workgroup_size(TILE)
fn glance(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    search(group, thread, true);
}

@compute @workgroup_size(TILE)
fn exhaust(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    search(group, thread, false);
}
