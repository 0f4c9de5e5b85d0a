// The search that `close` and `exhaust` share: which values of one word are options of the block's heaps, by moves
// that leave only heaps from before the block.
//
// A split is its largest part and a rest: one heap, or a pair from the table. Say that the word holds the values 64 to
// 95, and that heap 700 has the value 35 = 32 + 3. With a rest in word 3, that part lands in word 3 ^ 1 = 2, which is
// ours. So the cell of word 3 at size 300, nim-summed with 3, holds values of the triples of size 1,000.
//
// A workgroup lists some parts, reads their cells, and looks which heaps are still in doubt: those that might lack a
// value of the word. From then on it reads only the sizes that those heaps leave. It stops when none is left, and the
// word is closed. Every condition around a barrier comes from read-only memory or from a uniform load.

@group(0) @binding(2) var<storage, read> control: Control;
@group(0) @binding(3) var<storage, read> values: array<u32>;
@group(0) @binding(4) var<storage, read> lookup: array<u32>;
@group(0) @binding(5) var<storage, read_write> found: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read> rules: array<u32>;

// The threads of a search. They are one subgroup on most cards, which makes the barriers free.
const TEAM = 32u;

// Where parts come from, in the order that they are tried.
const LIKELY = 0u;
const ALL_TRIPLES = 1u;
const ALL_PAIRS = 2u;

// The word's pairs, then its triples.
var<workgroup> cells: array<atomic<u32>, 2 * TILE>;

struct Outcome {
    closed: bool,
    cells_read: u32,
    batches: u32,
}

// The cells of four parts at the block's size `index`. All four loads start before one is used.
fn cells_of(seat: Seat, four: Four, index: u32) -> vec4<u32> {
    let at = vec4(four.places[0], four.places[1], four.places[2], four.places[3]) + vec4(index);
    if BANKS == 1u || seat.bank != SEVERAL_BANKS {
        return read_four(seat.bank, at);
    }
    let banks = vec4(four.tags[0], four.tags[1], four.tags[2], four.tags[3]) / vec4(32u);
    return vec4(read_table(banks.x, at.x), read_table(banks.y, at.y), read_table(banks.z, at.z), read_table(banks.w, at.w));
}

// The values in `word` that the ring's fours `first..beyond`, one in every `stride`, give at the block's size `index`.
fn values_at_size(seat: Seat, word: u32, source: u32, index: u32, first: u32, beyond: u32, stride: u32) -> u32 {
    var cell = 0u;
    if source == LIKELY {
        for (var turn = first; turn < beyond; turn += stride) {
            let four = ring[turn % RING];
            let rests = cells_of(seat, four, index);
            cell |= nim_sum(rests.x | rests.y | rests.z | rests.w, four.tags[0]);
        }
    } else if source == ALL_TRIPLES {
        for (var turn = first; turn < beyond; turn += stride) {
            let four = ring[turn % RING];
            let rests = cells_of(seat, four, index);
            cell |= nim_sum(rests.x, four.tags[0]) | nim_sum(rests.y, four.tags[1]);
            cell |= nim_sum(rests.z, four.tags[2]) | nim_sum(rests.w, four.tags[3]);
        }
    } else {
        for (var turn = first; turn < beyond; turn += stride) {
            for (var part = 0u; part < 4u; part++) {
                let rest = base_of(seat) + i32(index) - i32(ring[turn % RING].places[part]);
                if rest >= 1 && rest < i32(seat.start) {
                    let sum = values[seat.values_at + u32(rest)] ^ ring[turn % RING].tags[part];
                    cell |= u32(sum >> 5u == word) << (sum & 31u);
                }
            }
        }
    }
    return cell;
}

fn kind_of(source: u32) -> u32 {
    return select(THREE_HEAPS, TWO_HEAPS, source == ALL_PAIRS);
}

// Adds the ring's fours `first..beyond` at these sizes. Neighbouring threads take neighbouring sizes. Where the sizes
// are few, the threads also share out the parts.
fn read_parts(seat: Seat, word: u32, source: u32, sizes: vec4<u32>, first: u32, beyond: u32, thread: u32) {
    let count = count_bits(sizes);
    for (var done = 0u; done < count; done += TEAM) {
        let width = min(count - done, TEAM);
        let sharers = TEAM / width;
        let index = nth_bit(sizes, done + thread % width);
        let own = select(beyond, first + thread / width, thread / width < sharers);
        let cell = values_at_size(seat, word, source, index, own, beyond, sharers);
        if cell != 0u {
            atomicOr(&cells[(kind_of(source) - TWO_HEAPS) * TILE + index], cell);
        }
    }
}

// How many parts to read at `sizes` sizes before the next look: a multiple of four. A word that outlasts many looks is
// likely to stay open, so they get rarer.
fn quota_of(source: u32, sizes: u32, looks: u32) -> u32 {
    let parts = params.look_cells * (4u + looks) / (4u * max(sizes, 1u));
    return 4u * divide_up(clamp(parts, 1u, select(BATCH, params.look_parts, source == LIKELY)), 4u);
}

// Adds to `cells`, which the threads have just filled, the parts of `first_source` and of the sources after it. Those of
// all parts give just their `slice`. On return, every thread sees the final `cells`.
fn search(seat: Seat, word: u32, first_source: u32, slice: u32, thread: u32) -> Outcome {
    if thread < 4u {
        atomicStore(&doubts[thread], 0u);
    }
    if thread == 0u {
        atomicStore(&listed, 0u);
    }
    let has_parts = seat.sizes != 0u && word < bound_of(seat);
    // Each batch's entries are loaded a batch early, so that the search does not wait for them.
    var entries = vec4(0u);
    if first_source == LIKELY && has_parts {
        entries = likely_entries(seat, 0u, thread);
    }
    // The first barrier of the look publishes the stores above.
    var heaps = look(seat, thread, first_bits(seat.end - seat.start));
    var outcome = Outcome(all(heaps == vec4(0u)), 0u, 0u);
    // Places in the ring: those that were read, those that were filled, and those of them that hold a repeat.
    var read = 0u;
    var total = 0u;
    var repeats = 0u;
    for (var source = first_source; source <= ALL_PAIRS && has_parts && !outcome.closed; source++) {
        let kind = kind_of(source);
        let least = least_part(seat, kind);
        var batches = divide_up(seat.start - min(least, seat.start), BATCH);
        // Slices interleave, so each has parts of every magnitude and about the same work.
        var batch = slice;
        if source == LIKELY {
            // Past half of the batches that all parts would take, trying them all is the better bet.
            batches = min(params.batches, batches - batches / 2u);
        }
        var looks = 0u;
        while !outcome.closed && (kind == THREE_HEAPS || seat.has_pairs != 0u) {
            let sizes = sizes_left(seat, kind, heaps);
            let quota = quota_of(source, count_bits(sizes), looks);
            while total - read < quota && batch < batches {
                var offer = Offer();
                if source == LIKELY {
                    let own = entries;
                    entries = likely_entries(seat, batch + 1u, thread);
                    offer = likely_parts(seat, word, batch, thread, own);
                    batch++;
                } else {
                    offer = all_parts(seat, word, kind, least + batch * BATCH, thread);
                    batch += seat.slices;
                }
                outcome.batches++;
                // Fewer than BATCH parts wait and at most BATCH are added, so the ring loses none.
                list(thread, offer, repeats);
                // This publishes the new parts, and holds the next reservations back until all have read the count.
                total = repeats + workgroupUniformLoad(&listed);
                // Four likely parts must come from one batch. Other parts need filling up only at their end.
                if source == LIKELY || batch >= batches {
                    let added = repeat_last(thread, total);
                    repeats += added;
                    total += added;
                }
            }
            let count = min(total - read, quota);
            if count == 0u {
                break;
            }
            // The repeats must be there before they are read.
            workgroupBarrier();
            read_parts(seat, word, source, sizes, read / 4u, (read + count) / 4u, thread);
            read += count;
            outcome.cells_read += count * count_bits(sizes);
            heaps = look(seat, thread, heaps);
            outcome.closed = all(heaps == vec4(0u));
            looks++;
        }
    }
    return outcome;
}

// The last call of a search's invocation, which did `other_work` besides.
fn finish_search(kernel: u32, group: vec3<u32>, thread: u32, outcome: Outcome, other_work: u32) {
    if thread == 0u && outcome.batches != 0u {
        atomicAdd(&tally.counts[counter(group.x, kernel, BATCHES)], outcome.batches);
    }
    finish(kernel, group, thread, other_work + outcome.cells_read + BATCH * outcome.batches, outcome.cells_read);
}
