from typing import final

from saltus._arguments import Settings

__all__ = [
    "MAX_HEAP",
    "VERSION",
    "Undecided",
    "Values",
    "census",
    "classify",
    "doubt",
    "prove",
    "solve",
    "values",
]

VERSION: str
MAX_HEAP: int

class Undecided(RuntimeError): ...

@final
class Values:
    def piece(self, /, start: int, count: int) -> bytes: ...

def values(code: str, start: int, last: int, seconds: int | None, settings: Settings) -> Values: ...
def census(codes: list[str] | None, digits: int, octal: bool, automatic: bool, settings: Settings) -> list[str]: ...
def classify(code: str, settings: Settings) -> str: ...
def prove(code: str, pattern: tuple[int, int, int] | None, settings: Settings) -> str: ...
def solve(code: str, heaps: list[int], limit: int, seconds: int | None, settings: Settings) -> str: ...
def doubt(code: str) -> str | None: ...
