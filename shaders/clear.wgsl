// Empties `found` for the next block. Workgroup (x, class) takes WORDS words.
//
// A dispatch does this, and not a buffer command, so that a whole submit is one pass. Metal can drop one pass and
// run the next, and the stamps that `mex` writes vouch only for their own pass.

@group(0) @binding(6) var<storage, read_write> found: array<u32>;

const WORDS = 16u;

@compute @workgroup_size(TILE)
fn clear(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let shape = layouts[group.y];
    if report.states[group.y].status != RUNNING {
        return;
    }
    for (var word = group.x * WORDS; word < min((group.x + 1u) * WORDS, shape.words); word++) {
        found[found_index(shape, word, PAIR, thread)] = 0u;
        found[found_index(shape, word, TRIPLE, thread)] = 0u;
        if thread == 0u {
            found[closed_index(shape, word)] = 0u;
        }
    }
}
