from collections.abc import Callable
from typing import final

from saltus._arguments import Settings, Window

__all__ = [
    "MAX_HEAP",
    "VERSION",
    "Undecided",
    "Values",
    "board_note",
    "census",
    "check",
    "classify",
    "doubt",
    "find",
    "misere",
    "own_solve",
    "own_values",
    "prove",
    "solve",
    "spelling",
    "stats",
    "values",
]

VERSION: str
MAX_HEAP: int

class Undecided(RuntimeError): ...

@final
class Values:
    def piece(self, /, start: int, count: int) -> bytes: ...

def values(code: str, heaps: tuple[int, int], prove: bool, seconds: int | None, settings: Settings) -> Values: ...
def census(
    codes: tuple[list[str], int | None] | None,
    digits: int,
    octal: bool,
    automatic: bool,
    window: Window,
    settings: Settings,
) -> list[str]: ...
def classify(code: str, window: Window, settings: Settings) -> str: ...
def prove(
    code: str, pattern: tuple[int, int, int] | None, needs_certificate: bool, window: Window, settings: Settings
) -> str: ...
def solve(
    code: str, heaps: list[int], flags: tuple[bool, bool], limit: int, seconds: int | None, settings: Settings
) -> str: ...
def misere(code: str, heaps: int | None, budget: int | None, settings: Settings) -> str: ...
def stats(code: str, heaps: int, mask: str | None, depth: bool, settings: Settings) -> str: ...
def check(certificate: str, budget: int | None, settings: Settings) -> tuple[str, str]: ...
def find(
    values: list[int], digits: int, octal: bool, among: list[str], moves: int | None, settings: Settings
) -> list[tuple[str, str, int, str]]: ...
def doubt(code: str) -> str | None: ...
def board_note(name: str) -> str | None: ...
def spelling(text: str) -> str: ...
def own_values(
    options: Callable[[int], list[list[int]]], heaps: int
) -> tuple[list[int], tuple[int, int, int] | None]: ...
def own_solve(options: Callable[[int], list[list[int]]], heaps: list[int], limit: int) -> str: ...
