"""A game whose rule is a Python function."""

import operator
import time
from collections.abc import Callable, Iterable
from itertools import islice
from typing import SupportsIndex, TypeAlias

from saltus._native import Undecided

Rule: TypeAlias = Callable[[int], Iterable[SupportsIndex | Iterable[SupportsIndex]]]

# A generator that never ends must not fill the memory.
MAX_OPTIONS = 10_000_000
MAX_PARTS = 1_000_000


def checked(rule: Rule, seconds: int | None = None) -> Callable[[int], list[list[int]]]:
    """`rule` as the native module calls it. It raises Undecided once `seconds` have passed."""
    began = time.monotonic()

    def options(heap: int) -> list[list[int]]:
        if seconds is not None and time.monotonic() - began > seconds:
            raise Undecided(f"in {seconds} seconds the rule reached only heap {heap}; raise seconds")
        try:
            found = [_parts(option) for option in islice(rule(heap), MAX_OPTIONS + 1)]
        except Exception as error:
            raise ValueError(f"the rule failed at heap {heap}: {type(error).__name__}: {error}") from error
        if len(found) > MAX_OPTIONS:
            raise ValueError(f"the rule gives heap {heap} more than the limit of {MAX_OPTIONS} options")
        return found

    return options


def _parts(option: SupportsIndex | Iterable[SupportsIndex]) -> list[int]:
    heaps = islice(option, MAX_PARTS + 1) if isinstance(option, Iterable) else [option]
    parts = [operator.index(part) for part in heaps]
    if len(parts) > MAX_PARTS:
        raise ValueError(f"an option has more than the limit of {MAX_PARTS} heaps")
    if not all(0 <= part < 2**64 for part in parts):
        raise ValueError(f"the option {parts} has a heap that is negative, or is not smaller")
    return parts
