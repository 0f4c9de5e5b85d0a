"""Checks on arguments, with errors that name the argument and its limit."""

import operator
import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, SupportsIndex, TypeAlias

from saltus import _native
from saltus._results import Progress

Count: TypeAlias = SupportsIndex | float
Backend: TypeAlias = Literal["auto", "cpu", "gpu", "direct"]
File: TypeAlias = str | os.PathLike[str]
OnProgress: TypeAlias = Callable[[Progress], object]

MAX_THREADS = 1024
MAX_EXACT_FLOAT = 2**53


def count(name: str, value: Count, least: int = 0, most: int = 2**64 - 1) -> int:
    """A whole number, which may be written as a float such as 1e6."""
    if isinstance(value, float):
        if not value.is_integer():
            raise ValueError(f"{name} must be a whole number, not {value}")
        if MAX_EXACT_FLOAT <= value <= most:
            raise ValueError(f"{name} is the float {value}, which may have lost digits; give an int such as 10**18")
        value = int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    whole = operator.index(value)
    if not least <= whole <= most:
        raise ValueError(f"{name} is {whole}, and the limits are {least} and {most}")
    return whole


def optional(name: str, value: Count | None, least: int = 0, most: int = 2**64 - 1) -> int | None:
    """A count, or None."""
    return None if value is None else count(name, value, least, most)


def text(code: object, *, board: bool = False) -> str:
    """A code. As a number it could not be told from others: 0.1, 0.01e1 and 0.001e2 are three games."""
    if not isinstance(code, str):
        raise TypeError(f"a code is text such as '0.77', not {code!r}; give pandas.read_csv dtype={{'code': str}}")
    if doubt := _native.doubt(code):
        warnings.warn(doubt, stacklevel=3)
    if not board and (note := _native.board_note(code)):
        warnings.warn(f"{note}. The sizes here are heaps; solve takes the board's own with board=True.", stacklevel=3)
    return code


def texts(codes: str | Iterable[str]) -> list[str]:
    """One code, or several."""
    return list(map(text, [codes] if isinstance(codes, str) or not isinstance(codes, Iterable) else codes))


@dataclass(frozen=True)
class Settings:
    """What a call may use, as the native module reads it."""

    backend: Backend
    threads: int | None
    memory: int | None
    checkpoint: File | None
    saves: bool
    progress: Callable[[float, int, int, int], object] | None


def settings(
    threads: Count | None,
    memory: Count | None,
    checkpoint: File | None,
    progress: OnProgress | None,
    *,
    backend: Backend = "cpu",
    saves: bool = False,
) -> Settings:
    """Checks those arguments."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {progress!r}")
    if backend in ("auto", "gpu"):
        # Mesa's device-select layer only reorders adapters, and complains on stderr where there is no desktop.
        os.environ.setdefault("NODEVICE_SELECT", "1")
    return Settings(
        backend,
        optional("threads", threads, 1, MAX_THREADS),
        optional("memory", memory),
        checkpoint,
        saves,
        None if progress is None else lambda *fields: progress(Progress(*fields)),
    )


@dataclass(frozen=True)
class Window:
    """The arguments that decide a verdict, as the native module reads them."""

    heaps: int
    max_period: int | None
    prove: bool
    budget: int | None


def window(heaps: Count, max_period: Count | None, prove: bool, budget: Count | None) -> Window:
    """Checks those arguments."""
    return Window(count("heaps", heaps), optional("max_period", max_period), bool(prove), optional("budget", budget))
