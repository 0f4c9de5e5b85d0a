#!/usr/bin/env python3
"""Checks a certificate of saltus, with nothing but Python's standard library.

It follows docs/certificates.md, docs/proofs.md and docs/automaton-theorem.md, keeps their
letters, and shares no code with saltus. The exit status is 0 for a true certificate, 3 for a
false one, 2 for a malformed one, and 4 for one that is too large to check.
"""

import argparse
import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush
from importlib import import_module
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

BITS = (0, 1)
BIT_PAIRS = tuple(product(BITS, BITS))

Point = tuple[int, int]  # a heap and a value
Rows = dict[int, int]  # a set of points: for each value, an integer with a bit for each heap
Split = tuple[int, ...]  # a carry, then a state or a residue for each part, in falling order
Column = dict[int, int]  # the row of each state that the column has
Key = TypeVar("Key", bound=Hashable)


class VerdictError(Exception):
    status: int
    word: str


class MalformedError(VerdictError):
    status, word = 2, "malformed"


class FalseError(VerdictError):
    status, word = 3, "false"


class TooLargeError(VerdictError):
    status, word = 4, "too large"


def form(holds: object, fault: str) -> None:
    if not holds:
        raise MalformedError(fault)


def claim(holds: object, fault: str) -> None:
    if not holds:
        raise FalseError(fault)


def limit(size: int, most: int, what: str) -> None:
    if size > most:
        raise TooLargeError(f"it needs more than {most} {what}")


# Reading


def unique_keys(items: list[tuple[str, Any]]) -> dict[str, Any]:
    form(len(dict(items)) == len(items), "an object has the same key twice")
    return dict(items)


def field(owner: Any, key: str, kind: type = object) -> Any:
    form(isinstance(owner, dict) and key in owner, f"`{key}` is missing")
    form(isinstance(owner[key], kind), f"`{key}` has the wrong type")
    return owner[key]


def number(value: Any, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    whole = type(value) is int and least <= value <= most
    form(whole, f"{name} must be an integer from {least} to {most}")
    return int(value)


LETTERS = "0123456789abcdefghijklmnopqrstuvwxyz"
DIGIT = r"[0-9a-wyz]|\{[0-9]{1,2}(?:,[0-9]{1,2})*\+?\}"


def read_digit(text: str) -> int:
    """The bits of a digit. A list such as {2+} has bits without end, so it is negative."""
    if len(text) == 1:
        return LETTERS.index(text)
    counts = [int(j) for j in text.strip("{+}").split(",")]
    digit = sum(1 << j for j in counts) - (2 << counts[-1] if "+" in text else 0)
    last = (~digit).bit_length() if digit < 0 else max(counts)
    shortest = ",".join(str(j) for j in range(last + 1) if digit >> j & 1)
    form(text.strip("{+}") == shortest and counts[-1] <= 62, "a list of `code` is not in its shortest form")
    form(digit == 33 or not 0 <= digit < 36, "a list of `code` has a letter")
    return digit


def read_moves(text: str) -> list[int]:
    """The digits of a subtraction game. Its set lists every move, or writes each run of ten or more as a range."""
    runs: list[list[int]] = []
    for item in text.split(","):
        first, last = int(item.split("..")[0]), int(item.split("..")[-1])
        form((runs[-1][1] if runs else 0) < first <= last, "the moves of `code` must rise")
        if runs and runs[-1][1] + 1 == first:
            first = runs.pop()[0]
        runs.append([first, last])
    form(64 < runs[-1][1] <= 10**9, "`code` is no set in range")
    spelt = (f"{a}..{b}" if b - a >= 9 else ",".join(map(str, range(a, b + 1))) for a, b in runs)
    form(".." not in text or text == ",".join(spelt), "`code` is not in its shortest form")
    limit(runs[-1][1], 2**24, "heaps")
    digits = [0] * (runs[-1][1] + 1)
    for a, b in runs:
        digits[a : b + 1] = [3] * (b + 1 - a)
    return digits


class Code:
    def __init__(self, text: str) -> None:
        tail: list[int] = []
        item = r"[1-9][0-9]{0,9}(?:\.\.[1-9][0-9]{0,9})?"
        if re.fullmatch(rf"S\({item}(?:,{item})*\)", text):
            self.digits = read_moves(text[2:-1])
        elif match := re.fullmatch(rf"({DIGIT})\.((?:{DIGIT})*)(?:\[((?:{DIGIT})+)\])?", text):
            lead, body, tail = ([read_digit(d) for d in re.findall(DIGIT, part)] for part in match.groups(""))
            form(lead[0] % 4 == 0, "the first digit of `code` must split the heap")
            form(len(body + tail) <= 64, "`code` has more than 64 digits")
            if tail:
                repeats = any(tail == tail[i:] + tail[:i] for i in range(1, len(tail)))
                shortest = tail != [0] and not repeats and body[-1:] != tail[-1:]
            else:
                shortest = body == [0] or body[-1:] not in ([], [0])
                body = body if any(body) else []
            form(shortest, "`code` is not in its shortest form")
            self.digits = lead + body
        else:
            raise MalformedError("`code` is not a code")
        self.finite, self.t, self.q = not tail, len(self.digits) - 1, len(tail) or 1
        self.digits += tail
        # In an open code, h is J: from that number of parts on, each digit allows all or none.
        self.open = min(self.digits) < 0
        alike = ((d if d >= 0 else ~d).bit_length() for d in set(self.digits))
        self.h = max(1, max(alike) - (not self.open))

    def taken(self, parts: int, most: int) -> list[Point]:
        """The points (k, 0), up to k = most, for which d(k) allows so many parts."""
        digits = self.digits + self.digits[self.t + 1 :] * (most // self.q)
        return [(k, 0) for k, digit in enumerate(digits[: most + 1]) if digit >> parts & 1]

    def m(self, p: int) -> int:
        return self.q // math.gcd(self.q, p)


@dataclass
class Pattern:
    p: int
    s: int
    e: int

    def value(self, start: list[int], n: int) -> int:
        periods = max(0, (n - self.e) // self.p)
        return start[n - periods * self.p] + periods * self.s


# Sets of points


def rows_of(points: Sequence[Point]) -> Rows:
    """The points must come by rising heap."""
    rows: dict[int, bytearray] = defaultdict(lambda: bytearray(points[-1][0] // 8 + 1))
    for a, y in points:
        rows[y][a // 8] |= 1 << a % 8
    return {y: int.from_bytes(row, "little") for y, row in rows.items()}


def pair_off(points: Sequence[Point]) -> tuple[Point, list[Point], list[Point]]:
    """Gives an offset, and lists A and B such that the points are A, A + offset and B."""
    sample = points[:: len(points) // 12]
    votes = Counter((abs(a - b), y ^ z) for b, z in sample for a, y in points if a != b)
    gap, flip = max(votes, key=lambda offset: (votes[offset], -offset[0]))
    unused = set(points)
    firsts: list[Point] = []
    others: list[Point] = []
    for a, y in points:
        if (a, y) in unused:
            (firsts if (a + gap, y ^ flip) in unused else others).append((a, y))
            unused.discard((a + gap, y ^ flip))
    return (gap, flip), firsts, others


def add(source: Rows, points: Sequence[Point], result: Rows | None = None) -> Rows:
    """Joins to the result every sum of two points: heaps add, and values take the nim-sum."""
    result = defaultdict(int) if result is None else result
    # This loop only saves time: source + (A, A + offset) is (source, source + offset) + A.
    while len(points) > 24 and len(source) > 8:
        offset, firsts, others = pair_off(points)
        if 8 * len(firsts) < len(points):
            break
        add(add(source, [(0, 0), offset]), firsts, result)
        points = others
    for a, y in points:
        for v, heaps in source.items():
            result[v ^ y] |= heaps << a
    return result


@dataclass(eq=False)
class Block:
    parts: Sequence[Point]  # its points, but for heap 0
    has_heap_0: bool
    own: int  # its points, packed
    lower: int  # the heap of each point, with every smaller low value
    every: int  # the heap of each point, with every low value


class Plane:
    """Blocks of `width` heaps by `height` values. A packed set has a bit for each place in one."""

    def __init__(self, code: Code, width: int, height: int, most_taken: int) -> None:
        limit(max(width, 64) * height, 2**31, "points in a block")
        self.code, self.most_taken = code, most_taken
        self.row_bytes, self.height = width // 8 + 1, height
        self.all = (1 << 8 * self.row_bytes * height) - 1
        self.block, self.sums, self.missed = cache(self._block), cache(self._sums), cache(self._missed)

    def pack(self, rows: Iterable[int]) -> int:
        mask = (1 << 8 * self.row_bytes) - 1
        pieces = ((row & mask).to_bytes(self.row_bytes, "little") for row in rows)
        return int.from_bytes(b"".join(pieces), "little")

    def _block(self, points: tuple[Point, ...], has_heap_0: bool) -> Block:
        own, lower, heaps = [0] * self.height, [0] * self.height, 0
        for x, y in points:
            own[y] |= 1 << x
        for y in reversed(range(self.height)):
            lower[y] = heaps
            heaps |= own[y]
        parts = points[1:] if has_heap_0 else points
        return Block(parts, has_heap_0, *map(self.pack, (own, lower, [heaps] * self.height)))

    def _sums(self, parts: int, blocks: tuple[Block, ...]) -> Rows:
        if not blocks:
            return rows_of(self.code.taken(parts, self.most_taken))
        return add(self.sums(parts, blocks[:-1]), blocks[-1].parts)

    def _missed(self, blocks: tuple[Block, ...], shift: int) -> int:
        """The points (x, y) that are no option, where x + shift is the parts and k added up."""
        rows = [0] * self.height
        # Blocks with heap 0 come last, and each may give the missing part.
        for j in range(sum(not block.has_heap_0 for block in blocks), len(blocks) + 1):
            for v, heaps in self.sums(j, blocks[:j]).items():
                rows[v] |= heaps >> shift if shift >= 0 else heaps << -shift
        return self.all ^ self.pack(rows)


def covered(points: int, missed: Iterable[int]) -> bool:
    """Whether each point is an option of some split, given the points that each split misses."""
    for misses in missed:
        if not points:
            break
        points &= misses
    return not points


# Splits and types


def make_split(carry: int, *parts: int) -> Split:
    return (carry, *sorted(parts, reverse=True))


class Splits:
    """Numbers the splits as they are met, so that a set of them is an integer."""

    def __init__(self, step_one: Callable[[Split, int, int], Iterable[Split]], parts: int = 3) -> None:
        self.met: list[Split] = []
        self.bit = cache(self._new_bit)
        self.step_one = cache(lambda *given: sum(map(self.bit, set(step_one(*given)))))
        self.first = self.bit((0,) * (parts + 1))

    def _new_bit(self, split: Split) -> int:
        limit(len(self.met), 2**16, "splits")
        self.met.append(split)
        return 1 << len(self.met) - 1

    def members(self, splits: int) -> list[Split]:
        return [self.met[one.start()] for one in re.finditer("1", f"{splits:b}"[::-1])]

    def step(self, splits: int, eta: int, nu: int) -> int:
        stepped = 0
        for split in self.members(splits):
            stepped |= self.step_one(split, eta, nu)
        return stepped


def list_types(
    first_key: Key, first_splits: int, children: Callable[[Key, int], Iterable[tuple[int, Key, int]]]
) -> Iterator[tuple[int, Key, int]]:
    """The column, key and splits of each listed type. A child comes with its column's last bit."""
    listed: dict[Key, list[int]] = defaultdict(list)
    ticket, length = count(), count(1)
    waiting = [(0, 0, next(ticket), first_key, first_splits)]
    while waiting:
        column, _, _, key, splits = heappop(waiting)
        if not any(other & splits == other for other in listed[key]):
            limit(next(length), 200_000, "types")
            listed[key].append(splits)
            yield column, key, splits
            for eta, child, more in children(key, splits):
                heappush(waiting, (2 * column + eta, more.bit_count(), next(ticket), child, more))


# The theorems on patterns. Like check_automaton, each returns the theorem's last heap.


def check_heaps(code: Code, pattern: Pattern, start: list[int], last: int) -> int:
    """Sees that each heap up to the last obeys the mex rule."""
    limit(last, 2**24, "heaps")
    parts = [(n, pattern.value(start, n)) for n in range(1, last + 1)]
    limit(last * len({value for _, value in parts}), 2**32, "points")
    heaps = rows_of(parts)
    options = defaultdict(int, rows_of(code.taken(0, last)))
    for j in range(1, code.h + 1):
        taken = code.taken(j, last)
        # The same sum either way round, but the list should be the shorter set.
        sums = add(heaps, taken) if code.finite else add(rows_of(taken), parts)
        for _ in range(j - 1):
            sums = add(sums, parts)
        add(sums, [(0, 0)], options)
    if code.open:
        # The digits that allow h parts allow any more.
        limit(last, 2**11, "heaps in an open code")
        while sums := {v: row & (2 << last) - 1 for v, row in add(sums, parts).items() if row & (2 << last) - 1}:
            add(sums, [(0, 0)], options)
    higher, v = (2 << last) - 2, 0
    while higher:
        own = heaps.get(v, 0)
        higher ^= own
        claim(not own & options[v], f"a heap has its claimed value {v} as an option")
        claim(higher & options[v] == higher, f"a heap lacks the option {v} below its claimed value")
        v += 1
    return last


def check_exact_period(code: Code, pattern: Pattern, start: list[int]) -> int:
    claim(pattern.s == 0, "exact-period needs a saltus of 0")
    P = code.m(pattern.p) * pattern.p
    T = code.t if code.finite else code.t + P
    L = max(pattern.e, 1) + P
    h = max(code.h, L) + 1 if code.open else code.h
    return check_heaps(code, pattern, start, h * L + T - 1)


def check_no_split(code: Code, pattern: Pattern, start: list[int]) -> int:
    p, s, e = pattern.p, pattern.s, pattern.e
    claim(s >= 1 and code.h == 1 and not code.open, "no-split needs a saltus, and no digit above 3")
    M = max(start) + code.m(p) * s
    A = max(r + p * ((M - start[r]) // s) for r in range(e, e + p))
    return check_heaps(code, pattern, start, A + code.t + code.m(p) * p)


def check_carry_types(code: Code, pattern: Pattern, start: list[int]) -> int:
    p, s, e = pattern.p, pattern.s, pattern.e
    claim(s >= 1, "carry-types needs a saltus")
    claim(not code.open, "carry-types needs a limit on the number of parts")
    g = max(code.h, 3)
    ms = code.m(p) * s
    Q = ms & -ms
    o = ms // Q
    limit(o, 78, "as the odd part of its saltus")
    D = [s * n - p * start[n] for n in range(e, e + p)]
    while True:
        low, high = min(0, *D), max(D) + p * (Q - 1)
        if Q > max(start) and high - g * low < 2 * p * Q and g * high - low + s * code.t < (g + 1) * p * Q:
            break
        Q *= 2
    R = p * Q * o // s

    # Heaps are counted from a base in each block. The weights bound the heaps, and k too.
    plane = Plane(code, (high - low) // s + 1, Q, p * Q * (o + g + 2) // s)
    bases = [0] + [-(-(low + p * Q * X) // s) for X in range(1, o + 1)]
    points: list[list[Point]] = [[] for _ in bases]
    limit(R, 2**24, "heaps")
    for n in range((high + p * Q * o) // s + 1):
        X, x = divmod(pattern.value(start, n), Q)
        if X <= o:
            points[X].append((n - bases[X], x))
    blocks = [plane.block(tuple(points[X]), X == 0) for X in range(o + 1)]

    def residue(X: int) -> int:
        return X and (X - 1) % o + 1

    def step_one(split: Split, eta: int, nu: int) -> Iterator[Split]:
        # Parts with one residue are alike, so it only matters how many of them get the bit 1.
        alike = Counter(split[1:])
        for ones in product(*(range(n + 1) for n in alike.values())):
            c = 2 * split[0] + sum(ones) - eta
            if sum(ones) % 2 == nu and c <= 1 and (c >= -g or not code.finite):
                counts = zip(alike.items(), ones, strict=True)
                parts = [residue(2 * C + (i < k)) for (C, n), k in counts for i in range(n)]
                yield make_split(c if c >= -g else -g - 1 - (-g - 1 - c) % o, *parts)

    splits = Splits(step_one, g)

    # When V = H the key holds the splits as well, so that only an equal set stands for them.
    def children(key: tuple[int, bool, int], S: int) -> Iterator[tuple[int, tuple[int, bool, int], int]]:
        for eta, nu in BIT_PAIRS:
            if key[1] or nu <= eta:
                below, stepped = key[1] or nu < eta, splits.step(S, eta, nu)
                yield eta, (residue(2 * key[0] + eta), below, 0 if below else stepped), stepped

    @cache
    def missed(C: int, split: Split) -> int:
        c, *parts = split
        shift = bases[C] - sum(bases[X] for X in parts) - R * (c + C - sum(parts)) // o
        return plane.missed(tuple(blocks[X] for X in parts), shift)

    for H, (C, below, _), S in list_types((0, False, splits.first), splits.first, children):
        misses, block = [missed(C, split) for split in splits.members(S)], blocks[C]
        lacking = f"a heap of block {H} lacks an option below its claimed value"
        claim(covered(block.every if below else block.lower, misses), lacking)
        clear = below or all(block.own & one == block.own for one in misses)
        claim(clear, f"a heap of block {H} has its claimed value as an option")
    return (high + p * Q * H) // s


# Theorems 3 and 4


class Automaton:
    def __init__(self, data: Any) -> None:
        block, states = field(data, "block"), field(data, "states", list)
        self.B = number(field(block, "heaps"), "a block's heaps", 1, 2**20)
        self.Q = number(field(block, "values"), "a block's values", 1, 2**20)
        form(self.Q.bit_count() == 1, "a block's values must be a power of two")
        self.next: list[dict[Point, int]] = []
        self.points: list[dict[int, int]] = []
        for state in states:
            targets, points = field(state, "next", list), field(state, "points", list)
            form(len(targets) == 4, "`next` must have four entries")
            given = [(bits, q) for bits, q in zip(BIT_PAIRS, targets, strict=True) if q is not None]
            self.next.append({bits: number(q, "a state", 0, len(states) - 1) for bits, q in given})
            self.points.append({})
            x = -1
            for point in points:
                form(isinstance(point, list) and len(point) == 2, "a point must be a pair")
                x = number(point[0], "the next point's x", x + 1, self.B - 1)
                self.points[-1][x] = number(point[1], "a point's y", 0, self.Q - 1)
        into_0 = [(q, b) for q, out in enumerate(self.next) for b in out if out[b] == 0]
        form(into_0 == [(0, (0, 0))], "state 0 must follow itself by (0, 0), and follow nothing else")
        form(self.points[0].get(0) == 0, "state 0 must have the point (0, 0)")
        dead = {q for q, points in enumerate(self.points) if not points}
        while live := {q for q in dead if not dead.issuperset(self.next[q].values())}:
            dead -= live
        form(not dead, "a state leads to no point")
        self.column = cache(self._column)

    def step_column(self, column: Column, eta: int) -> Column:
        found = [
            (self.next[q][eta, omega], 2 * row + omega)
            for (q, row), omega in product(column.items(), BITS)
            if (eta, omega) in self.next[q]
        ]
        # A count of 2 fails in some later profile, as every state leads to a point.
        claim(len(dict(found)) == len(found), "the automaton gives a heap two values")
        return dict(found)

    def _column(self, H: int) -> Column:
        if H:
            return self.step_column(self.column(H // 2), H % 2)
        column = {0: 0}
        while (more := self.step_column(column, 0)) != column:
            column = more
        return column

    def value(self, n: int) -> int:
        H, x = divmod(n, self.B)
        rows: Column = self.column(H)
        return next(W * self.Q + self.points[q][x] for q, W in rows.items() if x in self.points[q])

    def check_profiles(self) -> None:
        waiting, seen = [self.column(0)], set()
        while waiting:
            column = waiting.pop()
            if frozenset(column) not in seen:
                seen.add(frozenset(column))
                limit(len(seen), 200_000, "profiles")
                heaps = sorted(x for q in column for x in self.points[q])
                claim(heaps == list(range(self.B)), "the automaton gives a heap no value, or two")
                waiting += [self.step_column(column, eta) for eta in BITS]

    def couples(self, g: int, rise: int) -> set[tuple[int, int | None]]:
        """F₀, where None is a rejected block."""
        gaps = {(g >> i) + more for i in range(g.bit_length() + 1) for more in BITS}
        lifts = {(rise >> i) + more for i in range(rise.bit_length() + 1) for more in BITS}
        waiting: list[tuple[int, int | None, bool, int, int]] = [(0, 0, False, 0, 0)]
        seen = set(waiting)
        while waiting:
            q, r, begun, gap, lift = waiting.pop()
            for ((x, u), q2), (x2, u2) in product(self.next[q].items(), BIT_PAIRS):
                r2 = None if r is None else self.next[r].get((x2, u2))
                new = (q2, r2, begun or x == 1, 2 * gap + x2 - x, 2 * lift + u2 - u)
                if new[3] in gaps and new[4] in lifts and new not in seen:
                    seen.add(new)
                    waiting.append(new)
        return {(q, r) for q, r, *rest in seen if rest == [True, g, rise]}

    def pattern(self) -> Pattern | None:
        """The pattern of Theorem 4, if there is any."""
        first_with: dict[frozenset[int], int] = {}
        later = 1
        while (H := first_with.setdefault(frozenset(self.column(later)), later)) == later:
            later += 1
        rises = {self.column(later)[q] - row for q, row in self.column(H).items()}
        for rise in sorted(rise for rise in rises if rise >= 0):
            F = frozenset(self.couples(later - H, rise))
            earlier: set[object] = set()
            while F not in earlier:
                if all(self.points[q].items() <= ({} if r is None else self.points[r]).items() for q, r in F):
                    j = len(earlier)
                    return Pattern((later - H) * self.B << j, rise * self.Q << j, self.B << j)
                earlier.add(F)
                limit(len(earlier), 10_000, "sets of couples")
                F = frozenset(
                    (q2, None if r is None else self.next[r].get(bits))
                    for q, r in F
                    for bits, q2 in self.next[q].items()
                )
        return None


def check_values(code: Code, automaton: Automaton) -> int:
    """Theorem 3."""
    B, follow = automaton.B, automaton.next
    claim(code.finite and code.t <= min(B, 64), "an automaton needs a finite code no longer than a block")
    claim(code.h <= 3 and not code.open, "an automaton needs a hexadecimal code")
    automaton.check_profiles()
    plane = Plane(code, B, automaton.Q, code.t)
    blocks = [plane.block(tuple(P.items()), q == 0) for q, P in enumerate(automaton.points)]

    def step_one(split: Split, eta: int, nu: int) -> Iterator[Split]:
        for a, b, c in product(*(follow[q] for q in split[1:])):
            r = 2 * split[0] + eta - a[0] - b[0] - c[0]
            if a[1] ^ b[1] ^ c[1] == nu and 0 <= r <= 3:
                yield make_split(r, follow[split[1]][a], follow[split[2]][b], follow[split[3]][c])

    @cache
    def missed(split: Split) -> int:
        three = sorted((blocks[q] for q in split[1:]), key=blocks.index, reverse=True)
        return plane.missed(tuple(three), split[0] * B)

    splits = Splits(step_one)
    closure = splits.first
    while (more := splits.step(closure, 0, 0)) != closure:
        closure = more

    # The pairs of one column and state are taken together.
    last, listed, waiting = 0, [0] * len(blocks), [(0, 0, closure)]
    while waiting:
        H, q, S = heappop(waiting)
        if S := S & ~listed[q]:
            last, own = H, blocks[q].own
            listed[q] |= S
            clear = all(own & missed(split) == own for split in splits.members(S))
            claim(clear, f"a heap of column {H} has its claimed value as an option")
            for (eta, omega), child in follow[q].items():
                heappush(waiting, (2 * H + eta, child, splits.step(S, eta, omega)))

    def children(key: tuple[int, bool], S: int) -> Iterator[tuple[int, tuple[int, bool], int]]:
        for ((eta, omega), child), nu in product(follow[key[0]].items(), BITS):
            if key[1] or nu <= omega:
                yield eta, (child, key[1] or nu < omega), splits.step(S, eta, nu)

    for H, (q, below), S in list_types((0, False), closure, children):
        needed = blocks[q].every if below else blocks[q].lower
        lacking = f"a heap of column {H} lacks an option below its claimed value"
        claim(covered(needed, map(missed, splits.members(S))), lacking)
    return B * (max(last, H) + 1) - 1


def check_automaton(code: Code, pattern: Pattern | None, automaton: Automaton) -> int:
    last_heap = check_values(code, automaton)
    known = automaton.pattern()
    if pattern is None:
        claim(known is None, "the values have a pattern")
    elif known is None:
        raise FalseError("the values have no pattern")
    else:
        end = max(pattern.e, known.e) + known.p
        limit(end - pattern.e, 2**26, "heaps to compare")
        for n in range(pattern.e, end):
            holds = automaton.value(n + pattern.p) == automaton.value(n) + pattern.s
            claim(holds, f"the pattern fails at heap {n + pattern.p}")
    return last_heap


# Formulas


class Line(NamedTuple):
    """The points (a·m + n, b·m + v - ruler·2^ν(m)), for m ≥ 0, or with a ruler for m ≥ 1."""

    a: int
    n: int
    b: int
    v: int
    ruler: int = 0

    def part(self, L: int, e: int, B: int, Q: int) -> tuple[Point, "Line"]:
        """For m = L·m' + e: the points' place in blocks of B by Q, and the line of those blocks."""
        H, x = divmod(self.a * e + self.n, B)
        W, y = divmod(self.b * e + self.v - self.ruler * (e & -e), Q)
        return (x, y), Line(self.a * L // B, H, self.b * L // Q, W, 0 if e else self.ruler * L // Q)


class Powers(NamedTuple):
    """The n with r·n = a·2^j + c, for j = first, first + bits, and so on."""

    r: int
    a: int
    c: int
    first: int
    bits: int


class Heaps(NamedTuple):
    single: frozenset[int]
    powers: frozenset[Powers]

    def has(self, n: int) -> bool:
        for r, a, c, j, bits in self.powers:
            while (a << j) + c < r * n:
                j += bits
            if (a << j) + c == r * n:
                return True
        return n in self.single

    def before(self, base: int, digit: int) -> "Heaps":
        """The n for which it has base·n + digit."""
        single, powers = {n // base for n in self.single if n % base == digit}, set()
        for r, a, c, j, bits in self.powers:
            r, c = r * base, c - r * digit
            twos = (r & -r).bit_length() - 1
            while j < twos:
                if ((a << j) + c) % r == 0:
                    single.add(((a << j) + c) // r)
                j += bits
            if c % math.gcd(r, a << twos) == 0:
                powers.add(Powers(r >> twos, a, c >> twos, j - twos, bits))
        return Heaps(frozenset(single), frozenset(powers))


class Formula:
    def __init__(self, data: Any) -> None:
        def signed(value: Any) -> int:
            return number(value, "a number of the formula", -(2**48), 2**48)

        def point(pair: Any) -> Point:
            form(isinstance(pair, list) and len(pair) == 2, "a heap and its value must be a pair")
            return number(pair[0], "a heap", 0, 2**48), number(pair[1], "a value", 0, 2**48)

        s, P = signed(field(data, "saltus")), number(field(data, "modulus"), "`modulus`", 1, 2**20)
        constants = [c if c is None else signed(c) for c in field(data, "constants", list)]
        p = len(constants)
        form(p and P % p == 0, "`modulus` must be a multiple of the period")
        own: dict[int, Line] = {}
        for rule in field(data, "rules", list):
            line = Line(P, *(signed(field(rule, key)) for key in ("offset", "rise", "constant", "ruler")))
            form(line.n % P not in own, "a residue has two rules")
            form(line.ruler or 0 <= line.n < P, "a rule with no ruler must have a residue as its offset")
            own[line.n % P] = line
        main = {r: Line(P, r, s * P // p, c + r // p * s) for r in range(P) if (c := constants[r % p]) is not None}
        self.P, self.rules = P, main | own
        self.single = [point(pair) for pair in field(data, "exceptions", list)]
        self.families: list[tuple[Line, Powers]] = []
        for family in field(data, "families", list):
            (n, v), (a, b) = point(field(family, "first")), point(field(family, "step"))
            bits = number(field(family, "bits"), "`bits`", 1, 16)
            form(a, "the heaps of a family must rise")
            self.families.append((Line(a, n, b, v), Powers(2**bits - 1, a, (2**bits - 1) * n - a, 0, bits)))


def check_formula(formula: Formula, automaton: Automaton) -> None:
    B, Q, wrong = automaton.B, automaton.Q, "the formula and the automaton differ"
    seen: set[object] = set()

    @cache
    def state(H: int, W: int) -> int | None:
        if W < 0 or H == W == 0:
            return None if W else 0
        q = state(H // 2, W // 2)
        return None if q is None else automaton.next[q].get((H % 2, W % 2))

    def confirm(whole: Line, all_heaps: Heaps, inside: bool) -> None:
        """The automaton has the points of the line whose heaps are inside the set, or else outside it."""
        L = math.lcm(B // math.gcd(B, whole.a), Q // math.gcd(Q, whole.b, whole.ruler))
        limit(L, min(2**20, L & -L if whole.ruler else L), "parts of a line")
        for e in range(L):
            (x, y), line = whole.part(L, e, B, Q)
            states = frozenset(q for q, points in enumerate(automaton.points) if points.get(x) == y)
            waiting = [(line, all_heaps.before(B, x), states)]
            while waiting:
                line, heaps, states = waiting.pop()
                if (line, heaps, states, inside) in seen or (inside and not any(heaps)):
                    continue
                seen.add((line, heaps, states, inside))
                limit(len(seen), 10**6, "claims about lines")
                if not line.ruler and line.n >= 0 and heaps.has(line.n) == inside:
                    claim(state(line.n, line.v) in states, wrong)
                for bit in BITS:
                    bits, half = line.part(2, bit, 2, 2)
                    sources = frozenset(q for q, out in enumerate(automaton.next) if out.get(bits) in states)
                    waiting.append((half, heaps.before(2, bits[0]), sources))

    claim(all(automaton.value(n) == v for n, v in formula.single), wrong)
    for line, powers in formula.families:
        confirm(line, Heaps(frozenset(), frozenset([powers])), True)
    exceptional = Heaps(frozenset(n for n, _ in formula.single), frozenset(powers for _, powers in formula.families))
    claim(len(formula.rules) == formula.P, "the formula has no rule for some residue")
    for r, line in formula.rules.items():
        early = range(r, line.n + 1, formula.P) if line.ruler else ()
        claim(all(map(exceptional.has, early)), "the formula has no value for a heap before its ruler")
        confirm(line, exceptional, False)


# The certificate

PATTERN_THEOREMS = {
    "exact-period": check_exact_period,
    "carry-types": check_carry_types,
    "no-split": check_no_split,
}
OTHER_MODULES = {"misere-quotient": "check_misere", "chain": "check_chain", "chain-end": "check_chain"}


def hand_on(data: Any, name: str) -> str:
    # The import is here so that this file alone is enough for every other certificate.
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        raise FileNotFoundError(0, f"this kind of certificate needs {name}.py beside this program") from error
    return str(module.check(data))


def read_pattern(stated: Any) -> Pattern:
    keys = (("period", 1), ("saltus", 0), ("preperiod", 0))
    return Pattern(*(number(field(stated, key), f"`{key}`", least) for key, least in keys))


def check(text: bytes) -> str:
    """Says what a true certificate proves. Any other raises a VerdictError."""
    try:
        data = json.loads(text, object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"it is not JSON: {error}") from error
    number(field(data, "format"), "`format`", 1, 1)
    field(data, "version", str)
    theorem = field(data, "theorem", str)
    twisted = data.get("twisted")
    if twisted is not None:
        fits = (theorem, field(twisted, "theorem"), field(twisted, "code")) == (
            "automaton",
            "chain-end",
            field(data, "code"),
        )
        form(fits, "`twisted` needs an automaton, and must be of the same code by the chain-end theorem")
    if theorem in OTHER_MODULES:
        return hand_on(data, OTHER_MODULES[theorem])
    code = Code(field(data, "code", str))
    last_heap = number(field(data, "last_heap"), "`last_heap`", 0, 2**128 - 1)
    stated, evidence, pattern = field(data, "claim"), field(data, "evidence"), None
    form(field(stated, "kind") in ("pattern", "automatic"), "the claim is of no known kind")
    if stated["kind"] == "pattern":
        pattern = read_pattern(stated)

    form(data.get("formula") is None or theorem == "automaton", "a formula needs an automaton")
    if theorem == "automaton":
        automaton = Automaton(field(evidence, "automaton"))
        bound = check_automaton(code, pattern, automaton)
        if data.get("formula") is not None:
            check_formula(Formula(data["formula"]), automaton)
    elif theorem in PATTERN_THEOREMS and pattern:
        start = [number(value, "a value") for value in field(evidence, "values", list)]
        form(len(start) == pattern.e + pattern.p, "`values` must have e + p numbers")
        claim(start[0] == 0, "heap 0 has the value 0")
        claim(pattern.s <= 2 * pattern.p, "no value exceeds twice its heap")
        bound = PATTERN_THEOREMS[theorem](code, pattern, start)
    else:
        raise MalformedError("`theorem` names no theorem for a claim of this kind")
    claim(last_heap == bound, f"`last_heap` should be {bound}")
    what = f"has the pattern {pattern.p}/{pattern.s}/{pattern.e}" if pattern else "is automatic"
    if data.get("formula") is not None:
        what += " with the given formula"
    if twisted is not None:
        check(json.dumps(twisted).encode())
        what += " with the given twisted form"
    return f"{data['code']} {what}, by the {theorem} theorem with last heap {bound}"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a certificate, as `saltus prove` writes it")
    path = parser.parse_args(arguments).file
    try:
        print(f"true: {check(path.read_bytes())}.")
    except OSError as error:
        print(f"cannot read {path}: {error.strerror}.", file=sys.stderr)
        return MalformedError.status
    except MemoryError:
        print("too large: the memory ran out.", file=sys.stderr)
        return TooLargeError.status
    except VerdictError as error:
        print(f"{error.word}: {error}.", file=sys.stdout if error.status == 3 else sys.stderr)
        return error.status
    return 0


if __name__ == "__main__":
    # Otherwise the other modules would load this file again, and raise errors of classes that `main` does not catch.
    sys.modules["check_certificate"] = sys.modules[__name__]
    sys.exit(main())
