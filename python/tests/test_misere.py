"""Misère play."""

import json

import pytest
from test_results import command

import saltus


def test_misere_gives_the_object_of_the_command_and_a_true_certificate():
    kayles = saltus.misere("kayles")
    assert set(kayles) == set(saltus.Misere.__annotations__)
    assert saltus.check(kayles.pop("certificate"))["verdict"] == "true"
    assert kayles == json.loads(command("misere", "kayles", "--json"))
    assert [kayles[key] for key in ("status", "order", "period", "tail")] == ["wild", 40, 12, 25]


def test_a_limit_leaves_the_game_open():
    assert [saltus.misere("0.07", 12)[key] for key in ("status", "order", "limit")] == ["open", 12, "heaps"]
    assert saltus.misere("0.07", budget=1e5)["limit"] == "budget"
    with pytest.raises(ValueError, match="100000"):
        saltus.misere("0.07", 1e6)


def test_solve_in_misere_play():
    move = {"heap": 2, "from": 10**18, "to": [1]}
    assert saltus.solve("nim", [1, 1, 10**18], misere=True) == {"winner": "first", "moves": [move], "truncated": False}
    assert saltus.solve("grundy", 50, misere=True)["winner"] == "second"
    with pytest.raises(saltus.Undecided, match="too large"):
        saltus.solve("grundy", 10**18, misere=True, seconds=0)
    with pytest.raises(ValueError, match="rule of your own"):
        saltus.solve(lambda _: [], 3, misere=True)
