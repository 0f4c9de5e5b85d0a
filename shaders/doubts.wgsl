// Which heaps of the block are still in doubt during a search, and which sizes those leave. Either set is 128 bits.

var<workgroup> doubts: array<atomic<u32>, 4>;
var<workgroup> shared_doubts: vec4<u32>;

// The set of the numbers below `count`.
fn first_bits(count: u32) -> vec4<u32> {
    let left = vec4(count) - min(vec4(count), vec4(0u, 32u, 64u, 96u));
    return select((vec4(1u) << (left % vec4(32u))) - vec4(1u), vec4(FULL), left >= vec4(32u));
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
        for (var moves = rules[seat.rules_at + kind * MASK + part]; moves != 0u; moves &= moves - 1u) {
            sizes |= shifted(heaps, 32u * part + firstTrailingBit(moves));
        }
    }
    return sizes;
}

// Whether some member may lack a value of the word at the block's heap `index`.
fn in_doubt(seat: Seat, index: u32) -> bool {
    for (var rule = 1u; rule <= seat.least_members; rule++) {
        var options = 0u;
        for (var kind = THREE_HEAPS - seat.has_pairs; kind <= THREE_HEAPS; kind++) {
            for (var part = 0u; part <= seat.reach / 32u; part++) {
                for (var moves = rules[seat.rules_at + rule * RULE + kind * MASK + part]; moves != 0u; moves &= moves - 1u) {
                    options |= atomicLoad(&cells[(kind - TWO_HEAPS) * TILE + index + 32u * part + firstTrailingBit(moves)]);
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
    // A heap's options are cells that other threads wrote. This also ends their reads of the ring.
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
