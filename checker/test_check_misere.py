"""Gives true, false and malformed certificates of misère play to the second checker."""

import json
import shutil
import subprocess
import sys
from functools import cache, reduce
from itertools import combinations_with_replacement
from pathlib import Path

import check_certificate
import check_misere
import pytest

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "results/misere"
TRUE, MALFORMED, FALSE, TOO_LARGE = 0, 2, 3, 4

ONE = {"order": 1, "actions": [], "losing": []}
TWO = {"order": 2, "actions": [[1, 0]], "losing": [1]}
# The elements are 1, a, b, ab, b² and ab², where a² = 1 and b³ = b.
NIM = {"order": 6, "actions": [[1, 0, 3, 2, 5, 4], [2, 3, 4, 5, 2, 3]], "losing": [1, 4]}


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def certificate(code, monoid, heaps, **claim):
    rest = {"theorem": "misere-quotient", "last_heap": len(heaps) - 1, "evidence": {**monoid, "heaps": heaps}}
    return {"format": 1, "version": "", "code": code, "claim": {"kind": "misere", **claim}, **rest}


def cut(name, last_heap, **claim):
    """A sample with fewer heaps and another claim."""
    data = sample(name)
    return certificate(data["code"], data["evidence"], data["evidence"]["heaps"][: last_heap + 1], **claim)


@pytest.fixture
def status(tmp_path):
    def of(data):
        path = tmp_path / "certificate.json"
        path.write_text(json.dumps(data))
        return check_certificate.main([str(path)])

    return of


@pytest.mark.parametrize("name", sorted(path.stem for path in SAMPLES.glob("*.json")))
def test_the_samples_are_true(status, name):
    assert status(sample(name)) == TRUE


def test_the_bounds_of_the_theorems_are_enough_and_a_claim_need_not_be_the_least(status):
    assert status(cut("0.77", 52, tail=25)) == TRUE
    assert status(cut("0.77", 54, tail=26, period=None, preperiod=None)) == TRUE
    assert status(certificate("0.3", TWO, [0, 1, 0, 1, 0, 1, 0], period=4, preperiod=2)) == TRUE
    assert status(certificate("4.0", TWO, [0, 0, 1, 0, 1, 0], period=2, preperiod=1)) == TRUE
    assert status(certificate("0.0", ONE, [0, 0], period=1, preperiod=1)) == TRUE


def test_a_move_may_leave_any_number_of_heaps(status):
    # Heap 3 can become 1 + 1 + 1, or 1 + 2, so it is a Nim heap of 2 only if a move may leave three heaps.
    assert status(certificate("{2+}.0", NIM, [0, 0, 1, 2])) == TRUE
    assert status(certificate("4.0", NIM, [0, 0, 1, 2])) == FALSE
    assert status(certificate("g.0", TWO, [0, 0, 0, 0, 1])) == TRUE


@pytest.mark.parametrize("name", ["0.123", "0.75", "0.9", "g0_r75", "grundy-to-heap-18"])
def test_any_change_to_one_element_is_false(status, name):
    data = sample(name)
    evidence = data["evidence"]
    for elements in (evidence["heaps"], *evidence["actions"]):
        for place, x in list(enumerate(elements))[1:]:
            elements[place] = (x + 1) % evidence["order"]
            assert status(data) == FALSE, (elements, place)
            elements[place] = x
    losing = set(evidence["losing"])
    for x in range(evidence["order"]):
        evidence["losing"] = sorted(losing ^ {x})
        assert status(data) == FALSE, x


# In the first, two heaps of 2 are said to be won, though each heap alone is right.
# In the second, a heap with a move has the same element and winning set as the dead heap 0.
STUCK = [
    certificate("0.33", {"order": 3, "actions": [[1, 0, 2], [2, 2, 2]], "losing": [1]}, [0, 1, 2]),
    certificate("0.3", ONE, [0, 0]),
]
ONE_FAULT = [
    ("do not commute", certificate("0.3", {**TWO, "actions": [[1, 0], [0, 0]]}, [0, 1])),
    ("that of no position", certificate("0.3", NIM, [0, 1])),
    ("not reduced", certificate("0.3", {"order": 4, "actions": [[1, 2, 3, 0]], "losing": [1, 3]}, [0, 1])),
    ("the dead heap 1", certificate("0.0", TWO, [0, 1])),
    ("the empty position", certificate("0.3", {**ONE, "losing": [0]}, [0])),
    ("from P to P", certificate("0.33", TWO, [0, 1, 0])),
    *(("no move into P", data) for data in STUCK),
    ("do not cover", cut("grundy-to-heap-18", 18, period=3, preperiod=20)),
    ("do not cover", cut("grundy-to-heap-18", 18, tail=8)),
    ("do not cover", certificate("{9+}.0", ONE, [0] * 9, period=1, preperiod=1)),
    ("does not divide", certificate("0.[02]", ONE, [0, 0, 0], period=1, preperiod=1)),
    ("the period needs", certificate("0.203", NIM, [0, 0, 1, 2, 1, 0, 1], period=4, preperiod=1)),
    ("the period needs", certificate("0.[2]", ONE, [0, 0], period=1, preperiod=1)),
    ("the period needs", cut("0.77", 166, period=12, preperiod=71)),
    ("the period fails at heap 82", cut("0.77", 167, period=12, preperiod=70)),
    ("the period fails at heap 2", certificate("0.3", TWO, [0, 1, 0], period=1, preperiod=1)),
    ("the tail needs a `last_heap`", certificate("0.3[1]", NIM, [0, 1, 2], tail=1)),
    ("the tail needs a `last_heap`", cut("0.77", 51, tail=25)),
    ("needs a large heap", certificate("0.0", ONE, [0, 0], tail=1)),
    ("the large heap 25", cut("0.77", 52, tail=24)),
    ("the large heap 3", certificate("0.33", NIM, [0, 1, 2, 0], tail=1)),
    ("the small options of heap 7", certificate("c.[1]", sample("0.9")["evidence"], [0, 1, 1, 2, 2, 3, 3, 4], tail=2)),
]


@pytest.mark.parametrize(("fault", "data"), ONE_FAULT)
def test_each_condition_has_a_case_that_no_other_catches(status, monkeypatch, fault, data):
    assert status(data) == FALSE
    faults = []
    monkeypatch.setattr(check_misere, "claim", lambda holds, said: holds or faults.append(said))
    check_misere.check(data)
    assert faults and all(fault in said for said in faults), faults


def test_actions_that_miss_an_element_give_no_table(status, capsys):
    assert status(certificate("0.3", {**TWO, "actions": []}, [0, 1])) == FALSE
    assert "do not lead to every element" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("owner", "key", "values"),
    [
        (None, "format", [2, "1"]),
        (None, "code", ["0.750", "Grundy", 75]),
        (None, "theorem", ["exact-period", None]),
        (None, "last_heap", [20, 22, 21.0, 2**64]),
        (None, "claim", [None, [], {"kind": "misere", "period": 2}, {"kind": "misere", "preperiod": 8}]),
        (None, "evidence", [None, {}]),
        ("claim", "kind", ["pattern", None]),
        ("claim", "period", [0, None, "2"]),
        ("claim", "preperiod", [0, -1]),
        ("claim", "tail", [0, True, 2**64]),
        ("evidence", "order", [0, 7, 9, 2**63]),
        ("evidence", "actions", [None, [1], [[0]], [[8] * 8]]),
        ("evidence", "losing", [None, [6, 1], [1, 1, 6], [1, 8]]),
        ("evidence", "heaps", [[], [1] * 22, [0] * 21 + [8]]),
    ],
)
def test_a_broken_rule_of_the_format_is_malformed(status, owner, key, values):
    for value in values:
        data = sample("0.75")
        (data[owner] if owner else data)[key] = value
        assert status(data) == MALFORMED, value


def test_too_many_elements_or_heaps_are_declined(status):
    assert status(certificate("0.3", {**ONE, "order": 4097}, [0])) == TOO_LARGE
    assert status(certificate("0.0", ONE, [0] * 100_002)) == TOO_LARGE


@pytest.mark.parametrize("name", ["0.123", "0.75", "0.9", "0.f6", "g0_1r37"])
def test_a_true_model_names_the_winners_that_the_game_tree_has(name):
    data = sample(name)
    code, model = check_certificate.Code(data["code"]), check_misere.Model(data["evidence"], data["last_heap"])

    @cache
    def options(n):
        shares = ((j, n - k) for j in range(4) for k, _ in code.taken(j, n))
        return [Y for j, r in shares for Y in combinations_with_replacement(range(1, n), j) if sum(Y) == r]

    @cache
    def lost(X):
        after = [tuple(sorted(X[:i] + X[i + 1 :] + Y)) for i, n in enumerate(X) for Y in options(n)]
        return bool(after) and not any(map(lost, after))

    for X in combinations_with_replacement(range(8), 3):
        assert lost(X) == (reduce(model.times, (model.phi[n] for n in X)) in model.P), X


def test_the_program_needs_the_second_file_only_for_misere_play(tmp_path):
    def run(data):
        (tmp_path / "given.json").write_text(json.dumps(data))
        command = [sys.executable, "-E", "check_certificate.py", "given.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    shutil.copy(HERE / "check_certificate.py", tmp_path)
    claim = {"kind": "pattern", "period": 2, "saltus": 0, "preperiod": 0}
    normal = {"code": "0.3", "claim": claim, "theorem": "exact-period", "last_heap": 3, "evidence": {"values": [0, 1]}}
    assert run(sample("nim") | normal).returncode == TRUE
    alone = run(sample("nim"))
    assert alone.returncode == MALFORMED and "check_misere.py" in alone.stderr

    shutil.copy(HERE / "check_misere.py", tmp_path)
    assert [run(data).returncode for data in (sample("nim"), STUCK[0])] == [TRUE, FALSE]
