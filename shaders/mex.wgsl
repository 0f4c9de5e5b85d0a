// The mex of each heap of the block, in order. One workgroup takes one class.
//
// `found` already has every split into heaps from before the block. For each heap, the threads first share out
// the open words to find the least missing value. Then each thread takes one size, and adds the splits whose
// largest part is the new heap. The block ends early where the members disagree, or the mex is past the top.

@group(0) @binding(5) var<storage, read_write> table: array<u32>;
// Threads hand cells to each other, and drivers promise to show such stores across a barrier only if they are atomic.
@group(0) @binding(6) var<storage, read_write> found: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> marks: array<atomic<u32>>;
// For the host: a ring of the latest values, then each member's value at a split.
@group(0) @binding(8) var<storage, read_write> journal: array<u32>;

const NONE = FULL;
// How many words are searched above the largest value.
const HEADROOM = 7u;
// The most heaps that a step adds to the free triples.
const FREED = 16u * TILE;

var<workgroup> shared_block: Block;
var<workgroup> shared_freed: u32;
// By size: the value of that heap, or NONE.
var<workgroup> recent: array<u32, TILE>;
// By heap: twice the least value that some member lacks, plus 1 if another member has it.
var<workgroup> lowest: array<atomic<u32>, TILE>;
var<workgroup> past_top: atomic<u32>;

// The options in `word` of the block's heap `index` under one rule.
fn options(shape: Layout, block: Block, rule: u32, word: u32, index: u32) -> u32 {
    var cell = 0u;
    for (var at = rules[shape.rules_at + rule]; at < rules[shape.rules_at + rule + 1u]; at++) {
        let kind = rules[at] >> 8u;
        let size = index + (rules[at] & 255u);
        if kind >= PAIR {
            cell |= atomicLoad(&found[found_index(shape, word, kind, size)]);
        } else if kind == SINGLE && recent[size] >> 5u == word {
            cell |= 1u << (recent[size] & 31u);
        } else if kind == WHOLE && word == 0u && block.base + i32(size) == 0 {
            cell |= 1u;
        }
    }
    return cell;
}

// Offers this thread's least missing value. Bit `k % 32` of `open` is clear if its `k`-th word is closed.
fn offer(shape: Layout, block: Block, thread: u32, open: u32, index: u32) {
    for (var word = thread; word < block.top; word += TILE) {
        if ((open >> (word / TILE % 32u)) & 1u) == 0u || atomicLoad(&found[closed_index(shape, word)]) != 0u {
            continue;
        }
        var everywhere = FULL;
        for (var rule = 1u; rule <= shape.least; rule++) {
            everywhere &= options(shape, block, rule, word, index);
        }
        if everywhere != FULL {
            let low = firstTrailingBit(~everywhere);
            let disputed = (options(shape, block, 0u, word, index) >> low) & 1u;
            atomicMin(&lowest[index], ((32u * word + low) << 1u) | disputed);
            return;
        }
    }
}

// Adds, at this thread's size, the splits whose largest part is `heap`.
fn add_fresh(shape: Layout, block: Block, thread: u32, heap: u32, value: u32) {
    let size = block.base + i32(thread);
    let rest = size - i32(heap);
    if rest == 0 && heap > 0u {
        recent[thread] = value;
    }
    if rest <= 0 || size >= i32(block.end) {
        return;
    }
    // A rest is shorter than the block, so its heaps lie before the block.
    if shape.has_pairs != 0u {
        let sum = value ^ values[shape.values_at + u32(rest)];
        atomicOr(&found[found_index(shape, sum >> 5u, PAIR, thread)], 1u << (sum & 31u));
    }
    for (var rests = 0u; rests < block.bound && in_table(shape, rests, rest); rests++) {
        let cell = table[table_index(shape, rests, rest)];
        atomicOr(&found[found_index(shape, rests ^ (value >> 5u), TRIPLE, thread)], nim_sum(cell, value));
    }
}

// Writes each member's own value at the block's heap `index`. No member lacks a value below `from_word`.
fn part_members(shape: Layout, block: Block, thread: u32, index: u32, from_word: u32) {
    for (var member = thread; member < shape.members; member += TILE) {
        var value = NONE;
        for (var word = from_word; word < block.top && value == NONE; word++) {
            if atomicLoad(&found[closed_index(shape, word)]) == 0u {
                let cell = options(shape, block, 1u + shape.least + member, word, index);
                value = select(NONE, 32u * word + firstTrailingBit(~cell), cell != FULL);
            }
        }
        journal[shape.log_at + params.log_len + member] = value;
        if value == NONE {
            atomicStore(&past_top, 1u);
        }
    }
}

@compute @workgroup_size(TILE)
fn mex(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let id = group.x;
    let shape = layouts[id];
    // Thread 0 alone touches the state, here and at the end.
    if thread == 0u {
        shared_block = plan(id);
        shared_freed = report.states[id].freed;
        atomicStore(&past_top, 0u);
    }
    // This publishes the other two stores as well.
    let block = workgroupUniformLoad(&shared_block);

    let size = block.base + i32(thread);
    recent[thread] = NONE;
    if size >= 1 && size < i32(block.start) {
        recent[thread] = values[shape.values_at + u32(size)];
    }
    atomicStore(&lowest[thread], NONE);
    var open = 0u;
    for (var word = thread; word < block.top && block.end > block.start; word += TILE) {
        open |= (1u - atomicLoad(&found[closed_index(shape, word)])) << (word / TILE % 32u);
    }
    // A free triple needs two counters besides its odd heap out, at the least size of every later block.
    let freed = u32(clamp(block.base - 1, i32(shared_freed), i32(shared_freed + FREED)));
    for (var heap = shared_freed + thread; heap < freed && shape.sizes != 0u; heap += TILE) {
        let value = values[shape.values_at + heap];
        atomicOr(&marks[free_index(shape, value >> 5u, heap & 1u)], 1u << (value & 31u));
    }

    var heap = block.start;
    var bits = 0u;
    var peak = 0u;
    var outcome = 0u;
    for (; heap < block.end; heap++) {
        // `offer` reads the cells of `found` and `recent` that other threads last wrote, and `lowest` as set above.
        storageBarrier();
        workgroupBarrier();
        offer(shape, block, thread, open, heap - block.start);
        // Every read of `found` must end before `add_fresh` writes to it. The uniform load does the same for
        // `recent`, waits for every offer, and makes the exit below the same for all threads.
        storageBarrier();
        outcome = workgroupUniformLoad(&lowest[heap - block.start]);
        if (outcome & 1u) != 0u {
            break;
        }
        let value = outcome >> 1u;
        bits |= value;
        peak = max(peak, value);
        add_fresh(shape, block, thread, heap, value);
        // No thread of this dispatch reads the block's own heaps from `values`.
        if thread == 0u {
            values[shape.values_at + heap] = value;
            journal[shape.log_at + heap % params.log_len] = value;
        }
    }

    let disputed = outcome != NONE && (outcome & 1u) != 0u;
    if disputed {
        part_members(shape, block, thread, heap - block.start, outcome >> 6u);
    }
    // Thread 0 must see every member's store.
    let short = workgroupUniformLoad(&past_top) != 0u || outcome == NONE;
    if thread == 0u {
        let state = &report.states[id];
        (*state).len = heap;
        (*state).tabled = block.rows_to;
        (*state).freed = freed;
        (*state).bits |= bits;
        (*state).peak = max((*state).peak, peak);
        (*state).top = min(max(select(0u, 2u * block.top, short), ((*state).peak >> 5u) + HEADROOM), shape.words);
        if short && block.top == shape.words {
            (*state).status = OVERFLOW;
        } else if disputed && !short {
            (*state).status = SPLIT;
        } else if heap > shape.heaps {
            (*state).status = FINISHED;
        }
        (*state).stamp += 1u;
    }
    check_loop_cap();
}
