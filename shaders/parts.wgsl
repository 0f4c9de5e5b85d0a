// Finding parts for a search to read, a batch at a time, and listing them.
//
// Likely parts are those whose rests have many values. A batch of them shares the low five bits of its values, which is
// all that a nim-sum does to a cell. So their cells can be united first, and permuted once.

// The heaps that a batch tests.
const BATCH = 4u * TEAM;

// Parts are read four at a time. A part of a triple has the place of its first cell, and as its tag its bank times 32
// plus the low bits of its value. A part of a pair has its heap, and as its tag its value.
struct Four {
    places: array<u32, 4>,
    tags: array<u32, 4>,
}

// A ring of the parts that wait to be read, with room for two batches, and how many were ever offered to it.
const RING = BATCH / 2u;
var<workgroup> ring: array<Four, RING>;
var<workgroup> listed: atomic<u32>;

// Up to four parts from one thread.
struct Offer {
    valid: vec4<bool>,
    places: vec4<u32>,
    tags: vec4<u32>,
}

fn gather(at: vec4<u32>) -> vec4<u32> {
    return vec4(lookup[at.x], lookup[at.y], lookup[at.z], lookup[at.w]);
}

// The numbers of a thread's four tests within a batch.
fn tests_of(thread: u32) -> vec4<u32> {
    return vec4(thread) + vec4(0u, TEAM, 2u * TEAM, 3u * TEAM);
}

// The low bits of a batch of likely parts. Each occurs once in 32 batches, however rare it is among the values, since
// the rare ones reach what the others cannot. A step of 13 changes many bits at once.
fn low_bits_of(batch: u32) -> u32 {
    return 13u * batch % 32u;
}

// The bands of heaps that a thread tests in a batch. They spread evenly over the possible largest parts, and the golden
// ratio shifts them from batch to batch. They do not depend on the word, so neighbouring words share their loads.
fn likely_bands(seat: Seat, batch: u32, thread: u32) -> vec4<u32> {
    let first = least_part(seat, 3u) / BAND;
    let span = max(divide_up(seat.start, BAND) - first, BATCH);
    // 633 / 1024 is the golden ratio, less 1.
    let shift = (batch * 633u % 1024u) * span / 1024u;
    return vec4(first) + (tests_of(thread) * span + vec4(shift)) / vec4(BATCH);
}

// Those bands' entries in the index of heaps. A band past the known heaps gives way to band 0, and is not offered.
fn likely_entries(seat: Seat, batch: u32, thread: u32) -> vec4<u32> {
    let bands = likely_bands(seat, batch, thread);
    return gather(vec4(entry_of(seat, low_bits_of(batch), 0u)) + select(vec4(0u), bands, bands * BAND < vec4(seat.start)));
}

// Offers the heaps of `entries` whose rests are dense enough in the word that carries them to `word`. The bar falls with
// each batch.
fn likely_parts(seat: Seat, word: u32, batch: u32, thread: u32, entries: vec4<u32>) -> Offer {
    let starts = likely_bands(seat, batch, thread) * BAND;
    let heaps = starts + (entries >> vec4(WORD_BITS)) - vec4(1u);
    let rest_words = (entries % vec4(1u << WORD_BITS)) ^ vec4(word);
    let first_rests = vec4(base_of(seat)) - vec4<i32>(heaps);
    let exists = (entries != vec4(0u)) & (starts < vec4(seat.start)) & (first_rests < vec4(i32(seat.rows_to)));
    // The band that starts nearest to a part's first rest covers most of its tile.
    let bands = vec4<u32>(max(first_rests + vec4(i32(BAND / 2u)), vec4(0))) / vec4(BAND);
    let at = vec4(seat.density_at) + bands * density_stride(seat) + rest_words / vec4(4u);
    let densities = (gather(select(vec4(0u), at, exists)) >> (rest_words % vec4(4u) * 8u)) % vec4(256u);
    let dense = exists & (densities * (2u + batch) > vec4(2u * params.dense));
    return triple_offer(seat, dense, heaps, 32u * rest_words + vec4(low_bits_of(batch)));
}

// Offers those `wanted` heaps whose column of rests has begun by the end of the block, which keeps their tiles within
// the table. Each of `keys` is that column's word times 32, plus the low bits of the heap's value.
fn triple_offer(seat: Seat, wanted: vec4<bool>, heaps: vec4<u32>, keys: vec4<u32>) -> Offer {
    // The heaps that are not wanted all read one record, which costs one load among them.
    let records = vec4(seat.records_at) + RECORD * select(vec4(0u), keys / vec4(32u), wanted);
    let begun = ~gather(records + vec4(FIRST_ROW)) < vec4(seat.end) - heaps;
    let places = gather(records + vec4(ORIGIN)) + vec4(u32(base_of(seat))) - heaps;
    var tags = keys % vec4(32u);
    if BANKS > 1u && seat.bank == SEVERAL_BANKS {
        tags += 32u * gather(records + vec4(BANK));
    }
    return Offer(wanted & begun, places, tags);
}

// Offers each heap of the batch from `first` that has any rest which carries it to `word`.
fn all_parts(seat: Seat, word: u32, kind: u32, first: u32, thread: u32) -> Offer {
    let heaps = vec4(first) + tests_of(thread);
    let known = heaps < vec4(seat.start);
    let at = vec4(seat.values_at) + select(vec4(0u), heaps, known);
    let own = vec4(values[at.x], values[at.y], values[at.z], values[at.w]);
    let keys = own ^ vec4(32u * word);
    if kind == THREE_HEAPS {
        return triple_offer(seat, known, heaps, keys);
    }
    let records = vec4(seat.records_at) + RECORD * (keys / vec4(32u));
    let begun = ~gather(records + vec4(FIRST_HEAP)) < vec4(seat.end) - heaps;
    let lasts = vec4<i32>(heaps + gather(records + vec4(LAST_HEAP))) >= vec4(base_of(seat));
    return Offer(known & begun & lasts, heaps, own);
}

// Adds an offer to the ring, in which `repeats` places have gone to `repeat_last`.
fn list(thread: u32, offer: Offer, repeats: u32) {
    let ones = vec4<u32>(offer.valid);
    var slot = repeats + reserve(thread, ones.x + ones.y + ones.z + ones.w);
    for (var left = ones.x | (ones.y << 1u) | (ones.z << 2u) | (ones.w << 3u); left != 0u; left &= left - 1u) {
        ring[slot / 4u % RING].places[slot % 4u] = offer.places[firstTrailingBit(left)];
        ring[slot / 4u % RING].tags[slot % 4u] = offer.tags[firstTrailingBit(left)];
        slot++;
    }
}

// Repeats the last of `total` parts until its four is full, and returns how often.
fn repeat_last(thread: u32, total: u32) -> u32 {
    let repeats = (4u - total % 4u) % 4u;
    if thread < repeats {
        let four = &ring[total / 4u % RING];
        (*four).places[3u - thread] = (*four).places[total % 4u - 1u];
        (*four).tags[3u - thread] = (*four).tags[total % 4u - 1u];
    }
    return repeats;
}
