// What the kernels share. `docs/gpu.md` describes the method, and `source.rs` puts these files together.
//
// One step advances every class of a wave by one block of heaps, through the kernels `index`, `rows`, `close`,
// `exhaust` and `mex`. Before each, `deal` counts its items of work and sets the grid to one workgroup an item.
// A dispatch sees all that the ones before it wrote. The host binds each buffer by its name.
//
// A set of values is a bitset, and a "word" is the index of one of its u32s. A "size" is what a move leaves of a
// heap, before it is split. A block's moves leave the TILE sizes from its base. A "cell" is one word at one size.
//
// The kernels may be compiled without the translator's checks, so they keep three rules. Every loop counts towards a
// fixed end. A workgroup without an item returns before it divides by a count of its seat's. And no index leaves its
// array: a seat's `words` hold every nim-sum of its values, `mex` halts it before a value passes them, and a tile of
// zeros lies on either side of each column of the table.

const TILE = 128u;
const FULL = 0xffffffffu;

// The kinds of move, by the number of heaps left.
const NO_HEAP = 0u;
const ONE_HEAP = 1u;
const TWO_HEAPS = 2u;
const THREE_HEAPS = 3u;

// The kernels, in the order of a step.
const INDEX = 0u;
const ROWS = 1u;
const CLOSE = 2u;
const EXHAUST = 3u;
const MEX = 4u;
const DEAL = 5u;
const KERNELS = 6u;

// Seat.status
const RUNNING = 0u;
const DISPUTED = 1u;
const OVERFLOW = 2u;

// The counters of each kernel. Work and reads are in lines of 32 cells.
const LAUNCHED = 0u;
const FINISHED = 1u;
const IDLE = 2u;
const WORK = 3u;
const TABLE_LINES = 4u;
const BATCHES = 5u;
const COUNTERS = 6u;
// Copies of each counter, so that workgroups do not queue for one address.
const STRIPES = 32u;

// The record of each word in `lookup`. A "first" is stored as its complement, so that 0 means none.
const FIRST_ROW = 0u;   // the least size whose pairs have a value in the word
const ORIGIN = 1u;      // where size 0 of the word's column would lie, modulo 2^32
const BANK = 2u;        // and in which binding
const FIRST_HEAP = 3u;  // the least and the largest heap with a value in the word
const LAST_HEAP = 4u;
const FREE = 5u;        // two cells: the free triples at even and at odd sizes
const RECORD = 8u;

// Two indexes in `lookup` lead a search to parts that are worth reading. Both cut the heaps, or the sizes, into bands.
//
// The index of heaps has an entry for each band and each pattern of five low bits. It names the band's last heap whose
// value ends in those bits: 1 more than its place in the band, above WORD_BITS bits that hold its word. 0 means none.
//
// The density index has a byte for each band and each word. It is about half of the number of values that the word
// has in sixteen rows, from the tile of sizes that starts with that band.
const BAND = 64u;
const WORD_BITS = 25u;

// Seat.bank, for a table that does not lie in one.
const SEVERAL_BANKS = 0xffffffffu;

// The u32s in the mask of one kind of move, and in the masks of all four. Taking `k` is bit `reach - k`.
const MASK = 3u;
const RULE = 12u;

// How many heaps one workgroup of `index` takes.
const INDEXED = 1024u;

// In a seat's list of open words: nothing is left to do for this one.
const SETTLED = 0x80000000u;

// The host's settings for one submit. `tuning.rs` explains them.
struct Params {
    stage: u32,
    block: u32,
    pairs: u32,
    bitset: u32,
    parts: u32,
    batches: u32,
    dense: u32,
    look_cells: u32,
    look_parts: u32,
    budget: u32,
    most_rows: u32,
    most_searches: u32,
    canary: u32,
}

// One class of the wave.
struct Seat {
    // Set by the host.
    values_at: u32,
    records_at: u32,
    entries_at: u32,    // in `lookup`: the index of heaps
    density_at: u32,    // in `lookup`: the density index
    found_at: u32,
    list_at: u32,       // in `found`: the open words
    bank: u32,          // the binding that holds its table, or SEVERAL_BANKS
    rules_at: u32,      // in `rules`: the union of the members' moves, then the least members'
    least_members: u32,
    reach: u32,         // the last digit's index
    last: u32,          // the last heap that the table serves
    words: u32,         // a power of two; every value and nim-sum fits this many words
    sizes: u32,         // the table has room for the rows below this size; 0 without triples
    sizes_per_word: u32,  // no pair of a size below `word` times this has a value in `word`
    has_pairs: u32,
    wanted: u32,
    // Set by `mex`.
    start: u32,         // the first heap with no value
    tabled: u32,        // the first row not yet in the table
    indexed: u32,       // the first heap not yet wholly in `lookup`
    bits: u32,          // the known values, or-ed together
    peak: u32,          // the largest of them
    top: u32,           // how many words are searched
    status: u32,
    // Set by `deal`.
    end: u32,           // the heap after the block; equal to `start` if the seat sits this step out
    rows_to: u32,
    slices: u32,        // how many workgroups share one row, or one word's parts
    ranges: u32,        // how many bitsets one row takes
    open: u32,
    first_item: u32,
}

// The work list. The current dispatch has `count` items of `kernel` from `first`, in a grid `width` wide.
struct Control {
    turn: u32,          // how many times `deal` has run
    kernel: u32,
    total: u32,
    first: u32,
    count: u32,
    width: u32,
    seats: array<Seat>,
}

struct Notes {
    open: atomic<u32>,
    // At a dispute: the value, and the mask of the moves that have it.
    value: u32,
    moves: array<u32, RULE>,
}

// For the host, which clears `capped` and `counts` before each submit.
struct Tally {
    capped: atomic<u32>,
    counts: array<atomic<u32>, STRIPES * KERNELS * COUNTERS>,
    notes: array<Notes>,
}

// A workgroup's share: item `index` of seat `id`.
struct Item {
    exists: bool,
    id: u32,
    index: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tally: Tally;

fn item_of(group: vec3<u32>) -> Item {
    let place = group.y * control.width + group.x;
    let item = control.first + place;
    var low = 0u;
    var high = arrayLength(&control.seats);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if control.seats[middle].first_item <= item {
            low = middle;
        } else {
            high = middle;
        }
    }
    return Item(place < control.count, low, item - control.seats[low].first_item);
}

fn base_of(seat: Seat) -> i32 {
    return i32(seat.start) - i32(seat.reach);
}

// The known values and their nim-sums fit this many words.
fn bound_of(seat: Seat) -> u32 {
    return 1u << (32u - countLeadingZeros(seat.bits >> 5u));
}

fn record_of(seat: Seat, word: u32) -> u32 {
    return seat.records_at + RECORD * word;
}

// The place in `lookup` of an entry of the index of heaps.
fn entry_of(seat: Seat, low_bits: u32, band: u32) -> u32 {
    return seat.entries_at + low_bits * (seat.last / BAND + 1u) + band;
}

// The u32s of one band of the density index, in which the words lie side by side.
fn density_stride(seat: Seat) -> u32 {
    return divide_up(seat.words, 4u);
}

// `found` has a tile of pairs and a tile of triples for each word.
fn found_index(seat: Seat, word: u32, kind: u32, index: u32) -> u32 {
    return seat.found_at + (2u * word + kind - TWO_HEAPS) * TILE + index;
}

// Where `rows` leaves the block's pairs for `close`. Only a seat without triples has them, so that tile is spare.
fn staged_index(seat: Seat, word: u32, index: u32) -> u32 {
    return found_index(seat, word, THREE_HEAPS, index);
}

fn divide_up(count: u32, by: u32) -> u32 {
    return (count + by - 1u) / by;
}

// The least heap that is the largest of `parts` parts of some size of the block.
fn least_part(seat: Seat, parts: u32) -> u32 {
    return divide_up(u32(max(base_of(seat), 1)), parts);
}

// Swaps the runs of `width` bits that `upper` marks with the runs below them. A width of 0 changes nothing.
fn swap_runs(bits: u32, width: u32, upper: u32) -> u32 {
    return ((bits << width) & upper) | ((bits >> width) & ~upper);
}

// Each value in `cell`, nim-summed with the low five bits of `value`.
fn nim_sum(cell: u32, value: u32) -> u32 {
    var bits = swap_runs(cell, value & 1u, 0xaaaaaaaau);
    bits = swap_runs(bits, value & 2u, 0xccccccccu);
    bits = swap_runs(bits, value & 4u, 0xf0f0f0f0u);
    bits = swap_runs(bits, value & 8u, 0xff00ff00u);
    return (bits << (value & 16u)) | (bits >> (value & 16u));
}

fn counter(stripe: u32, kernel: u32, which: u32) -> u32 {
    return (stripe % STRIPES * KERNELS + kernel) * COUNTERS + which;
}

// The last call of every invocation. A workgroup that did no work is idle. The host compares the workgroups that
// finish with those launched, since a driver can drop work and say nothing.
fn finish(kernel: u32, group: vec3<u32>, thread: u32, work: u32, table_cells: u32) {
    // Some software adapters give an invocation a fixed number of loop iterations, and then run every loop just once.
    // So this loop has a length that the compiler cannot know.
    var sum = 0u;
    for (var i = 0u; i < params.canary; i++) {
        sum = 2u * sum + 1u;
    }
    if sum != (1u << params.canary) - 1u {
        atomicStore(&tally.capped, 1u);
    }
    if thread == 0u {
        atomicAdd(&tally.counts[counter(group.x, kernel, FINISHED)], 1u);
        atomicAdd(&tally.counts[counter(group.x, kernel, select(WORK, IDLE, work == 0u))], max(divide_up(work, 32u), 1u));
        if table_cells != 0u {
            atomicAdd(&tally.counts[counter(group.x, kernel, TABLE_LINES)], divide_up(table_cells, 32u));
        }
    }
}
