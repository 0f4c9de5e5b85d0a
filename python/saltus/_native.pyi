from typing import final

from saltus._arguments import Settings, Window

__all__ = [
    "MAX_HEAP",
    "VERSION",
    "Undecided",
    "Values",
    "census",
    "check",
    "classify",
    "doubt",
    "find",
    "prove",
    "solve",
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
    codes: list[str] | None, digits: int, octal: bool, automatic: bool, window: Window, settings: Settings
) -> list[str]: ...
def classify(code: str, window: Window, settings: Settings) -> str: ...
def prove(
    code: str, pattern: tuple[int, int, int] | None, needs_certificate: bool, window: Window, settings: Settings
) -> str: ...
def solve(code: str, heaps: list[int], limit: int, seconds: int | None, settings: Settings) -> str: ...
def stats(code: str, heaps: int, mask: str | None, depth: bool, settings: Settings) -> str: ...
def check(certificate: str, budget: int | None, settings: Settings) -> tuple[str, str]: ...
def find(values: list[int], digits: int, octal: bool, settings: Settings) -> list[tuple[str, str, int, str]]: ...
def doubt(code: str) -> str | None: ...
