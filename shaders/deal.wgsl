// The work list. One workgroup runs before each dispatch of another kernel, and sets that dispatch's grid.
//
// A kernel's items are numbered seat by seat. If they are too many for one dispatch, or the submit's budget is spent,
// the rest wait for that kernel's next turn, and the dispatches in between are empty. So a step can be divided among
// any number of submits.

@group(0) @binding(2) var<storage, read_write> control: Control;
@group(0) @binding(3) var<storage, read_write> grid: array<u32, 3>;

// The most workgroups along one axis.
const WIDEST = 65535u;

var<workgroup> shared_begins: u32;
var<workgroup> sums: array<u32, STRIPES>;
var<workgroup> spent: atomic<u32>;

fn plan_block(id: u32) {
    let seat = control.seats[id];
    var end = seat.start;
    var rows_to = seat.tabled;
    if seat.status == RUNNING && seat.wanted != 0u && seat.start <= params.stage {
        // The rest of a triple is at most two thirds of it, so growing by at most a half keeps every rest's parts known.
        end = min(seat.start + clamp(seat.start / 2u, 1u, min(params.block, TILE - seat.reach)), params.stage + 1u);
        rows_to = max(min(2u * (end - 1u) / 3u + 1u, seat.sizes), seat.tabled);
    }
    control.seats[id].end = end;
    control.seats[id].rows_to = rows_to;
}

// How many items a seat has for `kernel`. This also sets the fields that say what they are.
fn items_of(id: u32, kernel: u32) -> u32 {
    if kernel == INDEX {
        plan_block(id);
    }
    let seat = control.seats[id];
    if seat.end == seat.start {
        return 0u;
    }
    let has_triples = seat.sizes != 0u;
    switch kernel {
        case INDEX: {
            return select(0u, divide_up(seat.start - min(seat.indexed, seat.start), INDEXED), has_triples);
        }
        case ROWS: {
            let beyond = select(seat.end, seat.rows_to, has_triples);
            let rows = select(seat.has_pairs * u32(i32(seat.end) - base_of(seat)), beyond - seat.tabled, has_triples);
            let slices = max(divide_up(beyond / 2u, params.pairs), 1u);
            let ranges = divide_up(min(bound_of(seat), beyond / seat.sizes_per_word + 1u), params.bitset);
            control.seats[id].slices = slices;
            control.seats[id].ranges = ranges;
            return rows * slices * ranges;
        }
        case CLOSE: {
            let parts = seat.start - min(least_part(seat, 3u), seat.start);
            control.seats[id].slices = select(1u, max(divide_up(parts, params.parts), 1u), has_triples);
            return seat.top;
        }
        case EXHAUST: {
            let open = atomicExchange(&tally.notes[id].open, 0u);
            control.seats[id].open = open;
            // `close` has read the first slice.
            return open * (seat.slices - 1u);
        }
        default: {
            return 1u;
        }
    }
}

@compute @workgroup_size(STRIPES)
fn deal(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // Thread 0 alone touches the head of `control`, and each thread its own run of seats.
    if thread == 0u {
        let is_next = control.turn % DEAL == (control.kernel + 1u) % DEAL && control.first + control.count == control.total;
        shared_begins = select(DEAL, control.turn % DEAL, is_next);
        atomicStore(&spent, 0u);
    }
    // This also orders the store to `spent` before the additions.
    let begins = workgroupUniformLoad(&shared_begins);
    var work = 0u;
    for (var kernel = 0u; kernel < DEAL; kernel++) {
        work += atomicLoad(&tally.counts[counter(thread, kernel, WORK)]) / STRIPES;
    }
    atomicAdd(&spent, work);

    let run = divide_up(arrayLength(&control.seats), STRIPES);
    let beyond = select(0u, min((thread + 1u) * run, arrayLength(&control.seats)), begins != DEAL);
    var items = 0u;
    for (var id = thread * run; id < beyond; id++) {
        control.seats[id].first_item = items;
        items += items_of(id, begins);
    }
    sums[thread] = items;
    // Every sum, and every addition to `spent`, must be there before they are read.
    workgroupBarrier();
    var before = 0u;
    var total = 0u;
    for (var other = 0u; other < min(STRIPES, arrayLength(&control.seats)); other++) {
        before += select(0u, sums[other], other < thread);
        total += sums[other];
    }
    for (var id = thread * run; id < beyond; id++) {
        control.seats[id].first_item += before;
    }

    var count = 0u;
    if thread == 0u {
        control.first += control.count;
        if begins != DEAL {
            control.kernel = begins;
            control.total = total;
            control.first = 0u;
        }
        let kernel = control.turn % DEAL;
        if kernel == control.kernel && atomicLoad(&spent) <= params.budget {
            let most = select(select(params.most_searches, params.most_rows, kernel <= ROWS), FULL, kernel == MEX);
            count = min(control.total - control.first, most);
        }
        let height = max(divide_up(count, WIDEST), 1u);
        control.count = count;
        control.width = divide_up(count, height);
        control.turn += 1u;
        grid = array(control.width, height, 1u);
        atomicAdd(&tally.counts[counter(0u, kernel, LAUNCHED)], control.width * height);
        atomicAdd(&tally.counts[counter(0u, DEAL, LAUNCHED)], 1u);
    }
    finish(DEAL, group, thread, u32(count != 0u || begins != DEAL), 0u);
}
