"""Rules of one's own, large sets, families of sets and boards."""

import itertools

import numpy as np
import pytest

import saltus


def kayles(n):
    return [(left, n - take - left) for take in (1, 2) for left in range(n - take + 1)]


def test_a_function_is_a_game():
    # OEIS A025480.
    halving = saltus.values(lambda n: [(n - k,) for k in range(1, n // 2 + 1)], heaps=8)
    assert halving.tolist() == [0, 0, 1, 0, 2, 1, 3, 0, 4]
    assert saltus.values(range, 9, start=7).tolist() == [7, 8, 9]
    assert saltus.values(kayles, 200).tolist() == saltus.values("kayles", 200).tolist()
    assert saltus.solve(kayles, [5, 9, 11]) == saltus.solve("kayles", [5, 9, 11])
    seen, proved = saltus.classify(kayles, 200), saltus.classify("kayles", 200)
    assert seen == {key: proved[key] for key in seen} | {"status": "observed"}
    assert saltus.classify(kayles, 200, max_period=11)["status"] == "open"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda n: [(n,)] if n == 3 else [], r"heap 3 the option \[3\], which is not smaller"),
        (lambda n: [n - 1], "at heap 0.*negative"),
        (lambda n: [] if 1 / (n - 4) else [], "at heap 4: ZeroDivisionError"),
        (lambda n: None, "at heap 0: TypeError"),
        (lambda n: [(0.5,)], "at heap 0: TypeError"),
        (lambda n: [itertools.repeat(0)], "more than the limit"),
    ],
)
def test_a_faulty_rule_is_named(rule, message):
    with pytest.raises(ValueError, match=message):
        saltus.values(rule, 9)


def test_a_slow_rule_runs_out_of_time():
    with pytest.raises(saltus.Undecided, match="reached only heap"):
        saltus.solve(range, 10**9, seconds=0)


def test_a_set_of_moves_may_be_long():
    assert saltus.subtraction({2, 5, 7}) == "0.0300303"
    assert saltus.subtraction(range(1, 10**9 + 1)) == "S(1..1000000000)"
    odd = saltus.subtraction(np.arange(1, 60_000, 2))
    assert saltus.values(odd, 70_000).tolist() == [heap % 2 for heap in range(70_001)]
    assert saltus.census(odd, 50)[0]["code"] == "S(1,3,5,7,9,…,59999; 30000 moves)"
    with pytest.raises(ValueError, match="limits are 1 and 1000000000"):
        saltus.subtraction([0])


def test_families_of_sets_and_many_parts():
    rows = saltus.census(["S(x,x)", "cut(1,4)"], 200, moves=3)
    assert [row["code"] for row in rows] == ["S(2,3)", "S(1,3)", "S(1,2)", "{2,5}.0"]
    assert [row["outcome_period"] for row in rows] == [5, 2, 3, 1]
    assert [match["id"] for match in saltus.find([0, 1, 2, 0, 1, 2], among="S(x,x)", moves=3)] == ["g0_33"]


def test_a_board_has_sizes_of_its_own():
    assert saltus.solve("treblecross", 6, board=True)["winner"] == "second"
    with pytest.warns(UserWarning, match="empty strip"):
        assert saltus.solve("treblecross", 6)["winner"] == "first"
