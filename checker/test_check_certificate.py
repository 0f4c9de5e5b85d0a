"""Gives the same certificates to both checkers. It needs a build of saltus: SALTUS, or target/debug/saltus."""

import json
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import check_certificate
import pytest

SALTUS = os.environ.get("SALTUS", Path(__file__).parent.parent / "target/debug/saltus")
TRUE, MALFORMED, FALSE = 0, 2, 3
MISSING = object()

THEOREMS = {
    "exact-period": [
        "0.0",
        "4.0",
        "0.77",
        "0.137",
        "0.a",
        "0.f",
        "0.[1]",
        "0.[15]",
        "S(2,5,100)",
        "S(3..70)",
        "k.0",
        "0.{0+}",
        "0.{0,1,4+}",
    ],
    "carry-types": [
        "0.28",
        "0.3f",
        "0.[003]",
        "0.[3]",
        "4.[3]",
        "0.[7]",
        "0.[32]",
        "0.3f3",
        "{2,5}.0",
        "{2,7}.0",
        "0.g",
        "0.[g]",
    ],
    "no-split": ["0.33030330[3]", "0.330[3]"],
    "automaton": ["0.83c", "0.2048", "0.205200c", "0.123456789"],
}


def saltus(*arguments):
    return subprocess.run([SALTUS, *map(str, arguments)], capture_output=True, text=True, check=False)


@cache
def written(code):
    with TemporaryDirectory() as folder:
        path = Path(folder, "certificate.json")
        done = saltus("prove", code, "--heaps", 4096, "--threads", 1, "--certificate", path)
        assert done.returncode == 0, done
        return path.read_text()


def changed(code, place, value):
    """The certificate of a game with one entry replaced, at a place such as `claim.period`."""
    owner = data = json.loads(written(code))
    *keys, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in keys:
        owner = owner[key]
    if value is MISSING:
        del owner[last]
    else:
        owner[last] = value(owner[last]) if callable(value) else value
    return data


def values(code, count):
    lines = saltus("values", code, "--heaps", count, "--threads", 1).stdout.splitlines()
    return [int(line.split()[1]) for line in lines if not line.startswith("#")][:count]


def certificate(code, pattern, theorem, last_heap, **evidence):
    claim = dict(zip(("period", "saltus", "preperiod"), pattern or (), strict=False))
    claim["kind"] = "pattern" if pattern else "automatic"
    rest = {"theorem": theorem, "last_heap": last_heap, "evidence": evidence}
    return {"format": 1, "version": "", "code": code, "claim": claim, **rest}


@pytest.fixture
def judge(tmp_path, capsys):
    """Sees that both checkers give the expected status, and returns what the second one says."""

    def both(data, expected):
        path = tmp_path / "certificate.json"
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        status, said = check_certificate.main([str(path)]), "".join(capsys.readouterr())
        first = saltus("check", path)
        assert (status, first.returncode) == (expected, expected), (said, first)
        return said

    return both


@pytest.mark.parametrize(("theorem", "code"), [(name, code) for name, codes in THEOREMS.items() for code in codes])
def test_what_saltus_writes_is_true_with_its_last_heap_alone(judge, theorem, code):
    assert theorem in judge(written(code).encode(), TRUE)
    for step in (-1, 1):
        data = json.loads(written(code))
        data["last_heap"] += step
        assert "last_heap" in judge(data, FALSE)


@pytest.mark.parametrize("code", THEOREMS["exact-period"] + THEOREMS["carry-types"] + THEOREMS["no-split"])
def test_a_changed_value_breaks_the_mex_rule(judge, code):
    count = len(json.loads(written(code))["evidence"]["values"])
    for n in {0, count // 2, count - 1}:
        assert "heap" in (said := judge(changed(code, f"evidence.values.{n}", lambda value: value ^ 1), FALSE))
        assert "last_heap" not in said


@pytest.mark.parametrize("code", THEOREMS["automaton"])
def test_a_changed_point_breaks_the_mex_rule(judge, code):
    choose = random.Random(code)
    for q, state in enumerate(json.loads(written(code))["evidence"]["automaton"]["states"]):
        if len(state["points"]) > 1:
            place = f"evidence.automaton.states.{q}.points.{choose.randrange(1, len(state['points']))}.1"
            assert "option" in judge(changed(code, place, lambda y: y ^ 1), FALSE)


def test_a_formula_that_is_wrong_only_far_out_is_false(judge):
    data = json.loads(written("0.123456789"))
    assert "formula" in judge(data, TRUE)
    family = data["formula"]["families"].pop()
    (n, v), (a, b) = family["first"], family["step"]
    data["formula"]["exceptions"] += [[n + a * (2**k - 1), v + b * (2**k - 1)] for k in range(40)]
    assert "formula" in judge(data, FALSE)


def test_a_pattern_that_breaks_late_is_false(judge):
    start = values("0.f6", 604 + 43)
    # Q is 512, and H(1) is 8.
    last_heap = (max(32 * n - 43 * start[n] for n in range(604, 647)) + 43 * 511 + 43 * 512 * 8) // 32
    assert "option" in judge(certificate("0.f6", (43, 32, 604), "carry-types", last_heap, values=start), FALSE)


def test_a_pattern_that_breaks_at_the_last_heap_is_false(judge):
    assert "option" in judge(certificate("0.002", (1, 0, 0), "exact-period", 4, values=[0]), FALSE)


def test_a_lack_of_memory_is_no_verdict():
    start = values("0.1d9", 300) + [0] * 400_000
    data = certificate("0.1d9", (1, 1, len(start) - 1), "carry-types", 0, values=start)
    command = ["sh", "-c", 'ulimit -d 1000000; exec "$0" check -', SALTUS]
    done = subprocess.run(command, input=json.dumps(data), capture_output=True, text=True, check=False)
    assert done.returncode == 4 and "memory" in done.stdout, done


def test_a_set_has_no_automaton(judge):
    lap = list(enumerate(values("S(2,5,100)", 105)))
    states = [{"next": [q, None, 1, None], "points": lap} for q in (0, 1)]
    automaton = {"block": {"heaps": 105, "values": 4}, "states": states}
    assert "finite code" in judge(certificate("S(2,5,100)", (7, 0, 0), "automaton", 0, automaton=automaton), FALSE)


def test_nim_has_two_proofs(judge):
    judge(certificate("0.[3]", (1, 1, 0), "no-split", 2, values=[0]), TRUE)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [((12, 0, 71), TRUE), ((36, 0, 10**15), TRUE), ((12, 0, 70), FALSE), ((6, 0, 71), FALSE), (None, FALSE)],
)
def test_an_automaton_that_is_a_period(judge, pattern, expected):
    kayles = values("0.77", 144)
    states = [
        {"next": [0, None, 1, None], "points": list(enumerate(kayles[:72]))},
        {"next": [1, None, 1, None], "points": list(enumerate(kayles[72:]))},
    ]
    automaton = {"block": {"heaps": 72, "values": 16}, "states": states}
    assert "last_heap" not in judge(certificate("0.77", pattern, "automaton", 503, automaton=automaton), expected)


STATES = "evidence.automaton.states"


@pytest.mark.parametrize(
    ("code", "place", "value", "expected"),
    [
        ("0.77", "remark", {"any": [-1.5]}, TRUE),
        ("0.77", "version", "99", TRUE),
        ("0.77", "code", "0.37", FALSE),
        ("0.77", "code", "S(2,5,100)", FALSE),
        ("0.77", "claim.saltus", 1, FALSE),
        ("0.77", "theorem", "carry-types", FALSE),
        ("0.77", "evidence.values.80", 2**31, FALSE),
        ("0.77", "last_heap", 2**100, FALSE),
        ("0.28", "theorem", "no-split", FALSE),
        ("0.28", "theorem", "exact-period", FALSE),
        ("0.28", "claim.saltus", 32, FALSE),
        ("0.28", "claim.saltus", 2**64 - 1, FALSE),
        ("0.330[3]", "claim.saltus", lambda s: s + 1, FALSE),
        ("0.330[3]", "code", "4.330[3]", FALSE),
        ("0.83c", "code", "0.838", FALSE),
        ("0.83c", "code", "0.83[c]", FALSE),
        ("0.83c", "code", "0.83c" + "0" * 60 + "1", FALSE),
        ("0.83c", "claim", {"kind": "pattern", "period": 7, "saltus": 4, "preperiod": 99}, FALSE),
        ("0.83c", f"{STATES}.0.points", lambda points: points[:-1], FALSE),
        ("0.83c", f"{STATES}.0.next.1", 1, FALSE),
        ("0.83c", "formula", MISSING, TRUE),
        ("0.83c", "formula.saltus", 8, FALSE),
        ("0.83c", "formula.constants.0", 0, FALSE),
        ("0.83c", "formula.constants.0", None, FALSE),
        ("0.83c", "formula.rules.0.ruler", 32, FALSE),
        ("0.83c", "formula.rules.0.offset", lambda n: n + 14, FALSE),
        ("0.83c", "formula.families.0.bits", 2, FALSE),
        ("0.83c", "formula.families.1.step.1", lambda step: step + 1, FALSE),
        ("0.83c", "formula.families", lambda families: families[1:], FALSE),
        ("0.83c", "formula.exceptions", lambda pairs: pairs[:-1], FALSE),
        ("0.83c", "formula.exceptions.1.1", 0, FALSE),
        ("0.205200c", "formula.rules.1.constant", 15, FALSE),
        ("0.83c", "formula.modulus", 15, MALFORMED),
        ("0.83c", "formula.constants", [], MALFORMED),
        ("0.83c", "formula.rules", lambda rules: rules * 2, MALFORMED),
        ("0.83c", "formula.families.0.step.0", 0, MALFORMED),
        ("0.83c", "formula.exceptions.0.0", -1, MALFORMED),
        ("0.83c", "formula.saltus", 2**100, MALFORMED),
        ("0.77", "formula", {}, MALFORMED),
        *(("0.77", key, MISSING, MALFORMED) for key in ("format", "version", "code", "claim", "last_heap", "evidence")),
        *(
            ("0.77", "code", code, MALFORMED)
            for code in ("kayles", ".77", "0.770", "0.7F", "1.77", "0.7[7]", "0.[33]", "0.77[0]", "4!.0", "0.", 0.77)
        ),
        *(
            ("S(2,5,100)", "code", code, MALFORMED)
            for code in ("S(5,2,100)", "S(2, 5, 100)", "S(2,5)", "S(1000000001)")
        ),
        ("0.77", "format", 2, MALFORMED),
        ("0.77", "theorem", "trust", MALFORMED),
        ("0.77", "theorem", "automaton", MALFORMED),
        ("0.77", "claim", {"kind": "automatic"}, MALFORMED),
        ("0.77", "claim.period", 0, MALFORMED),
        ("0.77", "claim.period", 12.0, MALFORMED),
        ("0.77", "claim.preperiod", 70, MALFORMED),
        ("0.77", "evidence.values.1", True, MALFORMED),
        ("0.77", "evidence.values.1", -1, MALFORMED),
        ("0.77", "last_heap", 2**128, MALFORMED),
        ("0.83c", "evidence.automaton.block.values", 48, MALFORMED),
        ("0.83c", f"{STATES}", [], MALFORMED),
        ("0.83c", f"{STATES}", lambda states: [*states, {"next": [None] * 4, "points": []}], MALFORMED),
        ("0.83c", f"{STATES}.0.next.0", None, MALFORMED),
        ("0.83c", f"{STATES}.0.points.0.1", 1, MALFORMED),
        ("0.83c", f"{STATES}.0.points", lambda points: points[::-1], MALFORMED),
        ("0.83c", f"{STATES}.0.points.1.1", 2**20, MALFORMED),
        ("0.83c", f"{STATES}.1.next.1", 0, MALFORMED),
        ("0.83c", f"{STATES}.1.next.1", 99, MALFORMED),
        ("0.83c", f"{STATES}.1.next", lambda targets: targets[:3], MALFORMED),
    ],
)
def test_one_changed_entry(judge, code, place, value, expected):
    judge(changed(code, place, value), expected)


def test_text_that_is_no_certificate(judge):
    text = written("0.77").encode()
    for broken in (b"", b"[]", b"\xff", b"[" * 10**5, text[:-9], text * 2, text.replace(b"{", b'{"code": "0.7",', 1)):
        judge(broken, MALFORMED)


def test_a_file_saved_on_windows(judge):
    judge(json.dumps(json.loads(written("0.77")), indent=2).replace("\n", "\r\n").encode("utf-8-sig"), TRUE)


def test_the_script_needs_only_the_standard_library(tmp_path):
    def status(name):
        return subprocess.run([sys.executable, "-I", "-S", check_certificate.__file__, tmp_path / name]).returncode

    (tmp_path / "true.json").write_text(written("0.28"))
    (tmp_path / "false.json").write_text(json.dumps(changed("0.28", "code", "0.38")))
    assert [status("true.json"), status("false.json"), status("absent.json")] == [TRUE, FALSE, MALFORMED]


def test_the_twisted_form_of_an_automaton_is_checked(judge):
    assert "with the given twisted form" in judge(written("0.700b").encode(), TRUE)
    assert "twisted" not in judge(changed("0.700b", "twisted", MISSING), TRUE)
    judge(changed("0.700b", "twisted.evidence.form.constants.3", lambda constant: constant + 2), FALSE)
    judge(changed("0.700b", "twisted.code", "0.712f"), MALFORMED)
    judge(changed("0.700b", "twisted.theorem", "automaton"), MALFORMED)
