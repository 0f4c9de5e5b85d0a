// The search that `close` and `exhaust` share: which values of one word are options of the block's heaps, by moves
// that leave only heaps from before the block.
//
// A split is its largest part and a rest: one heap, or a pair from the table. A workgroup lists some parts, reads their
// cells, and looks which heaps are still in doubt: those that might lack a value of the word. From then on it reads
// only the sizes that those heaps leave. It stops when none is left, and the word is closed.
//
// Every condition around a barrier comes from read-only memory or from a uniform load.

@group(0) @binding(2) var<storage, read> control: Control;
@group(0) @binding(3) var<storage, read> values: array<u32>;
@group(0) @binding(4) var<storage, read> lookup: array<u32>;
@group(0) @binding(5) var<storage, read_write> found: array<atomic<u32>>;
// The rules, and from index `bound`, the words below each power of two `bound`, by their number of bits.
@group(0) @binding(6) var<storage, read> catalog: array<u32>;

// One subgroup on most cards, which makes the barriers free.
const TEAM = 32u;
// The most parts that a batch lists, and that are read between two looks.
const BATCH = 4u * TEAM;

// Where parts come from.
const LIKELY = 0u;      // triples whose pairs are dense, from the index
const ALL_TRIPLES = 1u;
const ALL_PAIRS = 2u;

// The word's pairs, then its triples.
var<workgroup> cells: array<atomic<u32>, 2 * TILE>;
// A ring of parts, and how many have ever been put in it. A part of a triple is the place of its first cell, and its
// bank times 32 plus the low bits of its value. A part of a pair is its heap and its value.
var<workgroup> parts: array<vec2<u32>, 2 * BATCH>;
var<workgroup> listed: atomic<u32>;
// Sets of the block's heaps, or of its sizes, are 128 bits.
var<workgroup> doubts: array<atomic<u32>, 4>;
var<workgroup> shared_doubts: vec4<u32>;
var<workgroup> sampled: atomic<u32>;

// Up to four parts from one thread.
struct Offer {
    valid: vec4<bool>,
    x: vec4<u32>,
    y: vec4<u32>,
}

struct Outcome {
    closed: bool,
    // Cells read, and parts tested.
    reads: u32,
    tests: u32,
}

fn shifted(bits: vec4<u32>, by: u32) -> vec4<u32> {
    let whole = select(select(bits, vec4(0u, bits.xyz), by >= 32u), vec4(0u, 0u, bits.xy), by >= 64u);
    return (whole << vec4(by & 31u)) | ((vec4(0u, whole.xyz) >> vec4(1u)) >> vec4(~by & 31u));
}

fn count_bits(bits: vec4<u32>) -> u32 {
    let counts = countOneBits(bits);
    return counts.x + counts.y + counts.z + counts.w;
}

// The place of the set bit that has `rank` others below it.
fn nth_bit(bits: vec4<u32>, rank: u32) -> u32 {
    let counts = countOneBits(bits);
    let low = rank < counts.x + counts.y;
    let half = select(bits.zw, bits.xy, low);
    var left = select(rank - counts.x - counts.y, rank, low);
    let lower = left < countOneBits(half.x);
    left = select(left - countOneBits(half.x), left, lower);
    let quarter = select(half.y, half.x, lower);
    var place = 0u;
    for (var width = 16u; width != 0u; width /= 2u) {
        place += select(0u, width, countOneBits(quarter & ((1u << (place + width)) - 1u)) <= left);
    }
    return select(64u, 0u, low) + select(32u, 0u, lower) + place;
}

// The sizes that any member's moves of this kind leave of these heaps.
fn sizes_left(seat: Seat, kind: u32, heaps: vec4<u32>) -> vec4<u32> {
    var sizes = vec4(0u);
    for (var part = 0u; part <= seat.reach / 32u; part++) {
        for (var moves = catalog[seat.rules_at + kind * MASK + part]; moves != 0u; moves &= moves - 1u) {
            sizes |= shifted(heaps, 32u * part + firstTrailingBit(moves));
        }
    }
    return sizes;
}

// Whether some member may lack a value of the word at the block's heap `index`.
fn in_doubt(seat: Seat, index: u32) -> bool {
    for (var rule = 1u; rule <= seat.least; rule++) {
        var options = 0u;
        for (var kind = TRIPLE - seat.has_pairs; kind <= TRIPLE; kind++) {
            for (var part = 0u; part <= seat.reach / 32u; part++) {
                for (var moves = catalog[seat.rules_at + rule * RULE + kind * MASK + part]; moves != 0u; moves &= moves - 1u) {
                    options |= atomicLoad(&cells[(kind - PAIR) * TILE + index + 32u * part + firstTrailingBit(moves)]);
                }
            }
        }
        if options != FULL {
            return true;
        }
    }
    return false;
}

// Those of `heaps` that are still in doubt. A thread checks every 32nd.
fn look(seat: Seat, thread: u32, heaps: vec4<u32>) -> vec4<u32> {
    // A heap's options are cells that other threads wrote. This also ends their reads of `parts`.
    workgroupBarrier();
    let own = (heaps >> vec4(thread)) & vec4(1u);
    var left = 0u;
    for (var quarters = own.x | (own.y << 1u) | (own.z << 2u) | (own.w << 3u); quarters != 0u; quarters &= quarters - 1u) {
        let quarter = firstTrailingBit(quarters);
        left |= u32(in_doubt(seat, TEAM * quarter + thread)) << quarter;
    }
    report_doubts(thread, ((vec4(left) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u)) << vec4(thread));
    // Every report must be in before thread 0 takes them.
    workgroupBarrier();
    if thread == 0u {
        shared_doubts = vec4(
            atomicExchange(&doubts[0], 0u),
            atomicExchange(&doubts[1], 0u),
            atomicExchange(&doubts[2], 0u),
            atomicExchange(&doubts[3], 0u),
        );
    }
    // This also orders the emptying of `doubts` before the next look's reports.
    return workgroupUniformLoad(&shared_doubts);
}

// Whether these heaps, with pairs from a column that starts at these rows, make any size of the block.
fn meet_block(seat: Seat, heaps: vec4<u32>, first_rows: vec4<u32>) -> vec4<bool> {
    let tabled = vec4(base_of(seat)) - vec4<i32>(heaps) < vec4(i32(seat.rows_to));
    return (heaps != vec4(0u)) & tabled & (first_rows < vec4(seat.end) - heaps);
}

// A thread takes one word of pairs, few bits first, since such sums occur at the most sizes. If two
// of its cells look dense, it offers four parts that carry it to `word`. The bar falls with each batch.
fn likely_parts(seat: Seat, word: u32, batch: u32, thread: u32) -> Offer {
    let bound = bound_of(seat);
    let place = batch * TEAM + thread;
    let rests = catalog[bound + place % bound];
    let lows = (vec4(11u * place + 13u * (place / bound) + word) + vec4(0u, 9u, 18u, 27u)) % vec4(32u);
    let latest = seat.latest_at + 32u * (word ^ rests);
    let record = record_of(seat, rests);
    let first_rows = vec4(~lookup[record + FIRST_ROW]);
    var heaps = vec4(lookup[latest + lows.x]);
    var offer = Offer();
    if meet_block(seat, heaps, first_rows).x {
        let bank = lookup[record + BANK];
        let origin = lookup[record + ORIGIN] + u32(base_of(seat));
        let density = countOneBits(read_table(bank, origin - heaps.x + 32u)) + countOneBits(read_table(bank, origin - heaps.x + 97u));
        atomicAdd(&sampled, 2u);
        if density * (4u + batch) > 4u * params.dense {
            heaps = vec4(heaps.x, lookup[latest + lows.y], lookup[latest + lows.z], lookup[latest + lows.w]);
            offer = Offer(meet_block(seat, heaps, first_rows), vec4(origin) - heaps, vec4(32u * bank) + lows);
        }
    }
    return offer;
}

// A thread takes four heaps from `first`, and offers those that have any rest which carries them to `word`.
fn all_parts(seat: Seat, word: u32, kind: u32, first: u32, thread: u32) -> Offer {
    let places = vec4(first + thread) + vec4(0u, TEAM, 2u * TEAM, 3u * TEAM);
    let heaps = select(vec4(0u), places, places < vec4(seat.start));
    let at = vec4(seat.values_at) + heaps;
    let own = vec4(values[at.x], values[at.y], values[at.z], values[at.w]);
    let records = vec4(seat.records_at) + RECORD * ((own >> vec4(5u)) ^ vec4(word));
    let firsts = ~gather(records + vec4(select(FIRST_ROW, FIRST_HEAP, kind == PAIR)));
    var offer = Offer((heaps != vec4(0u)) & (firsts < vec4(seat.end) - heaps), heaps, own);
    if any(offer.valid) {
        let other = gather(records + vec4(select(ORIGIN, LAST_HEAP, kind == PAIR)));
        if kind == PAIR {
            offer.valid &= vec4<i32>(heaps + other) >= vec4(base_of(seat));
        } else {
            offer.x = other + vec4(u32(base_of(seat))) - heaps;
            offer.y = 32u * gather(records + vec4(BANK)) + own % vec4(32u);
        }
    }
    return offer;
}

fn gather(at: vec4<u32>) -> vec4<u32> {
    return vec4(lookup[at.x], lookup[at.y], lookup[at.z], lookup[at.w]);
}

fn list(thread: u32, offer: Offer) {
    let ones = vec4<u32>(offer.valid);
    var place = reserve(thread, ones.x + ones.y + ones.z + ones.w);
    for (var left = ones.x | (ones.y << 1u) | (ones.z << 2u) | (ones.w << 3u); left != 0u; left &= left - 1u) {
        parts[place % (2u * BATCH)] = vec2(offer.x[firstTrailingBit(left)], offer.y[firstTrailingBit(left)]);
        place++;
    }
}

// The cell of the listed part `place` at the block's size `index`, and the low bits that it must be nim-summed with.
fn fetch(place: u32, beyond: u32, index: u32) -> vec2<u32> {
    var cell = vec2(0u);
    if place < beyond {
        let part = parts[place % (2u * BATCH)];
        cell = vec2(read_table(part.y >> 5u, part.x + index), part.y);
    }
    return cell;
}

// Adds the listed parts `first..beyond` at these sizes. Neighbouring threads take neighbouring sizes. Where the sizes
// are few, the threads also share out the parts, so that none is left without a cell to read.
fn read_parts(seat: Seat, word: u32, kind: u32, sizes: vec4<u32>, first: u32, beyond: u32, thread: u32) {
    let count = count_bits(sizes);
    for (var done = 0u; done < count; done += TEAM) {
        let width = min(count - done, TEAM);
        let stride = TEAM / width;
        let index = nth_bit(sizes, done + thread % width);
        var place = select(beyond, first + thread / width, thread / width < stride);
        var cell = 0u;
        if kind == TRIPLE {
            for (; place < beyond; place += 4u * stride) {
                // Four loads are in flight before the first is used.
                let a = fetch(place, beyond, index);
                let b = fetch(place + stride, beyond, index);
                let c = fetch(place + 2u * stride, beyond, index);
                let d = fetch(place + 3u * stride, beyond, index);
                cell |= nim_sum(a.x, a.y) | nim_sum(b.x, b.y) | nim_sum(c.x, c.y) | nim_sum(d.x, d.y);
            }
        } else {
            for (; place < beyond; place += stride) {
                let part = parts[place % (2u * BATCH)];
                let rest = base_of(seat) + i32(index) - i32(part.x);
                if rest >= 1 && rest < i32(seat.start) {
                    let sum = values[seat.values_at + u32(rest)] ^ part.y;
                    cell |= u32(sum >> 5u == word) << (sum & 31u);
                }
            }
        }
        if cell != 0u {
            atomicOr(&cells[(kind - PAIR) * TILE + index], cell);
        }
    }
}

// Adds to `cells`, which the threads have just filled, the parts of `first_source` and of the sources after it. Those of
// all parts give just their `slice`. On return, every thread sees the final `cells` and `sampled`.
fn search(seat: Seat, word: u32, first_source: u32, slice: u32, thread: u32) -> Outcome {
    if thread < 4u {
        atomicStore(&doubts[thread], 0u);
    }
    if thread == 0u {
        atomicStore(&listed, 0u);
        atomicStore(&sampled, 0u);
    }
    let whole = vec4(seat.end - seat.start) - min(vec4(seat.end - seat.start), vec4(0u, 32u, 64u, 96u));
    // The first barrier of the look publishes the stores above.
    var heaps = look(seat, thread, select((vec4(1u) << (whole % vec4(32u))) - vec4(1u), vec4(FULL), whole >= vec4(32u)));
    var outcome = Outcome(all(heaps == vec4(0u)), 0u, 0u);
    let has_parts = seat.sizes != 0u && word < bound_of(seat);
    var read = 0u;
    var total = 0u;
    for (var source = first_source; source <= ALL_PAIRS && has_parts && !outcome.closed; source++) {
        let kind = select(TRIPLE, PAIR, source == ALL_PAIRS);
        let least = least_part(seat, kind);
        let all_batches = divide_up(seat.start - min(least, seat.start), BATCH);
        let batches = select(all_batches, min(params.batches, divide_up(PASSES * bound_of(seat), TEAM)), source == LIKELY);
        // Slices interleave, so each has parts of every magnitude and about the same work.
        var batch = select(slice, 0u, source == LIKELY);
        var looks = 0u;
        while !outcome.closed && (kind == TRIPLE || seat.has_pairs != 0u) {
            let sizes = sizes_left(seat, kind, heaps);
            // A word that outlasts many looks is likely to stay open, so they get rarer.
            let quota = clamp(params.look_cells * (4u + looks) / (4u * max(count_bits(sizes), 1u)), 4u, BATCH);
            while total - read < quota && batch < batches {
                // Fewer than BATCH parts wait and at most BATCH are added, so the ring loses none.
                if source == LIKELY {
                    list(thread, likely_parts(seat, word, batch, thread));
                    batch++;
                } else {
                    list(thread, all_parts(seat, word, kind, least + batch * BATCH, thread));
                    batch += seat.slices;
                }
                outcome.tests += BATCH;
                // This publishes the new parts, and holds the next reservations back until all have read the total.
                total = workgroupUniformLoad(&listed);
            }
            let count = min(total - read, quota);
            if count == 0u {
                break;
            }
            read_parts(seat, word, kind, sizes, read, read + count, thread);
            read += count;
            outcome.reads += count * count_bits(sizes);
            heaps = look(seat, thread, heaps);
            outcome.closed = all(heaps == vec4(0u));
            looks++;
        }
    }
    return outcome;
}
