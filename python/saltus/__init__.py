"""Sprague-Grundy values, periods and proofs for take-and-break games.

>>> import saltus
>>> saltus.values("0.77", heaps=7).tolist()
[0, 1, 2, 3, 1, 4, 3, 2]

A game is text: a code such as "0.77", a set such as "S(2,5,7)", or a name such as "kayles". A bad one raises
ValueError. Every function releases the GIL and obeys Ctrl-C. `threads` is by default one for each core, and `memory`,
in bytes, half of what there is. Only `census` and `stats` write their `checkpoint`; the others start from the values
in it. `progress` is called with a Progress about ten times a second, and an exception in it stops the call.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from saltus import _native
from saltus._arguments import Backend, Count, File, OnProgress, count, optional, settings, text, window
from saltus._native import MAX_HEAP, Undecided
from saltus._results import Check, Classification, Match, Move, Near, Progress, Proof, Refutation, Row, Solution, Stats

__all__ = [
    "Check",
    "Classification",
    "Match",
    "Move",
    "Near",
    "Progress",
    "Proof",
    "Refutation",
    "Row",
    "Solution",
    "Stats",
    "Undecided",
    "census",
    "check",
    "classify",
    "find",
    "prove",
    "solve",
    "stats",
    "values",
]
__version__ = _native.VERSION

# Values are copied so many at a time, and Ctrl-C is seen in between.
_PIECE = 1 << 20
_MAX_MOVES = 1_000_000
_MAX_COMPUTED = 2**31 - 1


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
    progress: OnProgress | None = None,
) -> NDArray[np.int64]:
    """The array of G(start) to G(heaps).

    Later values are read off a proof once there is one, unless `prove` is false. Past heap 2**31 - 1 that is the only
    way, and if no proof is found in `seconds`, by default 10, this raises Undecided.
    """
    last = count("heaps", heaps, most=MAX_HEAP)
    first = count("start", start, most=last)
    shared = settings(threads, memory, checkpoint, progress, backend=backend)
    found = _native.values(text(code), (first, last), bool(prove), optional("seconds", seconds), shared)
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
    progress: OnProgress | None = None,
) -> list[Row]:
    """A row for each game, in digit order, ready for pandas.DataFrame.

    `codes` may hold families such as "0.1x". Without it, this takes every non-zero code of up to `digits` digits, by
    default 3. With `octal`, those digits and each x go from 0 to 7. `automatic` also looks for automata.
    """
    if codes is not None and digits is not None:
        raise ValueError("give codes or digits, not both")
    if codes is not None:
        codes = list(map(text, [codes] if isinstance(codes, str) or not isinstance(codes, Iterable) else codes))
    digits = 3 if digits is None else count("digits", digits)
    shared = settings(threads, memory, checkpoint, progress, backend=backend, saves=True)
    lines = _native.census(codes, digits, bool(octal), bool(automatic), window(heaps, max_period, prove, budget), shared)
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
    progress: OnProgress | None = None,
) -> Classification:
    """Whether the game is periodic, arithmetic-periodic, automatic or unsettled, judged from heaps 0 to `heaps`."""
    shared = settings(threads, memory, checkpoint, progress, backend=backend)
    line = _native.classify(text(code), window(heaps, max_period, prove, budget), shared)
    return cast(Classification, json.loads(line))


def prove(
    code: str,
    period: Count | None = None,
    saltus: Count = 0,
    preperiod: Count = 0,
    *,
    heaps: Count = 16384,
    certificate: bool | None = None,
    budget: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> Proof:
    """Decides whether G(n + period) = G(n) + saltus for every n >= preperiod.

    With no period, it looks in heaps 0 to `heaps` for a pattern or an automaton, and decides that. Past 2**31 - 1
    heaps, or past 2**24 if `certificate` is false, a sparse game goes on in a sliding window, whose proof has no
    certificate.
    """
    if period is None and (saltus or preperiod):
        raise ValueError("a saltus or a preperiod needs a period")
    pattern = None
    if period is not None:
        pattern = count("period", period, least=1), count("saltus", saltus), count("preperiod", preperiod)
    searched = window(heaps, None, True, budget)
    is_wanted = searched.heaps <= _MAX_COMPUTED if certificate is None else bool(certificate)
    line = _native.prove(text(code), pattern, is_wanted, searched, settings(threads, memory, checkpoint, progress))
    return cast(Proof, json.loads(line))


def solve(
    code: str,
    heaps: Count | Iterable[Count],
    *,
    limit: Count = 1000,
    seconds: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> Solution:
    """Who wins the position with these heaps, and up to `limit` winning moves.

    It raises Undecided if the largest heap's value is not found in `seconds`: by default 10, or up to 300 while that
    heap is within reach.
    """
    sizes = [count("a heap", heap, most=MAX_HEAP) for heap in (heaps if isinstance(heaps, Iterable) else [heaps])]
    shared = settings(threads, memory, checkpoint, progress)
    line = _native.solve(text(code), sizes, count("limit", limit, 1, _MAX_MOVES), optional("seconds", seconds), shared)
    solution = json.loads(line)
    solution.setdefault("truncated", False)
    return cast(Solution, solution)


def stats(
    code: str,
    heaps: Count = 1600,
    *,
    mask: str | None = None,
    depth: bool = True,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> Stats:
    """Flammenkamp's columns: the rare heaps under `mask` or the best one, the largest value, the depth and the period.

    A sparse game goes up to heap 2**44, in a sliding window. The depth takes a second pass, unless `depth` is false.
    """
    shared = settings(threads, memory, checkpoint, progress, saves=True)
    return cast(Stats, json.loads(_native.stats(text(code), count("heaps", heaps), mask, bool(depth), shared)))


def check(
    certificate: Mapping[str, Any],
    *,
    budget: Count | None = None,
    threads: Count | None = None,
    progress: OnProgress | None = None,
) -> Check:
    """Checks a certificate, as `prove` gives it or json.load reads it. A malformed one raises ValueError."""
    shared = settings(threads, None, None, progress)
    verdict, sentence = _native.check(json.dumps(certificate), optional("budget", budget), shared)
    return cast(Check, {"verdict": verdict, "text": f"{verdict}: {sentence}."})


def find(
    values: Iterable[Count],
    *,
    digits: Count = 4,
    octal: bool = False,
    threads: Count | None = None,
    memory: Count | None = None,
    progress: OnProgress | None = None,
) -> list[Match]:
    """The games of up to `digits` digits whose values begin so, after any number of zeros, simplest first."""
    wanted = [count("a value", value) for value in values]
    rows = _native.find(wanted, count("digits", digits), bool(octal), settings(threads, memory, None, progress))
    return [Match(code=code, id=id_, shift=shift, name=name) for code, id_, shift, name in rows]
