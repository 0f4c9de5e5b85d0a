"""Sprague-Grundy values, periods and proofs for take-and-break games.

>>> import saltus
>>> saltus.values("0.77", heaps=7).tolist()
[0, 1, 2, 3, 1, 4, 3, 2]

A game is text: a code such as "0.77", a set such as "S(2,5,7)", or a name such as "kayles". A bad one raises
ValueError. `values`, `classify` and `solve` also take a rule of your own: a function from a heap to its options, each
of which is a heap or a tuple of heaps.

>>> saltus.values(lambda n: [(n - k,) for k in range(1, n // 2 + 1)], heaps=8).tolist()
[0, 0, 1, 0, 2, 1, 3, 0, 4]

For a game given as text, every function releases the GIL and obeys Ctrl-C. `threads` is by default one for each core,
and `memory`, in bytes, half of what there is. Only `census` and `stats` write their `checkpoint`; the others start from
the values in it. `progress` is called with a Progress about ten times a second, and an exception in it stops the call.
"""

import json
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any, Literal, cast, overload

import numpy as np
from numpy.typing import NDArray

from saltus import _native, _own
from saltus._arguments import Backend, Count, File, OnProgress, count, optional, settings, text, texts, window
from saltus._native import MAX_HEAP, Undecided
from saltus._own import Rule
from saltus._results import (
    Check,
    Classification,
    Growth,
    Match,
    Misere,
    MisereSolution,
    Move,
    Near,
    Observation,
    Progress,
    Proof,
    Refutation,
    Row,
    Solution,
    Stats,
)

__all__ = [
    "Check",
    "Classification",
    "Growth",
    "Match",
    "Misere",
    "MisereSolution",
    "Move",
    "Near",
    "Observation",
    "Progress",
    "Proof",
    "Refutation",
    "Row",
    "Rule",
    "Solution",
    "Stats",
    "Undecided",
    "census",
    "check",
    "classify",
    "find",
    "misere",
    "prove",
    "solve",
    "stats",
    "subtraction",
    "values",
]
__version__ = _native.VERSION

# Values are copied so many at a time, and Ctrl-C is seen in between.
_PIECE = 1 << 20
_MAX_MOVES = 1_000_000
_MAX_COMPUTED = 2**31 - 1
_MAX_TAKE = 10**9
_MAX_SET = 10**7
_SHOWN = 200
_RULE_SECONDS = 300


def subtraction(moves: Iterable[Count | range]) -> str:
    """The subtraction game with these moves, as text that every function takes.

    There may be ten million moves, each up to 10**9. A range with the step 1 counts as one.

    >>> subtraction([range(1, 101), 5000])
    'S(1..100,5000)'
    """

    def items(move: Count | range) -> Iterable[str]:
        if not isinstance(move, range):
            return [str(count("a move", move, 1, _MAX_TAKE))]
        return [f"{move[0]}..{move[-1]}"] if move.step == 1 and move else map(str, move)

    listed = list(islice(chain.from_iterable(map(items, [moves] if isinstance(moves, range) else moves)), _MAX_SET + 1))
    if len(listed) > _MAX_SET:
        raise ValueError(f"there are more than the limit of {_MAX_SET} moves")
    return _native.spelling(f"S({','.join(listed)})")


def values(
    code: str | Rule,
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
    if callable(code):
        own, _ = _native.own_values(_own.checked(code, optional("seconds", seconds)), last)
        return np.array(own[first:], dtype=np.int64)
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
    moves: Count | None = None,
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
    default 3. With `octal`, those digits and each x go from 0 to 7. In a family of sets such as "S(x,x,x)", each x
    goes from 1 to `moves`. `automatic` also looks for automata.
    """
    if codes is not None and digits is not None:
        raise ValueError("give codes or digits, not both")
    listed = None if codes is None else (texts(codes), optional("moves", moves, 1, _MAX_TAKE))
    digits = 3 if digits is None else count("digits", digits)
    shared = settings(threads, memory, checkpoint, progress, backend=backend, saves=True)
    lines = _native.census(
        listed, digits, bool(octal), bool(automatic), window(heaps, max_period, prove, budget), shared
    )
    return [cast(Row, json.loads(line)) for line in lines]


@overload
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
) -> Classification: ...
@overload
def classify(code: Rule, heaps: Count = 1600, *, max_period: Count | None = None) -> Observation: ...
def classify(
    code: str | Rule,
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
) -> Classification | Observation:
    """Whether the game is periodic, arithmetic-periodic, automatic or unsettled, judged from heaps 0 to `heaps`.

    The pattern of a rule of your own is only observed.
    """
    if callable(code):
        return _observe(code, count("heaps", heaps), optional("max_period", max_period))
    shared = settings(threads, memory, checkpoint, progress, backend=backend)
    line = _native.classify(text(code), window(heaps, max_period, prove, budget), shared)
    return cast(Classification, json.loads(line))


def _observe(rule: Rule, heaps: int, max_period: int | None) -> Observation:
    own, pattern = _native.own_values(_own.checked(rule), heaps)
    found: Observation = {
        "class": "unsettled",
        "status": "open",
        "period": None,
        "saltus": None,
        "preperiod": None,
        "heaps": heaps,
        "max_value": max(own),
        "max_heap": own.index(max(own)),
        "periodic_part": None,
    }
    if pattern is not None and (max_period is None or pattern[0] <= max_period):
        period, saltus, preperiod = pattern
        found["class"] = "arithmetic" if saltus else "periodic"
        found.update({"status": "observed", "period": period, "saltus": saltus, "preperiod": preperiod})
        found["periodic_part"] = own[preperiod : preperiod + min(period, _SHOWN)]
    return found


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


@overload
def solve(
    code: str | Rule,
    heaps: Count | Iterable[Count],
    *,
    board: bool = False,
    misere: Literal[False] = False,
    limit: Count = 1000,
    seconds: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> Solution: ...
@overload
def solve(
    code: str | Rule,
    heaps: Count | Iterable[Count],
    *,
    board: bool = False,
    misere: bool,
    limit: Count = 1000,
    seconds: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> MisereSolution: ...
def solve(
    code: str | Rule,
    heaps: Count | Iterable[Count],
    *,
    board: bool = False,
    misere: bool = False,
    limit: Count = 1000,
    seconds: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    checkpoint: File | None = None,
    progress: OnProgress | None = None,
) -> Solution | MisereSolution:
    """Who wins the position with these heaps, and up to `limit` winning moves.

    It raises Undecided if the largest heap's value is not found in `seconds`: by default 10, or up to 300 while that
    heap is within reach. With `board`, the sizes are those on a named game's own board, as in "treblecross".
    With `misere`, the last player to move loses, and the answer has no value.
    """
    sizes = [count("a heap", heap, most=MAX_HEAP) for heap in (heaps if isinstance(heaps, Iterable) else [heaps])]
    most = count("limit", limit, 1, _MAX_MOVES)
    allowed = optional("seconds", seconds)
    if callable(code):
        if misere:
            raise ValueError("misère play needs a game that is given as text, and not a rule of your own")
        line = _native.own_solve(_own.checked(code, _RULE_SECONDS if allowed is None else allowed), sizes, most)
    else:
        shared = settings(threads, memory, checkpoint, progress)
        line = _native.solve(text(code, board=board), sizes, (bool(board), bool(misere)), most, allowed, shared)
    solution = json.loads(line)
    solution.setdefault("truncated", False)
    return cast(Solution, solution)


def misere(
    code: str,
    heaps: Count | None = None,
    *,
    budget: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    progress: OnProgress | None = None,
) -> Misere:
    """The game's quotient in misère play, where the last player to move loses, with its period or its normal tail.

    With `heaps`, it is the partial quotient to that heap. A game that reaches a limit first has the status "open".
    """
    shared = settings(threads, memory, None, progress)
    line = _native.misere(text(code), optional("heaps", heaps), optional("budget", budget), shared)
    found, certificate = json.loads(line)
    return cast(Misere, {**found, "certificate": certificate})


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
    among: str | Iterable[str] = (),
    moves: Count | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    progress: OnProgress | None = None,
) -> list[Match]:
    """The games of up to `digits` digits whose values begin so, after any number of zeros, simplest first.

    With `among`, it searches only those games and families, in which `moves` is as in `census`.
    """
    wanted = [count("a value", value) for value in values]
    largest = optional("moves", moves, 1, _MAX_TAKE)
    shared = settings(threads, memory, None, progress)
    rows = _native.find(wanted, count("digits", digits), bool(octal), texts(among), largest, shared)
    return [Match(code=code, id=id_, shift=shift, name=name) for code, id_, shift, name in rows]
