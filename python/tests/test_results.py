"""The functions give the right results, and the same ones as the commands."""

import csv
import doctest
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import saltus

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "debug", "saltus")


def command(*words):
    return subprocess.run([BINARY, *words], capture_output=True, text=True, check=True).stdout


def kayles(heaps):
    g = []
    for n in range(heaps + 1):
        options = {g[a] ^ g[n - take - a] for take in (1, 2) for a in range(n - take + 1)}
        g.append(min(set(range(len(options) + 1)) - options))
    return g


def test_the_examples_are_true():
    for result in doctest.testmod(saltus), doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False):
        assert result.attempted > 0
        assert result.failed == 0


def test_the_version_is_that_of_the_commands():
    assert command("--version").split() == ["saltus", saltus.__version__]


@pytest.mark.parametrize("options", [{}, {"prove": False}, {"backend": "direct"}, {"threads": 1}])
def test_values_follow_the_rules(options):
    found = saltus.values("0.77", heaps=400, **options)
    assert (found.dtype, found.tolist()) == (np.int64, kayles(400))
    assert found.flags.writeable


def test_values_reach_any_heap_of_a_proved_game():
    assert saltus.values("0.77", 0).tolist() == [0]
    assert np.array_equal(saltus.values("nim", 2.5e6, start=np.int32(7)), np.arange(7, 2_500_001))
    assert saltus.values("nim", 10**18, start=10**18 - 1).tolist() == [10**18 - 1, 10**18]


def test_a_census_has_the_cells_of_the_csv():
    codes = ["0.xx", "0.1e9", "0.01e1", "4.0", "kayles", "S(1,100)"]
    rows = saltus.census(codes, heaps=300)
    expected = list(csv.DictReader(command("census", *codes, "--heaps=300", "--out=-").splitlines()))

    def cell(value):
        return "" if value is None else f"{value:.6f}" if isinstance(value, float) else str(value)

    assert [{key: cell(value) for key, value in row.items()} for row in rows] == expected
    assert list(rows[0]) == list(expected[0])
    assert set(rows[0]) == set(saltus.Row.__annotations__)


def test_a_data_frame_keeps_codes_as_text():
    frame = pd.DataFrame(saltus.census(["0.1e9", "0.01e1", "0.1", "4.0"], heaps=100))
    assert frame["code"].tolist() == ["0.01e1", "0.1", "0.1e9", "4.0"]
    assert [row["code"] for row in saltus.census(frame["code"], heaps=10)] == frame["code"].tolist()
    assert saltus.census(frame["code"][:0]) == []


def test_a_census_takes_its_options():
    assert len(saltus.census(digits=2, octal=True, heaps=10)) == 63
    assert len(saltus.census("0.1x", octal=True, heaps=10)) == 8
    assert saltus.census("0.77", prove=False)[0]["status"] == "observed"
    assert saltus.census("0.77", max_period=11)[0]["status"] == "open"
    assert saltus.census("0.28", budget=1)[0]["status"] == "observed"


@pytest.mark.parametrize("code", ["kayles", "0.f6", "{2,5,7}"])
def test_classify_is_the_command(code):
    found = saltus.classify(code)
    assert found == json.loads(command("classify", code, "--json"))
    assert set(found) == set(saltus.Classification.__annotations__)


def test_prove_gives_each_verdict():
    found = saltus.prove("0.77")
    assert [found[key] for key in ("verdict", "period", "saltus", "preperiod")] == ["proved", 12, 0, 71]
    assert set(found) == set(saltus.Proof.__annotations__)
    refuted = saltus.prove("0.77", 12, preperiod=70)
    assert (refuted["verdict"], refuted["refuted"]["heap"], refuted["certificate"]) == ("refuted", 82, None)
    assert saltus.prove("0.28", 53, 16, 1, budget=1)["verdict"] == "undecided"
    assert saltus.prove("0.f6", heaps=1600, budget=10**8)["verdict"] == "undecided"


def test_a_certificate_passes_the_check(tmp_path):
    (tmp_path / "proof.json").write_text(json.dumps(saltus.prove("0.3f", 6, 3)["certificate"]))
    assert "6/3/0" in command("check", tmp_path / "proof.json")


def test_solve_lists_the_winning_moves():
    move = {"heap": 2, "from": 10, "to": [3]}
    assert saltus.solve("nim", np.array([4, 7, 10])) == {
        "value": 9,
        "winner": "first",
        "moves": [move],
        "truncated": False,
    }
    assert saltus.solve("kayles", [10**18, 10**18])["winner"] == "second"
    cut = saltus.solve("kayles", 11, limit=2)
    assert (len(cut["moves"]), cut["truncated"]) == (2, True)
