"""Checks a certificate of a chain, for check_certificate.py, which hands such files on to it.

It follows docs/chained-certificates.md and docs/chained-theorem.md, keeps their letters, and
shares no code with saltus. As on those pages, a value is untwisted unless it is called G.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import count, product
from typing import Any, NamedTuple

from check_certificate import Code, Pattern, Point, check_heaps, claim, field, limit, number, read_pattern
from check_certificate import form as well_formed

PARTS = (1, 2, 3)
FAR = -1  # stands in a record for the word "far"

# These limits are past those of saltus, and keep the time of a check to minutes.
MOST_PLACES = 2**12
MOST_SUMS = 2**26
MOST_STATES = 2**17
MOST_NEW_RECORDS = 8
MOST_FREE_BITS = 16


def sums(some: Collection[Point], others: Collection[Point]) -> set[Point]:
    limit(len(some) * len(others), MOST_SUMS, "sums of points")
    return {(h + i, x ^ y) for h, x in some for i, y in others}


def bits(V: int) -> list[int]:
    return [1 << i for i in range(V.bit_length()) if V >> i & 1]


def subsets(V: int) -> Iterator[int]:
    """The numbers that have only bits of V, rising."""
    E = 0
    yield E
    while E := (E - V) & V:
        yield E


# Forms


class Form:
    """A form with its first heaps. Making one checks the file's format, the code, the mex rule and C1 to C3."""

    def __init__(self, code: Code, evidence: Any) -> None:
        self.read(evidence)
        hexadecimal = code.finite and all(0 <= digit < 16 for digit in code.digits)
        claim(hexadecimal and code.h == 3, "the theorems do not cover the game")
        claim(self.G[0] == 0, "heap 0 has the value 0")
        check_heaps(code, Pattern(1, 0, self.N), self.G, self.N - 1)
        self.t = code.t
        self.K = {j: [k for k, _ in code.taken(j, code.t)] for j in PARTS}
        self.U = [self.L(value) for value in self.G]

        limit(max(self.B, self.Q, self.H), MOST_PLACES, "heaps or values in a block, or heaps in the horizon")
        self.owners = cache(self._owners)
        self.plain_points = {(m, x) for x in range(self.Q) for m in self.owners(x)}
        self.f, self.x0 = min(self.plain_points)
        self.last_place = max(self.plain_points)[0]
        limit(max(-self.f, self.last_place), MOST_PLACES, "places")
        self.steady_points = {point for point in self.plain_points if self.is_steady(point[0])}
        # The integers below f own no value.
        self.not_plain = {m for m in range(min(self.f, 1), self.N) if m < 1 or self.U[m] != self.P(m)}
        self.check_common_conditions()

        # What a move takes, with its small heaps, beside the one or the two parts of a witness.
        S1 = {(n, self.U[n]) for n in range(1, self.N) if self.U[n] < self.Q}
        S = [{(0, 0)}, S1, sums(S1, S1)]
        self.beside_one = {(k + h, x) for j in (1, 2, 3) for k in self.K[j] for h, x in S[j - 1]}
        self.beside_two = {(k + h, x) for j in (2, 3) for k in self.K[j] for h, x in S[j - 2]}

    def read(self, evidence: Any) -> None:
        def numbers(owner: Any, key: str, least: int = 0, most: int = 2**64 - 1) -> list[int]:
            return [number(x, f"a number of `{key}`", least, most) for x in field(owner, key, list)]

        data = field(evidence, "form")
        self.G = numbers(evidence, "values")
        self.c = numbers(data, "constants", -(2**63), 2**63 - 1)
        self.s, self.Q, self.H = (number(field(data, key), f"`{key}`") for key in ("saltus", "block", "horizon"))
        well_formed(self.G and self.c, "`values` and `constants` must not be empty")
        well_formed(self.s.bit_count() == self.Q.bit_count() == 1, "`saltus` and `block` must be powers of two")
        well_formed(self.Q >= self.s, "`block` must be at least `saltus`")
        self.N, self.p = len(self.G), len(self.c)
        self.B = self.p * self.Q // self.s

        group, steady = numbers(data, "group", 0, self.s - 1), numbers(data, "steady", 0, self.B - 1)
        self.W, self.R = set(group), set(steady)
        well_formed(group == sorted(self.W) and steady == sorted(self.R), "`group` and `steady` must rise")
        span = {0}
        for w in group:
            if w not in span and len(span) <= len(group):
                span |= {v ^ w for v in span}
        well_formed(span == self.W, "`group` must hold 0 and be closed under the nim-sum")
        self.twisted = len(self.W) > 1

        self.twists = numbers(data, "twists", 0, self.s - 1)
        well_formed(len(self.twists) == max(self.G).bit_length(), "each bit of the largest value needs one twist")
        for i, twist in enumerate(self.twists):
            well_formed(twist == 0 or 2**i >= self.s, "a bit below `saltus` has no twist")
            well_formed(twist in self.W or 2**i < self.Q, "the twist of a bit from `block` on must be in `group`")

    def check_common_conditions(self) -> None:
        claim(self.H >= self.t + 2, "C1 fails: the horizon is less than t + 2")
        claim(self.N - self.H > max(0, self.last_place), "C2 fails: there are too few first heaps for the horizon")
        claim(max(self.G) >= self.Q, "C2 fails: no first value reaches block 1")
        for x in range(self.Q):
            parities = {(m + k) % 2 for m in self.owners(x) for k in self.K[3]}
            claim(len(parities) == 2, f"C3 fails for the low part {x}")

    def P(self, n: int) -> int:
        return self.s * (n // self.p) + self.c[n % self.p]

    def _owners(self, u: int) -> list[int]:
        return sorted(self.p * ((u - c) // self.s) + r for r, c in enumerate(self.c) if (u - c) % self.s == 0)

    def L(self, v: int) -> int:
        for i in range(v.bit_length()):
            if v >> i & 1:
                v ^= self.twists[i]
        return v

    def tau(self, z: int) -> int:
        return z if z in self.W else 0

    def point(self, n: int, u: int) -> Point:
        return n - self.B * (u // self.Q), u % self.Q

    def is_steady(self, m: int) -> bool:
        return m % self.B in self.R

    def in_A(self, d: int) -> bool:
        return d in self.K[1] or any(d > k and (d - k) % 2 == 0 for k in self.K[3])

    def is_far(self, u: int, n: int) -> bool:
        return self.owners(u)[-1] < n - self.H

    def is_lower(self, u: int, other: int, w: int) -> bool:
        return (u // self.Q, self.L(u % self.Q) ^ w) < (other // self.Q, self.L(other % self.Q) ^ w)

    def near_and_lower(self, n: int) -> list[int]:
        """The near values that are lower than P(n) under some member of the group."""
        first = self.Q * ((n - self.H - self.last_place) // self.B)
        values = range(first, self.Q * (self.P(n) // self.Q + 1))
        return [u for u in values if not self.is_far(u, n) and any(self.is_lower(u, self.P(n), w) for w in self.W)]

    def repeaters(self, u: int, n: int) -> list[int]:
        return [m for m in self.owners(u) if self.in_A(n - m)]

    def witnesses(self, u: int, n: int) -> list[int]:
        d, x = self.point(n, u)
        return [n - d + h for h, y in self.plain_points if (d - h, x ^ y) in self.beside_one]

    def completes(self, pairs: set[Point], d: int, x: int) -> bool:
        """Whether (d, x) is the sum of one of the pairs, the counters of a move, and perhaps a small heap."""
        return any((d - h, x ^ y) in pairs for h, y in self.beside_two)

    def has_split_witness(self, pairs: set[Point], u: int, n: int) -> bool:
        return self.twisted and u // self.Q == self.P(n) // self.Q and self.completes(pairs, *self.point(n, u))


# Exclusion


def check_excluded(form: Form, E: set[Point]) -> None:
    g = min(form.P(form.N + r) for r in range(form.p)).bit_length() - 1
    large = E | form.plain_points | {form.point(n, u) for n, u in enumerate(form.U) if u >> g}
    possible = large | {form.point(n, form.U[n]) for n in range(1, form.N)}
    lowest = min(0, min(possible)[0])
    # A point with a larger place would carry any sum past the last plain place.
    large, possible = ({(h, x) for h, x in points if h + 2 * lowest <= form.last_place} for points in (large, possible))
    others = {1: {(0, 0)}, 2: possible, 3: sums(possible, possible)}
    for (h, x), j in product(form.plain_points, PARTS):
        for k in form.K[j]:
            places = range(h - k, 3 * lowest - 1, -2 * form.B) if j > 1 else [h - k]
            reached = any((d - i, x ^ y) in others[j] for d in places for i, y in large)
            claim(not reached, f"the exclusion fails: a move with {j} parts may reach the plain point ({h}, {x})")


def check_far_points_excluded(form: Form, E: set[Point]) -> None:
    """Rules out the sums that `check_excluded` leaves: those with a point (h, x) past the horizon of x.

    Such a point may be given any larger place, so only the least sum of each low part matters.
    """

    def least(points: Iterable[Point]) -> set[Point]:
        return {(h, x) for x, h in {x: h for h, x in sorted(points, reverse=True)}.items()}

    far = {(form.owners(x)[-1] + form.H + 1, x) for x in range(form.Q)}
    possible = least(far | E | form.plain_points | {form.point(n, form.U[n]) for n in range(1, form.N)})
    totals = far
    for j in PARTS:
        reached = any(h + k <= form.owners(x)[-1] for h, x in totals for k in form.K[j])
        claim(not reached, f"the exclusion fails: a move with {j} parts, one a far link, may reach a plain point")
        totals = least(sums(totals, possible))


# The chain theorem


class Record(NamedTuple):
    value: int
    D: int  # bit i says that i is in D; the last two of the t + 3 bits repeat for ever


class State(NamedTuple):
    n: int
    marked: frozenset[int]
    records: tuple[Record, ...]
    entries: frozenset[tuple[int, int]]


class Chain:
    """The states of the chain theorem. `search` checks S2, and notes what S3 and the corollary ask about."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.width = form.t + 3
        self.A = self.options_from([0], 0)
        self.steady_pairs = sums(form.steady_points, form.steady_points)
        self.candidates = cache(self._candidates)
        self.E: set[Point] = set()
        self.links_at_f = False
        self.A1 = True

    def options_from(self, heaps: Sequence[int], n: int) -> int:
        """The set D, at heap n, of a value that these heaps have."""
        return sum(1 << i for i in range(self.width) if any(self.form.in_A(n + i - a) for a in heaps))

    def tidy(self, n: int, marked: Iterable[int], records: Iterable[Record], entries: dict[int, int]) -> State:
        form = self.form

        def has_heaps_to_come(V: int) -> bool:
            return form.B * V + form.last_place >= n

        kept = []
        for u, D in records:
            if D.bit_count() == self.width:
                continue
            if u != FAR and form.is_far(u, n):
                unentered = form.twisted and has_heaps_to_come(u // form.Q) and u // form.Q not in entries
                claim(not unentered, "S2 fails: a pending value becomes far in a block that has no entry")
                u = FAR
            kept.append(Record(u, D))
        recent = frozenset(m for m in marked if m >= n - form.H)
        live = frozenset(entry for entry in entries.items() if has_heaps_to_come(entry[0]))
        return State(n, recent, tuple(sorted(kept)), live)

    def first_state(self) -> State:
        form = self.form
        heaps = defaultdict(list)
        for a in range(1, form.N):
            heaps[form.U[a]].append(a)
        D = {u: self.options_from(heaps[u], form.N) for u in map(form.P, form.not_plain) if u >= 0}
        if 0 in D:
            D[0] |= sum(1 << i for i in range(self.width) if any((form.N + i - k) % 2 == 0 for k in form.K[2]))
        blocks = {u // form.Q for u in form.U[1:] if form.twisted}
        entries = {V: form.L(form.Q * V) ^ form.Q * V for V in blocks}
        return self.tidy(form.N, form.not_plain, map(Record._make, D.items()), entries)

    def _candidates(self, n: int, e: int) -> dict[int, frozenset[int]]:
        """The values that are open if all their witnesses within the horizon are marked, with those witnesses."""
        form, found = self.form, {}
        for u in form.near_and_lower(n):
            witnesses = form.witnesses(u, n)
            split = form.has_split_witness(self.steady_pairs, u, n) and not form.is_lower(u, form.P(n), e)
            if not split and not any(map(form.is_steady, witnesses)):
                found[u] = frozenset(m for m in witnesses if m >= n - form.H)
        return found

    def step(self, state: State, link: Record | None) -> State:
        """The state after a link step that takes the value of the given record, or else after the plain step."""
        form, n = self.form, state.n
        plain_value = form.P(n)
        records, entries = list(state.records), dict(state.entries)
        own = next((record for record in records if record.value == plain_value), None)
        if taken := link or own:
            records[records.index(taken)] = Record(taken.value, taken.D | self.A)
        if link and not own:
            records.append(Record(plain_value, self.options_from([m for m in form.owners(plain_value) if m < n], n)))
        u = link.value if link else plain_value
        if form.twisted and u != FAR:
            entries.setdefault(u // form.Q, form.tau(plain_value - u // form.Q * form.Q))
        last = self.width - 1
        later = (Record(value, D >> 1 | (D >> last - 1 & 1) << last) for value, D in records)
        return self.tidy(n + 1, state.marked | {n} if link else state.marked, later, entries)

    def steps(self, state: State) -> Iterator[State]:
        form, n = self.form, state.n
        V, x = divmod(form.P(n), form.Q)
        candidates = self.candidates(n, dict(state.entries).get(V, form.tau(x)))
        open_values = {u for u, witnesses in candidates.items() if witnesses <= state.marked}
        for u in open_values - {record.value for record in state.records}:
            claim(form.repeaters(u, n), f"S2 fails: at heap {n}, the open value {u} has no record and is not repeated")
        yield self.step(state, None)
        for record in state.records:
            if record.D & 1 or not (record.value == FAR or record.value in open_values):
                continue
            claim(not form.is_steady(n), f"S2 fails: a link may fall at the steady residue {n % form.B}")
            after = self.step(state, record)
            if record.value != FAR:
                self.E.add(form.point(n, record.value))
            if (n - form.f) % form.B == 0:
                self.links_at_f = True
                self.A1 &= all(value == form.P(n) for value, _ in after.records)
            yield after

    def in_first_period(self, state: State) -> State:
        """The same state, written with a heap below N + B. The heap must be at most N + B."""
        B, Q = self.form.B, self.form.Q
        if state.n < self.form.N + B:
            return state
        records = tuple(Record(u if u == FAR else u - Q, D) for u, D in state.records)
        entries = frozenset((V - 1, w) for V, w in state.entries)
        return State(state.n - B, frozenset(m - B for m in state.marked), records, entries)

    def search(self) -> set[State]:
        first = self.first_state()
        states, waiting = {first}, deque([first])
        while waiting:
            for state in map(self.in_first_period, self.steps(waiting.popleft())):
                if state not in states:
                    states.add(state)
                    waiting.append(state)
                    limit(len(state.records), len(first.records) + MOST_NEW_RECORDS, "records in a state")
            limit(len(states), MOST_STATES, "states")
        return states


def check_A2(form: Form) -> None:
    B, f, x0 = form.B, form.f, form.x0
    pairs = sums(form.plain_points, form.steady_points)
    for start in range(f + 1, f + 1 + 2 * B):
        # Each residue modulo 2B is followed until it has a reason that serves for all its later members.
        for d in count(start, 2 * B):
            repeaters = set(form.repeaters(x0, d)) - {f}
            if any(d - m > form.t + 1 for m in repeaters):
                break
            if any(form.completes(pairs, rest, x0) for rest in range(d - 2 * B, 2 * f - 1, -2 * B)):
                break
            if form.is_lower(x0, form.P(d), 0) and not repeaters and not set(form.witnesses(x0, d)) - {f}:
                claim(False, f"A2 fails at d = {d}")
                return


def check_chain(form: Form, aperiodic: bool) -> int:
    """Checks S1 to S3, and the corollary if a period is ruled out. It gives the number of states."""
    for m in sorted(form.not_plain):
        claim(form.P(m) < form.Q or not form.is_steady(m), f"S1 fails: the steady integer {m} is not plain")
    chain = Chain(form)
    states = chain.search()
    check_excluded(form, chain.E)
    if any(state.records for state in states):
        check_far_points_excluded(form, chain.E)
    if aperiodic:
        claim(form.tau(form.x0), "a period is not ruled out, since the large bits need have no twist")
        claim(form.R, "a period is not ruled out, since no residue is steady")
        if chain.links_at_f:
            claim(chain.A1, "A1 fails: another value is pending after a link at the start of a block")
            check_A2(form)
    return len(states)


# The chain-end theorem


def check_F(form: Form) -> None:
    pairs = sums(form.plain_points, form.plain_points)
    for n in range(form.N, form.N + form.B):
        for u in form.near_and_lower(n):
            reached = form.repeaters(u, n) or form.witnesses(u, n) or form.has_split_witness(pairs, u, n)
            claim(reached, f"F fails for the value {u} at heap {n}")


class Ending:
    """The values that a form and a whole list of links claim. Making one gives the form its later twists.

    The links are not sought one by one. Every heap that Lemma 5 suspects is held to the mex rule, so the
    first wrong heap would be found. A block counts as broken from the start if any link breaks it, which
    can only add suspects.
    """

    def __init__(self, form: Form, links: Sequence[Point]) -> None:
        self.form = form
        a = form.N - 1
        for n, value in links:
            claim(n > a, "the links must rise, from heap N on")
            claim(value // form.Q <= form.P(n) // form.Q, f"the link {n} is not lower than its plain value")
            a = n
        gamma = max(-form.f, form.last_place)
        Z = next(2**i for i in count() if form.B * 2**i > a + 4 * gamma + form.H and form.Q * 2**i > max(form.G))
        self.last_heap: int = 16 * form.B * Z
        self.block_bits = bits(32 * Z - 1)

        # A value and its untwisted one have the same highest bit.
        G = dict(links)
        while (bit := 2 ** len(form.twists)) <= form.Q * self.block_bits[-1]:
            start = max(form.N, form.B * bit // form.Q + form.f)
            n = next(n for n in count(start) if G.get(n, form.P(n)) >= bit)
            form.twists.append(form.tau(form.P(n) - bit))

        self.links = {n: form.L(value) for n, value in links}
        self.irregular = {n: form.U[n] for n in sorted(form.not_plain) if n > 0} | self.links
        self.skipped = {u for u in map(form.P, form.not_plain | set(self.links)) if u >= 0}
        self.broken = {0} | {u // form.Q for u in self.skipped}
        self.smallest_points = [(m, x) for x in range(form.s) for m in form.owners(x)]
        self.holders = cache(self._holders)

    def U(self, n: int) -> int:
        return self.irregular.get(n, self.form.P(n))

    def is_plain(self, n: int) -> bool:
        return n >= 1 and n not in self.irregular

    def _holders(self, u: int) -> list[int]:
        """The non-empty heaps with the value u."""
        return [n for n in {*self.form.owners(u), *self.irregular} if n >= 1 and self.U(n) == u]

    def is_option(self, u: int, n: int) -> bool:
        if any(self.form.in_A(n - m) for m in self.holders(u)):
            return True
        moves = [(n - k, u, j) for j in PARTS for k in self.form.K[j]]
        # Most suspects are cleared by plain parts, which are much the quicker to try.
        return any(self.has_plain_parts(*move) for move in moves) or any(self.has_other_parts(*move) for move in moves)

    def has_other_parts(self, total: int, u: int, j: int) -> bool:
        """Whether j heaps that are not all plain have this total, and values with the nim-sum u."""
        if j == 1:
            return self.irregular.get(total) == u
        rests = ((total - a, u ^ value, j - 1) for a, value in self.irregular.items() if a < total)
        return any(self.has_plain_parts(*rest) or self.has_other_parts(*rest) for rest in rests)

    def has_plain_parts(self, total: int, u: int, j: int) -> bool:
        """Whether j plain heaps have this total, and values with the nim-sum u. It uses the blocks with Q = s."""
        form = self.form
        if j == 1:
            return self.is_plain(total) and form.P(total) == u
        V, x = divmod(u, form.s)
        for points in product(self.smallest_points, repeat=j - 1):
            places = [h for h, _ in points]
            for h in form.owners(x ^ points[0][1] ^ (points[1][1] if j == 3 else 0)):
                M, remainder = divmod(total - form.p * V - sum(places) - h, 2 * form.p)
                if remainder or M < 0 or (j == 2 and M & V):
                    continue
                if self.can_share(M, M ^ V if j == 3 else V, [*places, h]):
                    return True
        return False

    def can_share(self, M: int, free: int, places: Sequence[int]) -> bool:
        """Whether the free bits can be shared out so that each place, in the block M ⊕ its share, is a plain heap."""
        h, *rest = places
        shares = (E for E in (subsets(free) if rest else [free]) if self.is_plain(self.form.p * (M ^ E) + h))
        return any(not rest or self.can_share(M, free ^ E, rest) for E in shares)

    def is_whole(self, V: int) -> bool:
        return V >= 1 and V not in self.broken

    def beside_broken(self, V: int) -> set[int]:
        """The blocks that differ from V only in bits b for which V ⊕ b is broken."""
        free = [b for b in self.block_bits if V ^ b in self.broken]
        limit(len(free), MOST_FREE_BITS, "broken blocks that differ from one block in one bit")
        return {V ^ E for E in subsets(sum(free))}

    def suspects(self) -> Iterator[Point]:
        """Pairs of a heap and a value, among which are all that Lemma 5 allows."""
        almost_broken = self.broken | {V ^ b for V in self.broken for b in self.block_bits}
        yield from self.near_suspects(almost_broken)
        for u in self.skipped:
            yield from self.far_suspects(u, almost_broken)

    def near_suspects(self, almost_broken: set[int]) -> Iterator[Point]:
        form, doubtful = self.form, set(self.broken)
        if form.twisted:
            blocks = almost_broken | self.beside_broken(0)
            doubtful |= {V for V in blocks if not any(self.is_whole(b) and self.is_whole(V - b) for b in bits(V))}
        for V, x in product(doubtful, range(form.Q)):
            for h in range(form.f, form.owners(x)[-1] + form.H + 1):
                yield form.B * V + h, form.Q * V + x

    def far_suspects(self, u: int, almost_broken: set[int]) -> Iterator[Point]:
        """The heaps m + k + 2b at which the block of P(b) is not safe, for one m + k of each parity."""
        form, V = self.form, u // self.form.Q

        def is_safe(M: int) -> bool:
            return self.is_whole(M) and any(self.is_whole(M ^ b) and self.is_whole(V ^ b) for b in bits(M ^ V))

        negative = range(min(form.P(b) for b in range(1, form.p + 1)) // form.Q, 0)
        blocks = almost_broken | self.beside_broken(V) | set(negative)
        for start in {(m + k) % 2: m + k for m in form.owners(u) for k in form.K[3]}.values():
            # Once a heap has taken u, two equal heaps beside it make u an option for ever at some parities.
            repeats = [m + k for m in self.holders(u) for k in form.K[3] if (m + k - start) % 2 == 0]
            end = min([self.last_heap, *repeats])
            for M in blocks:
                if start + 2 * (form.B * M + form.f) <= end and not is_safe(M):
                    yield from ((start + 2 * (form.B * M + h), u) for h, _ in form.plain_points)

    def check_links(self) -> None:
        form = self.form
        for n, u in self.links.items():
            claim(form.L(u) < form.L(form.P(n)), f"the link {n} is not lower than its plain value")
        check_excluded(form, {form.point(n, u) for n, u in self.links.items()})
        for n, u in sorted({*self.suspects(), *self.links.items()}):
            if not form.N <= n <= self.last_heap:
                continue
            if u == self.links.get(n):
                claim(not self.is_option(u, n), f"the link {n} has its claimed value {form.L(u)} as an option")
            elif u // form.Q <= self.U(n) // form.Q and form.L(u) < form.L(self.U(n)):
                claim(self.is_option(u, n), f"heap {n} lacks the option {form.L(u)} below its claimed value")

    def least_pattern(self) -> Pattern:
        """The pattern of a chain whose large bits have no twist."""
        form = self.form
        p, s = form.p, form.s
        if any(form.twists):
            s = 2 ** (max(i for i, twist in enumerate(form.twists) if twist) + 1)
            p = form.p * s // form.s
        else:
            while p % 2 == s % 2 == 0 and all(form.P(n + p // 2) == form.P(n) + s // 2 for n in range(p)):
                p //= 2
                s //= 2
        return Pattern(p, s, max(self.irregular, default=0 if form.P(0) else -1) + 1)


def check_chain_end(form: Form, links: Sequence[Point], aperiodic: bool, pattern: Pattern | None) -> int:
    """Checks the chain-end theorem and what is claimed from it. It gives the theorem's bound."""
    check_F(form)
    ending = Ending(form, links)
    ending.check_links()
    if aperiodic:
        claim(form.tau(form.x0), "the large bits have no twist, so the game has a period")
    if pattern:
        claim(not form.tau(form.x0), "the large bits have a twist, so the game has no period")
        least = ending.least_pattern()
        multiple = pattern.p % least.p == 0 and pattern.s == pattern.p // least.p * least.s
        claim(multiple and pattern.e >= least.e, f"the least pattern is {least.p}/{least.s}/{least.e}")
    return ending.last_heap


# The certificate


def read_links(evidence: Any) -> list[Point]:
    links = field(evidence, "links", list)
    well_formed(all(isinstance(link, list) and len(link) == 2 for link in links), "a link must be a pair")
    return [(number(n, "the heap of a link"), number(value, "the value of a link")) for n, value in links]


def check(data: Any) -> str:
    """Says what a true certificate proves. Its `format`, `version` and `theorem` have been read."""
    code, theorem = Code(field(data, "code", str)), data["theorem"]
    last_heap = number(field(data, "last_heap"), "`last_heap`", 0, 2**128 - 1)
    stated, evidence = field(data, "claim"), field(data, "evidence", dict)
    ends = theorem == "chain-end"
    kind = field(stated, "kind")
    well_formed(kind == "chained" or (kind == "pattern" and ends), "`theorem` names no theorem for this kind of claim")
    pattern = read_pattern(stated) if kind == "pattern" else None
    aperiodic = pattern is None and field(stated, "aperiodic", bool)
    well_formed(data.get("formula") is None, "a formula needs an automaton")
    well_formed(ends or evidence.get("links") is None, "`links` needs the theorem `chain-end`")
    links = read_links(evidence) if ends else []
    form = Form(code, evidence)

    if ends:
        bound = check_chain_end(form, links, aperiodic, pattern)
        how = f"last heap {bound}"
    else:
        bound = form.N - 1
        how = f"{check_chain(form, aperiodic)} states"
    claim(last_heap == bound, f"`last_heap` should be {bound}")
    what = f"has the pattern {pattern.p}/{pattern.s}/{pattern.e}" if pattern else "is chained"
    if aperiodic:
        what += " and has no period of either kind"
    return f"{data['code']} {what}, by the {theorem} theorem with {how}"
