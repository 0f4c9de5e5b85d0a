// What the kernels share. The host puts this file before each of them.
//
// One step advances every class of a wave by one block of heaps, in five dispatches: `clear`, `rows`, `glance`,
// `exhaust` and `mex`. Each sees all that the ones before it wrote. `docs/gpu.md` describes the method and the buffers.
//
// A set of values is a bitset, and a "word" is the index of one of its u32s. A "size" is what a move leaves of a
// heap, before it is split. A block's moves leave the TILE sizes from its base.

const TILE = 128u;
const FULL = 0xffffffffu;

// The kinds of move, by the number of heaps left.
const WHOLE = 0u;
const SINGLE = 1u;
const PAIR = 2u;
const TRIPLE = 3u;

// State.status
const RUNNING = 0u;
const FINISHED = 1u;
const SPLIT = 2u;
const OVERFLOW = 3u;

// Report.alarm
const LOOP_CAP = 1u;
const OUT_OF_RANGE = 2u;

struct Params {
    block: u32,         // the most heaps a step
    rows: u32,          // the most rows added to the table a step
    row_slices: u32,    // how many workgroups share one row
    part_slices: u32,   // how many share one exhaustive search
    glance_rounds: u32,
    bitset: u32,        // the words of a row that one workgroup builds
    log_len: u32,
    canary: u32,
}

// A class's place in each buffer, and its shape.
struct Layout {
    values_at: u32,
    table_at: u32,
    found_at: u32,
    marks_at: u32,
    log_at: u32,
    rules_at: u32,
    least: u32,         // rule 0 is the union of the members, then come `least` rules, then `members` rules
    members: u32,
    reach: u32,         // the last digit's index
    heaps: u32,         // the last heap to compute
    words: u32,         // a power of two; every value and nim-sum fits this many words
    sizes: u32,         // the table has the rows below this size; 0 without triples
    step: u32,          // no pair of fewer than `word * step` counters has a value in `word`
    has_pairs: u32,
}

// Only `mex` changes the plain fields, so they are constant during the other dispatches.
struct State {
    len: u32,           // how many values are known
    tabled: u32,        // the first row not yet in the table
    freed: u32,         // the first heap not yet among the free triples
    bits: u32,          // the known values, or-ed together
    peak: u32,          // the largest of them
    top: u32,           // how many words are searched
    status: u32,
    stamp: u32,         // how many steps have run to their end
    work_low: atomic<u32>,
    work_high: atomic<u32>,
}

struct Report {
    alarm: atomic<u32>,
    states: array<State>,
}

// What a step does for one class.
struct Block {
    start: u32,
    end: u32,           // equal to `start` if the class has halted, or its table is still catching up
    base: i32,
    rows_from: u32,
    rows_to: u32,
    bound: u32,         // the known values and their nim-sums fit this many words
    top: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> layouts: array<Layout>;
// Rule r has the moves rules[rules[at + r]..rules[at + r + 1]]. A move is kind << 8 | (reach - counters taken).
@group(0) @binding(2) var<storage, read> rules: array<u32>;
@group(0) @binding(3) var<storage, read_write> report: Report;
@group(0) @binding(4) var<storage, read_write> values: array<u32>;

fn plan(id: u32) -> Block {
    let start = report.states[id].len;
    let tabled = report.states[id].tabled;
    let reach = layouts[id].reach;
    let bound = 1u << (32u - countLeadingZeros(report.states[id].bits >> 5u));
    var block = Block(start, start, i32(start) - i32(reach), tabled, tabled, bound, report.states[id].top);
    if report.states[id].status != RUNNING {
        return block;
    }
    // The rest of a triple is at most two thirds of it, so growing by at most a half keeps every rest's parts known.
    let end = min(start + clamp(start / 2u, 1u, min(params.block, TILE - reach)), layouts[id].heaps + 1u);
    let needed = min(2u * (end - 1u) / 3u + 1u, layouts[id].sizes);
    block.rows_to = clamp(needed, tabled, tabled + params.rows);
    if block.rows_to >= needed {
        block.end = end;
    }
    return block;
}

// The table is a triangle, stored word by word, so that neighbouring sizes are read together.
fn in_table(shape: Layout, word: u32, size: i32) -> bool {
    return size >= i32(word * shape.step) && size < i32(shape.sizes);
}

fn table_index(shape: Layout, word: u32, size: i32) -> u32 {
    return shape.table_at + word * shape.sizes - shape.step * (word * (word + 1u) / 2u) + u32(size);
}

// `found` has a tile of pairs and a tile of triples for each word, then a flag for each word that is closed.
fn found_index(shape: Layout, word: u32, kind: u32, index: u32) -> u32 {
    return shape.found_at + (2u * word + kind - PAIR) * TILE + index;
}

fn closed_index(shape: Layout, word: u32) -> u32 {
    return shape.found_at + 2u * shape.words * TILE + word;
}

// `marks` has three entries a word: its free triples at even and at odd sizes, and the complement of its first row.
fn free_index(shape: Layout, word: u32, parity: u32) -> u32 {
    return shape.marks_at + parity * shape.words + word;
}

fn first_index(shape: Layout, word: u32) -> u32 {
    return shape.marks_at + 2u * shape.words + word;
}

// Each value in `cell`, nim-summed with the low five bits of `value`.
fn nim_sum(cell: u32, value: u32) -> u32 {
    var bits = cell;
    bits = select(bits, ((bits & 0x55555555u) << 1u) | ((bits >> 1u) & 0x55555555u), (value & 1u) != 0u);
    bits = select(bits, ((bits & 0x33333333u) << 2u) | ((bits >> 2u) & 0x33333333u), (value & 2u) != 0u);
    bits = select(bits, ((bits & 0x0f0f0f0fu) << 4u) | ((bits >> 4u) & 0x0f0f0f0fu), (value & 4u) != 0u);
    bits = select(bits, ((bits & 0x00ff00ffu) << 8u) | ((bits >> 8u) & 0x00ff00ffu), (value & 8u) != 0u);
    return select(bits, (bits << 16u) | (bits >> 16u), (value & 16u) != 0u);
}

fn count_work(id: u32, steps: u32) {
    if atomicAdd(&report.states[id].work_low, steps) > FULL - steps {
        atomicAdd(&report.states[id].work_high, 1u);
    }
}

// Some software adapters give an invocation a fixed number of loop iterations, and then run every loop just once.
// So each invocation ends with a loop whose length the compiler cannot know.
fn check_loop_cap() {
    var sum = 0u;
    for (var i = 0u; i < params.canary; i++) {
        sum = 2u * sum + 1u;
    }
    if sum != (1u << params.canary) - 1u {
        atomicOr(&report.alarm, LOOP_CAP);
    }
}
