"""The keys of the results. Some are Python's own words, so those types are made by a call."""

from typing import Any, Literal, NamedTuple, TypedDict

_Verdict = TypedDict(
    "_Verdict",
    {
        "code": str,
        "id": str,
        "name": str,
        "class": Literal["periodic", "arithmetic", "automatic", "chained", "unsettled"],
        "status": Literal["proved", "observed", "open"],
        "period": int | None,
        "saltus": int | None,
        "preperiod": int | None,
        "proof": str | None,
        "heaps": int,
        "max_value": int,
        "max_heap": int,
        "note": str,
        "outcome_period": int | None,
        "outcome_preperiod": int | None,
        "complexity": int | None,
    },
)


class Row(_Verdict):
    """A row of a census, with the columns of its CSV."""

    same_as: str | None
    same_as_id: str | None
    near_period: int | None
    near_saltus: int | None
    near_breaks: float | None
    refuted_period: int | None
    refuted_saltus: int | None
    refuted_preperiod: int | None
    refuted_heap: int | None


class Refutation(TypedDict):
    """A false pattern, and the first heap where it fails."""

    period: int
    saltus: int
    preperiod: int
    heap: int
    actual: int
    predicted: int


class Near(TypedDict):
    """The rule that an unsettled game comes nearest to, and the share of heaps that break it."""

    period: int
    saltus: int
    breaks: float


class Band(TypedDict):
    """The slope of an unsettled game's later values, the range of G(n) - slope * n, and the heaps outside it."""

    first_heap: int
    slope: float
    low: float
    high: float
    outliers: list[int]


class Classification(_Verdict):
    """All that is known of one game."""

    periodic_part: list[int] | None
    refuted: Refutation | None
    formula: list[str] | None
    near: Near | None
    chain: list[int] | None
    band: Band | None
    aperiodic: bool | None


Observation = TypedDict(
    "Observation",
    {
        "class": Literal["periodic", "arithmetic", "unsettled"],
        "status": Literal["observed", "open"],
        "period": int | None,
        "saltus": int | None,
        "preperiod": int | None,
        "heaps": int,
        "max_value": int,
        "max_heap": int,
        "periodic_part": list[int] | None,
    },
)


class Proof(TypedDict):
    """The prover's answer. With json.dump, the certificate makes a file for `saltus check`."""

    verdict: Literal["proved", "refuted", "undecided"]
    period: int | None
    saltus: int | None
    preperiod: int | None
    proof: str | None
    refuted: Refutation | None
    text: str
    certificate: dict[str, Any] | None


Move = TypedDict("Move", {"heap": int, "from": int, "to": list[int]})


class Solution(TypedDict):
    """A position's value, its winner, and the winning moves."""

    value: int
    winner: Literal["first", "second"]
    moves: list[Move]
    truncated: bool


class MisereSolution(TypedDict):
    """A position's winner in misère play, and the winning moves. A player who has no move has won."""

    winner: Literal["first", "second"]
    moves: list[Move]
    truncated: bool


class Growth(TypedDict):
    """A heap at which a misère quotient grew, and its size there."""

    heap: int
    order: int
    p_portion: int


class Misere(TypedDict):
    """A game's misère quotient, and whether it solves the game. An element is a word such as "ab^2"."""

    code: str
    id: str
    status: Literal["tame", "wild", "open"]
    order: int
    p_portion: int
    period: int | None
    preperiod: int | None
    tail: int | None
    last_heap: int
    first_wild: int | None
    limit: Literal["heaps", "order", "copies", "budget", "memory"] | None
    normal: str | None
    generators: list[list[str | int]]
    relations: list[list[str]]
    losing: list[str]
    pretending: list[str]
    genus: list[str]
    growth: list[Growth]
    certificate: dict[str, Any]


class Stats(TypedDict):
    """The columns of `saltus stats`."""

    code: str
    mask: str
    sparse: int
    last_sparse: int | None
    heaps: int
    max_value: int
    max_heap: int
    depth: int | None
    period: int | None
    preperiod: int | None
    saltus: int | None
    status: Literal["proved", "observed", "open"]
    last_exception_value: int | None
    id: str


class Check(TypedDict):
    """Whether a certificate's evidence proves its claim, and the claim or the fault in a sentence."""

    verdict: Literal["true", "false", "undecided"]
    text: str


class Match(TypedDict):
    """A game whose values begin as wanted, from the heap `shift`."""

    code: str
    id: str
    shift: int
    name: str


class Progress(NamedTuple):
    """How far a call has come: the share of its work that is done, and the heap that its sequences have reached."""

    done: float
    heap: int
    sequences: int
    reached: int
