"""`stats`, `check`, `find`, the sliding window and the progress function."""

import csv
import importlib.metadata
import io
import os
import subprocess
import sys
import threading

import pytest
from test_results import command

import saltus


def as_text(row):
    return {column: "" if cell is None else str(cell) for column, cell in row.items()}


def table(*words):
    return list(csv.DictReader(io.StringIO(command(*words))))


def test_stats_and_find_give_the_rows_of_the_commands():
    found = saltus.stats("0.56", heaps=5000, mask="0x1b")
    assert [as_text(found)] == table("stats", "0.56", "--heaps", "5000", "--mask", "0x1b")
    assert saltus.stats("kayles", depth=False)["depth"] is None
    matches = saltus.find([0, 1, 1, 2, 0, 3, 1, 1, 0, 3], digits=3)
    assert list(map(as_text, matches)) == table("find", "0,1,1,2,0,3,1,1,0,3", "--digits", "3")
    assert "dawsons-chess" in [match["name"] for match in matches]


def test_a_certificate_is_true_until_it_is_changed():
    certificate = saltus.prove("0.28")["certificate"]
    assert saltus.check(certificate)["verdict"] == "true"
    assert saltus.check({**certificate, "code": "0.f6"})["text"].startswith("false: ")
    with pytest.raises(ValueError, match="not a certificate"):
        saltus.check({"format": 1})


def test_a_sparse_game_is_proved_in_a_sliding_window():
    proof = saltus.prove("0.354", heaps=2**44)
    assert (proof["proof"], proof["period"], proof["certificate"]) == ("sparse-period", 1180, None)
    with pytest.raises(ValueError, match="certificate"):
        saltus.prove("0.354", heaps=2**44, certificate=True)


def test_progress_comes_on_the_calling_thread_and_its_exception_ends_the_call():
    threads = set()

    def stop(progress):
        threads.add(threading.get_ident())
        if progress.reached > 0:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        saltus.values("0.6", 1e7, progress=stop)
    assert threads == {threading.get_ident()}
    with pytest.raises(TypeError, match="progress"):
        saltus.values("0.6", progress=3)


def test_opening_an_adapter_prints_nothing():
    bare = {name: value for name, value in os.environ.items() if name not in ("NODEVICE_SELECT", "XDG_RUNTIME_DIR")}
    script = "import saltus, contextlib\nwith contextlib.suppress(ValueError): saltus.values('0.7f', 9, backend='gpu')"
    ran = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True, check=True)
    assert ran.stdout + ran.stderr == ""


def test_the_wheel_has_its_licences():
    assert {"LICENSE-APACHE", "LICENSE-MIT"} <= {file.name for file in importlib.metadata.files("saltus")}
