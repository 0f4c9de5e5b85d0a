// The mex of each heap of the block, in order. One workgroup takes one seat.
//
// The open words already have every split into heaps from before the block. SLOTS of them move into workgroup memory,
// which as a rule is all; any others stay in `found`. For each heap, the threads first share out the open words to find
// the least missing value. Then each thread takes one size, and adds the splits whose largest part is the new heap.
// The block ends early where the members disagree, or the mex is past the top.

@group(0) @binding(2) var<storage, read_write> control: Control;
@group(0) @binding(3) var<storage, read_write> values: array<u32>;
@group(0) @binding(4) var<storage, read> lookup: array<u32>;
// Threads hand cells to each other, and drivers promise to show such stores across a barrier only if they are atomic.
@group(0) @binding(5) var<storage, read_write> found: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read> rules: array<u32>;

const NONE = FULL;
// The slot of a word that stays in `found`.
const IN_STORAGE = SLOTS;
// A rest that is shorter than a tile has a value below 2 TILE.
const SMALL_WORDS = 8u;

var<workgroup> shared_id: u32;
var<workgroup> shared_seat: Seat;
var<workgroup> open: atomic<u32>;
var<workgroup> slot_words: array<u32, SLOTS>;
var<workgroup> slot_cells: array<u32, SLOTS * 2 * TILE>;
// By run of SMALL_WORDS words, modulo 32: a bit for each slot whose word may lie in it.
var<workgroup> near: array<atomic<u32>, 32>;
// By rest: its value as one heap, and its row of pairs.
var<workgroup> small_values: array<u32, TILE>;
var<workgroup> small_rows: array<u32, SMALL_WORDS * TILE>;
// By size: the value of that heap, or NONE.
var<workgroup> recent: array<u32, TILE>;
// By heap: twice the least value that some member lacks, plus 1 if another member has it.
var<workgroup> lowest: array<atomic<u32>, TILE>;

// The values in `word` that moves of `kind` give at the block's size `index`.
fn cell_of(seat: Seat, slot: u32, word: u32, kind: u32, index: u32) -> u32 {
    if kind == NO_HEAP {
        return u32(word == 0u && base_of(seat) + i32(index) == 0);
    } else if kind == ONE_HEAP {
        return u32(recent[index] >> 5u == word) << (recent[index] & 31u);
    } else if slot == IN_STORAGE {
        return atomicLoad(&found[found_index(seat, word, kind, index)]);
    }
    return slot_cells[(2u * slot + kind - TWO_HEAPS) * TILE + index];
}

// The options in `word` of the block's heap `index` under one rule.
fn options(seat: Seat, slot: u32, word: u32, rule: u32, index: u32) -> u32 {
    var cell = 0u;
    for (var kind = u32(base_of(seat) > 0); kind <= THREE_HEAPS; kind++) {
        for (var part = 0u; part <= seat.reach / 32u; part++) {
            for (var moves = rules[seat.rules_at + rule * RULE + kind * MASK + part]; moves != 0u; moves &= moves - 1u) {
                cell |= cell_of(seat, slot, word, kind, index + 32u * part + firstTrailingBit(moves));
            }
        }
    }
    return cell;
}

// Offers the least value of `word` that some member lacks.
fn offer(seat: Seat, slot: u32, word: u32, index: u32) {
    var everywhere = FULL;
    for (var rule = 1u; rule <= seat.least_members; rule++) {
        everywhere &= options(seat, slot, word, rule, index);
    }
    if everywhere != FULL {
        let low = firstTrailingBit(~everywhere);
        let disputed = (options(seat, slot, word, 0u, index) >> low) & 1u;
        atomicMin(&lowest[index], ((32u * word + low) << 1u) | disputed);
    }
}

// Adds, at this thread's size, the splits whose largest part is `heap`. Their rests lie before the block.
fn add_fresh(seat: Seat, thread: u32, heap: u32, value: u32, spilled: bool) {
    let size = base_of(seat) + i32(thread);
    if size == i32(heap) && heap > 0u {
        recent[thread] = value;
    }
    if size <= i32(heap) || size >= i32(seat.end) {
        return;
    }
    let rest = u32(size) - heap;
    let pair = value ^ small_values[rest];
    for (var slots = atomicLoad(&near[(value >> 5u) / SMALL_WORDS % 32u]); slots != 0u; slots &= slots - 1u) {
        let slot = firstTrailingBit(slots);
        let rests = slot_words[slot] ^ (value >> 5u);
        if rests < SMALL_WORDS {
            if rests == (pair ^ value) >> 5u {
                slot_cells[2u * slot * TILE + thread] |= 1u << (pair & 31u);
            }
            let row = small_rows[rests * TILE + rest];
            if row != 0u {
                slot_cells[(2u * slot + 1u) * TILE + thread] |= nim_sum(row, value);
            }
        }
    }
    // The tiles of words that are not open get these bits too. Nothing reads them before `close` overwrites them.
    for (var rests = 0u; rests < SMALL_WORDS && spilled; rests++) {
        let word = rests ^ (value >> 5u);
        if word == pair >> 5u {
            atomicOr(&found[found_index(seat, word, TWO_HEAPS, thread)], 1u << (pair & 31u));
        }
        if small_rows[rests * TILE + rest] != 0u {
            atomicOr(&found[found_index(seat, word, THREE_HEAPS, thread)], nim_sum(small_rows[rests * TILE + rest], value));
        }
    }
}

// Fills workgroup memory, and returns how many words are open.
fn load(seat: Seat, thread: u32) -> u32 {
    let size = base_of(seat) + i32(thread);
    recent[thread] = select(NONE, values[seat.values_at + u32(clamp(size, 0, i32(seat.start)))], size >= 1 && size < i32(seat.start));
    small_values[thread] = values[seat.values_at + min(thread, seat.start)];
    atomicStore(&lowest[thread], NONE);
    for (var rests = 0u; rests < SMALL_WORDS; rests++) {
        let record = record_of(seat, min(rests, seat.words - 1u));
        var row = 0u;
        if rests < seat.words && thread >= ~lookup[record + FIRST_ROW] && thread < seat.rows_to {
            row = read_table(lookup[record + BANK], lookup[record + ORIGIN] + thread);
        }
        small_rows[rests * TILE + thread] = row;
    }
    // A thread meets the same entries here and in `mex`, so it alone reads the marks that it sets.
    for (var entry = thread; entry < seat.open; entry += TILE) {
        let word = atomicLoad(&found[seat.list_at + entry]);
        if (word & SETTLED) == 0u {
            let slot = atomicAdd(&open, 1u);
            if slot < SLOTS {
                slot_words[slot] = word;
                atomicOr(&near[word / SMALL_WORDS % 32u], 1u << slot);
                atomicOr(&found[seat.list_at + entry], SETTLED);
            }
        }
    }
    // This also publishes `slot_words`, and all that was stored above.
    let count = workgroupUniformLoad(&open);
    for (var tile = 0u; tile < 2u * min(count, SLOTS); tile++) {
        slot_cells[tile * TILE + thread] = atomicLoad(&found[found_index(seat, slot_words[tile / 2u], TWO_HEAPS + tile % 2u, thread)]);
    }
    return count;
}

// Tells the host which moves of the block's heap `index` have `value`, so that it can part the members.
fn note_dispute(id: u32, seat: Seat, slots: u32, index: u32, value: u32) {
    var slot = IN_STORAGE;
    for (var other = 0u; other < slots; other++) {
        slot = select(slot, other, slot_words[other] == value >> 5u);
    }
    var moves = array<u32, RULE>();
    for (var kind = 0u; kind <= THREE_HEAPS; kind++) {
        for (var shift = 0u; shift <= seat.reach; shift++) {
            let has = (cell_of(seat, slot, value >> 5u, kind, index + shift) >> (value & 31u)) & 1u;
            moves[kind * MASK + shift / 32u] |= has << (shift % 32u);
        }
    }
    tally.notes[id].value = value;
    tally.notes[id].moves = moves;
}

@compute @workgroup_size(TILE)
fn mex(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // Thread 0 alone touches `control`, here and at the end. A wave has too few seats for a second row of the grid,
    // so every workgroup has an item.
    if thread == 0u {
        shared_id = item_of(group).id;
        shared_seat = control.seats[shared_id];
        atomicStore(&open, 0u);
    }
    if thread < 32u {
        atomicStore(&near[thread], 0u);
    }
    // This publishes the other stores as well.
    let seat = workgroupUniformLoad(&shared_seat);
    let count = load(seat, thread);
    let spilled = count > SLOTS;

    var heap = seat.start;
    var bits = seat.bits;
    var peak = seat.peak;
    var outcome = 0u;
    for (; heap < seat.end; heap++) {
        // The offers read cells, and entries of `recent`, that other threads last wrote.
        if spilled {
            storageBarrier();
        }
        workgroupBarrier();
        // A thread's slot, if it has one, and then its entries that got none.
        let turns = select(0u, divide_up(seat.open - min(thread, seat.open), TILE), spilled);
        for (var turn = u32(thread >= min(count, SLOTS)); turn <= turns; turn++) {
            var word = 0u;
            if turn == 0u {
                word = slot_words[thread];
            } else {
                word = atomicLoad(&found[seat.list_at + (turn - 1u) * TILE + thread]);
            }
            if (word & SETTLED) == 0u {
                offer(seat, select(IN_STORAGE, thread, turn == 0u), word, heap - seat.start);
            }
        }
        // Every read of `found` must end before `add_fresh` writes to it. The uniform load does the same for workgroup
        // memory, waits for every offer, and makes the exit below the same for all threads.
        if spilled {
            storageBarrier();
        }
        outcome = workgroupUniformLoad(&lowest[heap - seat.start]);
        if (outcome & 1u) != 0u {
            break;
        }
        let value = outcome >> 1u;
        bits |= value;
        peak = max(peak, value);
        add_fresh(seat, thread, heap, value, spilled);
    }

    // `load` read the place of the first new value, and ignored it. That read must still end before this store.
    storageBarrier();
    if seat.start + thread < heap {
        values[seat.values_at + seat.start + thread] = atomicLoad(&lowest[thread]) >> 1u;
    }
    if thread == 0u {
        let state = &control.seats[shared_id];
        (*state).start = heap;
        (*state).tabled = seat.rows_to;
        (*state).indexed = u32(max(base_of(seat) - 1, 1));
        (*state).bits = bits;
        (*state).peak = peak;
        (*state).top = min(max(select(0u, 2u * seat.top, outcome == NONE), (peak >> 5u) + HEADROOM), seat.words);
        if outcome == NONE && seat.top == seat.words {
            (*state).status = OVERFLOW;
        } else if outcome != NONE && (outcome & 1u) != 0u {
            (*state).status = DISPUTED;
            note_dispute(shared_id, seat, min(count, SLOTS), heap - seat.start, outcome >> 1u);
        }
    }
    finish(MEX, group, thread, (heap + 1u - seat.start) * (TILE + seat.open), SMALL_WORDS * TILE);
}
