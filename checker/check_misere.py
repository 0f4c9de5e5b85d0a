"""Checks a certificate of misère play, for check_certificate.py, which hands such files on to it.

It follows docs/misere-certificates.md and docs/misere-theorems.md, keeps their letters, and
shares no code with saltus. Elements are numbers, so the identity that the theorems call 1 is 0 here.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations, count
from operator import xor
from typing import Any

from check_certificate import Code, claim, field, form, limit, number

Elements = frozenset[int]
Product = Callable[[int, int], int]


def closure(first: Any, steps: Callable[[Any], Iterable[Any]]) -> set[Any]:
    met, waiting = {first}, [first]
    while waiting:
        new = set(steps(waiting.pop())) - met
        met |= new
        waiting += new
    return met


def most_parts(code: Code | None, M: int) -> int:
    """A bound on the heaps that a move leaves of one up to M."""
    return 2 if code is None else M if code.open else code.h


def options(code: Code | None, labels: Sequence[int], times: Product, largest: int) -> Callable[[int], Elements]:
    """For a heap, the products of the labels of its options that have no heap above the largest.

    The empty product is 0, and no code stands for Grundy's game. Only the labels of smaller heaps are read.
    """
    if code is None:
        return lambda n: frozenset(times(labels[a], labels[n - a]) for a in range(1, (n + 1) // 2))

    @cache
    def R(j: int, r: int) -> Elements:
        if j == 0:
            return frozenset([0] if r == 0 else [])
        if j == 1:
            return frozenset([labels[r]] if 1 <= r <= largest else [])
        # Some heap has no more than an equal share.
        return frozenset(times(labels[a], e) for a in range(1, min(largest, r // j) + 1) for e in R(j - 1, r - a))

    def moves(n: int) -> Iterable[Elements]:
        return (R(j, n - k) for j, taken in enumerate(takings) for k, _ in taken if k + j <= n)

    M = len(labels) - 1
    takings = [code.taken(j, M) for j in range(most_parts(code, M) + 1)]
    return lambda n: frozenset().union(*moves(n))


class Model:
    def __init__(self, evidence: Any, M: int) -> None:
        order = number(field(evidence, "order"), "`order`", 1)

        def elements(listed: Any, name: str) -> list[int]:
            form(isinstance(listed, list), f"{name} must be a list")
            return [number(x, f"an element of {name}", 0, order - 1) for x in listed]

        actions = [elements(action, "an action") for action in field(evidence, "actions", list)]
        form(all(len(action) == order for action in actions), "an action must have `order` elements")
        losing = elements(field(evidence, "losing"), "`losing`")
        form(losing == sorted(set(losing)), "`losing` must rise")
        self.phi = elements(field(evidence, "heaps"), "`heaps`")
        form(len(self.phi) == M + 1 and self.phi[0] == 0, "`heaps` must have M + 1 elements, from 0")
        limit(order, 4096, "elements")
        limit(M, 100_000, "heaps")
        self.M, self.Q, self.P = M, range(order), frozenset(losing)
        self.rows = table(actions, order)

    def times(self, x: int, y: int) -> int:
        return self.rows[x][y]


def table(actions: list[list[int]], order: int) -> dict[int, Sequence[int]]:
    """The row of each element in the commutative monoid that the actions generate."""
    limit(len(actions) ** 2 * order, 2**30, "steps to compare its actions")
    for f, g in combinations(actions, 2):
        claim([f[x] for x in g] == [g[x] for x in f], "two actions do not commute")
    rows: dict[int, Sequence[int]] = {0: range(order)}
    reached = [0]
    for x in reached:
        for f in actions:
            if f[x] not in rows:
                rows[f[x]] = array("H", (f[y] for y in rows[x]))
                reached.append(f[x])
    claim(len(rows) == order, "the actions do not lead to every element")
    return rows


def check_least(model: Model) -> None:
    generators = set(model.phi)
    products = closure(0, lambda y: (model.times(x, y) for x in generators))
    claim(len(products) == len(model.Q), "an element is that of no position")
    outcomes = {bytes(xz in model.P for xz in row) for row in model.rows.values()}
    claim(len(outcomes) == len(model.Q), "the model is not reduced")


def check_right(code: Code | None, model: Model) -> None:
    """The three conditions of the lemma."""
    Q, P, rows = model.Q, model.P, model.rows
    claim(0 not in P, "the empty position is said to be lost")
    E = options(code, model.phi, model.times, model.M)
    into_P = cache(lambda e: frozenset(z for z in Q if rows[e][z] in P))
    stuck: dict[int, list[Elements]] = defaultdict(list, {0: [frozenset(Q) - P]})
    tested: set[tuple[int, Elements]] = set()
    for n, x in enumerate(model.phi):
        if not (reached := E(n)):
            claim(x == 0, f"the dead heap {n} does not have the identity")
            continue
        W: Elements = frozenset().union(*map(into_P, reached))
        if (x, W) not in tested:
            tested.add((x, W))
            claim(W.isdisjoint(into_P(x)), f"a move in heap {n} leads from P to P")
            add_heap(model, stuck, n, frozenset(Q) - into_P(x) - W)


def add_heap(model: Model, stuck: dict[int, list[Elements]], n: int, C_n: Elements) -> None:
    """Brings the list of pairs, kept by their elements, up to date with any number of heaps of n counters."""
    by_x = model.rows[model.phi[n]]
    beside = cache(lambda y: [z for z, zy in enumerate(model.rows[y]) if zy in C_n])
    waiting = [(y, C) for y, sets in stuck.items() for C in sets]
    for y, C in waiting:
        limit(len(waiting), 10**6, "pairs")
        new = frozenset(z for z in beside(y) if by_x[z] in C)
        claim(0 not in new, f"a position with heap {n} is outside P and has no move into P")
        kept = stuck[by_x[y]]
        if not any(new <= other for other in kept):
            kept[:] = [other for other in kept if not other <= new] + [new]
            waiting.append((by_x[y], new))


def check_period(code: Code, model: Model, p: int, n0: int) -> None:
    claim(code.finite or p % code.q == 0, "the number of repeating digits does not divide the period")
    T = code.t if code.finite else code.t + p
    needed = code.h * (n0 + p) + T - 1
    claim(model.M >= needed, f"the period needs a `last_heap` of {needed}")
    for n in range(n0 + p, model.M + 1):
        claim(model.phi[n] == model.phi[n - p], f"the period fails at heap {n}")


def check_tail(code: Code, model: Model, m: int) -> None:
    M, P, phi, times = model.M, model.P, model.phi, model.times
    q = 0 if code.finite else code.q
    B = code.h * m + code.t + q
    claim(M >= B, f"the tail needs a `last_heap` of {B}")
    claim(M > m, "the tail needs a large heap in the model")

    G = [0] * (M + 1)
    values = options(code, G, xor, M)
    for n in range(M + 1):
        reached = values(n)
        G[n] = next(v for v in count() if v not in reached)
    small = set(zip(phi[: m + 1], G, strict=False))
    S = closure((0, 0), lambda pair: ((times(pair[0], x), pair[1] ^ g) for x, g in small))

    def agree(elements: Iterable[int], nim_values: Elements) -> bool:
        """Whether beside any small heaps, one of some positions is lost in both kinds of play or in neither."""
        return all(any(times(e, y) in P for e in elements) == (g in nim_values) for y, g in S)

    for h in range(m + 1, M + 1):
        claim(agree([phi[h]], frozenset([G[h]])), f"the large heap {h} does not play normally")
    small_elements, small_values = options(code, phi, times, m), options(code, G, xor, m)
    for h in range(B - q + 1, min(B, M) + 1):
        claim(agree(small_elements(h), small_values(h)), f"the small options of heap {h} do not play normally")


def check(data: Any) -> str:
    """Says what a true certificate proves. Its `format`, `version` and `theorem` have been read."""
    name, stated = field(data, "code", str), field(data, "claim")
    code = None if name == "grundy" else Code(name)
    form(field(stated, "kind") == "misere", "`theorem` names no theorem for a claim of this kind")
    keys = ("period", "preperiod", "tail")
    p, n0, m = (0 if stated.get(key) is None else number(stated[key], f"`{key}`", 1) for key in keys)
    form(bool(p) == bool(n0), "`period` and `preperiod` must come together")
    model = Model(field(data, "evidence"), number(field(data, "last_heap"), "`last_heap`"))
    if most_parts(code, model.M) > 1 or (code and not code.finite):
        limit(model.M**2 * most_parts(code, model.M), 2**31, "steps to list the options")

    check_least(model)
    check_right(code, model)
    said = f"{name} has a misère quotient of order {len(model.Q)} to heap {model.M}"
    if code is None or code.open:
        claim(not p and not m, "the theorems do not cover the game")
        return said
    if p:
        check_period(code, model, p, n0)
        said += f", which is the whole quotient, with period {p} from heap {n0}"
    if m:
        check_tail(code, model, m)
        said += f", and the heaps above {m} play normally"
    return said
