"""Sprague-Grundy values, periods and proofs for take-and-break games.

>>> import saltus
>>> saltus.values("0.77", heaps=7).tolist()
[0, 1, 2, 3, 1, 4, 3, 2]

A game is text: a code such as "0.77", a set such as "S(2,5,7)", or a name such as "kayles". A bad one raises
ValueError. Every function releases the GIL and obeys Ctrl-C. `threads` is by default one for each core, and `memory`,
in bytes, half of what there is. Only `census` writes its `checkpoint`; the others start from the values in it.
"""

import json
from collections.abc import Iterable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from saltus import _native
from saltus._arguments import Backend, Count, File, count, optional, settings, text
from saltus._native import MAX_HEAP, Undecided
from saltus._results import Classification, Move, Near, Proof, Refutation, Row, Solution

__all__ = [
    "Classification",
    "Move",
    "Near",
    "Proof",
    "Refutation",
    "Row",
    "Solution",
    "Undecided",
    "census",
    "classify",
    "prove",
    "solve",
    "values",
]
__version__ = _native.VERSION

# Values are copied so many at a time, and Ctrl-C is seen in between.
_PIECE = 1 << 20
_MAX_MOVES = 1_000_000


def values(
    code: str,
    heaps: Count = 1600,
    *,
    start: Count = 0,
    prove: bool = True,
    seconds: Count | None = None,
    backend: Backend = "auto",
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
) -> NDArray[np.int64]:
    """The array of G(start) to G(heaps).

    Later values are read off a proof once there is one, unless `prove` is false. Past heap 2**31 - 1 that is the only
    way, and if no proof is found in `seconds`, by default 10, this raises Undecided.
    """
    last = count("heaps", heaps, most=MAX_HEAP)
    first = count("start", start, most=last)
    shared = settings(prove=prove, backend=backend, threads=threads, memory=memory, checkpoint=checkpoint)
    found = _native.values(text(code), first, last, optional("seconds", seconds), shared)
    array = np.empty(last - first + 1, dtype=np.int64)
    for at in range(0, len(array), _PIECE):
        piece = array[at : at + _PIECE]
        piece[:] = np.frombuffer(found.piece(first + at, len(piece)), dtype=np.int64).reshape(piece.shape)
    return array


def census(
    codes: str | Iterable[str] | None = None,
    heaps: Count = 1600,
    *,
    digits: Count | None = None,
    octal: bool = False,
    max_period: Count | None = None,
    prove: bool = True,
    budget: Count | None = None,
    automatic: bool = False,
    backend: Backend = "auto",
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
) -> list[Row]:
    """A row for each game, in digit order, ready for pandas.DataFrame.

    `codes` may hold families such as "0.1x". Without it, this takes every non-zero code of up to `digits` digits, by
    default 3. With `octal`, those digits and each x go from 0 to 7. `automatic` also looks for automata.
    """
    if codes is not None and digits is not None:
        raise ValueError("give codes or digits, not both")
    if codes is not None:
        codes = list(map(text, [codes] if isinstance(codes, str) or not isinstance(codes, Iterable) else codes))
    shared = settings(
        heaps=heaps,
        max_period=max_period,
        prove=prove,
        budget=budget,
        backend=backend,
        threads=threads,
        memory=memory,
        checkpoint=checkpoint,
    )
    lines = _native.census(
        codes, 3 if digits is None else count("digits", digits), bool(octal), bool(automatic), shared
    )
    return [cast(Row, json.loads(line)) for line in lines]


def classify(
    code: str,
    heaps: Count = 1600,
    *,
    max_period: Count | None = None,
    prove: bool = True,
    budget: Count | None = None,
    backend: Backend = "auto",
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
) -> Classification:
    """Whether the game is periodic, arithmetic-periodic, automatic or unsettled, judged from heaps 0 to `heaps`."""
    shared = settings(
        heaps=heaps,
        max_period=max_period,
        prove=prove,
        budget=budget,
        backend=backend,
        threads=threads,
        memory=memory,
        checkpoint=checkpoint,
    )
    return cast(Classification, json.loads(_native.classify(text(code), shared)))


def prove(
    code: str,
    period: Count | None = None,
    saltus: Count = 0,
    preperiod: Count = 0,
    *,
    heaps: Count = 16384,
    budget: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
) -> Proof:
    """Decides whether G(n + period) = G(n) + saltus for every n >= preperiod.

    With no period, it looks in heaps 0 to `heaps` for a pattern or an automaton, and decides that.
    """
    if period is None and (saltus or preperiod):
        raise ValueError("a saltus or a preperiod needs a period")
    if period is not None and checkpoint is not None:
        raise ValueError("a pattern that you give is decided from heap 0, with no checkpoint")
    pattern = None
    if period is not None:
        pattern = count("period", period, least=1), count("saltus", saltus), count("preperiod", preperiod)
    shared = settings(heaps=heaps, budget=budget, threads=threads, memory=memory, checkpoint=checkpoint)
    return cast(Proof, json.loads(_native.prove(text(code), pattern, shared)))


def solve(
    code: str,
    heaps: Count | Iterable[Count],
    *,
    limit: Count = 1000,
    seconds: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
) -> Solution:
    """Who wins the position with these heaps, and up to `limit` winning moves.

    It raises Undecided if the largest heap's value is not found in `seconds`: by default 10, or up to 300 while that
    heap is within reach.
    """
    sizes = [count("a heap", heap, most=MAX_HEAP) for heap in (heaps if isinstance(heaps, Iterable) else [heaps])]
    shared = settings(threads=threads, memory=memory, checkpoint=checkpoint)
    line = _native.solve(text(code), sizes, count("limit", limit, 1, _MAX_MOVES), optional("seconds", seconds), shared)
    solution = json.loads(line)
    solution.setdefault("truncated", False)
    return cast(Solution, solution)
