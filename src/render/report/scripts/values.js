// Grundy values by direct enumeration, for the plots.

// Yields G(0), G(1), …, G(last).
export function* grundyValues(rules, last) {
  // The empty heap has the value 0 under any rules.
  if (!rules) return yield 0;
  const g = new Int32Array(last + 1);
  // A power of two above every value so far, and so above every nim-sum.
  let bound = 32;
  // Several takes leave the same rest, so the nim-sums of its splits are kept, as bit sets.
  const pairs = [];
  const triples = [];
  for (let heap = 0; heap <= last; heap++) {
    const options = new Int32Array(bound / 32 + 1);
    const mostTaken = rules.tail.length ? heap : Math.min(heap, rules.head.length - 1);
    for (let take = 0; take <= mostTaken; take++) {
      const digit = rules.digit(take);
      const rest = heap - take;
      if (digit & 1 && rest === 0) options[0] |= 1;
      if (digit & 2 && rest > 0) options[g[rest] >> 5] |= 1 << g[rest];
      if (digit & 4) include(options, (pairs[rest] ??= pairSums(g, rest, bound, rules.unequal)));
      if (digit & 8) include(options, (triples[rest] ??= tripleSums(g, rest, bound)));
    }
    let mex = 0;
    while ((options[mex >> 5] >> mex) & 1) mex++;
    if (mex === bound) bound *= 2;
    g[heap] = mex;
    yield mex;
  }
}

function include(set, other) {
  for (let word = 0; word < other.length; word++) set[word] |= other[word];
}

function pairSums(g, rest, bound, unequal) {
  const seen = new Uint8Array(bound);
  const last = (unequal ? rest - 1 : rest) >> 1;
  for (let a = 1; a <= last; a++) seen[g[a] ^ g[rest - a]] = 1;
  return packed(seen);
}

function tripleSums(g, rest, bound) {
  const seen = new Uint8Array(bound);
  for (let a = 1; 3 * a <= rest; a++) {
    const first = g[a];
    for (let b = a, c = rest - 2 * a; b <= c; b++, c--) seen[first ^ g[b] ^ g[c]] = 1;
  }
  return packed(seen);
}

function packed(seen) {
  const set = new Int32Array(seen.length / 32);
  for (let value = 0; value < seen.length; value++) set[value >> 5] |= seen[value] << value;
  return set;
}
