"""Gives true, false and malformed certificates of chains to the second checker, and some to saltus too."""

import json
import os
import subprocess
from pathlib import Path

import check_certificate
import check_chain
import pytest
from check_certificate import Code, FalseError
from check_chain import FAR, Chain, Ending, Form, Record

ROOT = Path(__file__).parent.parent
SALTUS = Path(os.environ.get("SALTUS", ROOT / "target/debug/saltus"))
TRUE, MALFORMED, FALSE, TOO_LARGE = 0, 2, 3, 4
SAMPLES = ["0.7f", "c.0", "0.bf9", "0.b33b", "0.127a", "0.135c", "0.13b8", "0.2c04"]


def sample(name, **changes):
    """A published certificate, in which each given key has a new value, or one made from the old by a function."""
    data = json.loads((ROOT / f"results/chained/{name}.json").read_text())
    for key, value in changes.items():
        owners = (data["evidence"]["form"], data["claim"], data)
        owner = next((owner for owner in owners if key in owner), data["evidence"])
        owner[key] = value(owner[key]) if callable(value) else value
    return data


def form_of(data):
    return Form(Code(data["code"]), data["evidence"])


@pytest.fixture
def judge(tmp_path, capsys):
    """Sees that the second checker gives the expected status, as does saltus if it is built, and returns its words."""

    def both(data, expected):
        path = tmp_path / "certificate.json"
        path.write_text(json.dumps(data))
        status, said = check_certificate.main([str(path)]), "".join(capsys.readouterr())
        assert status == expected, said
        if SALTUS.exists():
            first = subprocess.run([SALTUS, "check", path], capture_output=True, text=True, check=False)
            assert first.returncode == expected, (said, first)
        return said

    return both


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_true_with_its_last_heap_alone(judge, name):
    judge(sample(name), TRUE)
    assert "last_heap" in judge(sample(name, last_heap=lambda n: n + 1), FALSE)


def test_the_verdict_says_what_is_proved(judge):
    assert "0.7f is chained and has no period of either kind" in judge(sample("0.7f"), TRUE)
    assert "is chained, by the chain theorem with 42 states" in judge(sample("c.0", aperiodic=False), TRUE)
    assert "is chained, by the chain theorem with 32 states" in judge(sample("0.bf9"), TRUE)
    assert "has the pattern 21/12/700" in judge(sample("0.13b8", period=21, preperiod=700, claim=triple_saltus), TRUE)


def triple_saltus(claim):
    return {**claim, "saltus": 3 * claim["saltus"]}


NO_PERIOD = {"kind": "chained", "aperiodic": True}
PATTERN = {"kind": "pattern", "period": 6, "saltus": 2, "preperiod": 700}
UNTWISTED = {"saltus": 1, "constants": [0], "twists": [0] * 4, "group": [0], "block": 1, "steady": []}
FAULTS = [
    ("do not cover", sample("0.7f", code="0.77")),
    ("do not cover", sample("0.7f", code="0.7[f]")),
    ("do not cover", sample("0.7f", code="0.7v")),
    ("heap 0 has", sample("0.7f", values=lambda G: [1, *G[1:]])),
    ("a heap has its claimed value", sample("0.7f", values=lambda G: [*G[:-1], 5])),
    ("C1 fails", sample("0.2c04", horizon=5)),
    ("C2 fails: there are too few", sample("0.7f", values=lambda G: G[:14], last_heap=13)),
    ("C2 fails: no first value", sample("0.bf9", block=8, constants=[10])),
    ("C3 fails", sample("0.7f", **UNTWISTED)),
    ("S1 fails", sample("0.bf9", steady=[0])),
    ("S2 fails: a link may fall", sample("c.0", steady=[0, 2, 4, 6, 7])),
    ("is not repeated", sample("c.0", group=[0, 1, 2, 3])),
    ("the exclusion fails", sample("0.b33b", constants=[1])),
    ("need have no twist", sample("0.127a", aperiodic=True)),
    ("A2 fails", sample("c.0", steady=[0, 4, 6])),
    ("F fails", sample("0.13b8", group=[0, 1, 2, 3])),
    ("must rise", sample("0.135c", links=lambda links: links[::-1])),
    ("must rise", sample("0.135c", links=lambda links: [[15, 7], *links])),
    ("not lower", sample("0.13b8", links=lambda links: [*links, [700, 2**63]])),
    ("not lower", sample("0.13b8", links=lambda links: [*links, [700, 399]])),
    ("the exclusion fails", sample("0.135c", links=lambda links: [*links, [711, 238]])),
    ("the link 750 has its claimed value", sample("0.13b8", links=lambda links: [*links, [750, 5]])),
    ("heap 690 lacks the option 215", sample("0.13b8", links=lambda links: links[:-1])),
    ("lacks the option", sample("0.7f", theorem="chain-end", links=[])),
    ("the game has a period", sample("0.13b8", claim=NO_PERIOD)),
    ("the game has no period", sample("0.135c", claim=PATTERN)),
    ("least pattern is 7/4/691", sample("0.13b8", preperiod=690)),
    ("least pattern is 7/4/691", sample("0.13b8", period=8)),
    ("least pattern is 7/4/691", sample("0.13b8", claim=triple_saltus)),
]


@pytest.mark.parametrize(("fault", "data"), FAULTS)
def test_each_condition_has_a_case_that_it_catches(judge, fault, data):
    assert fault in judge(data, FALSE)


# No certificate is known in which one of the next four conditions is the first to fail, so they are tested from within.


def test_a_value_may_not_become_far_before_the_twist_of_its_block_is_known():
    chain = Chain(form_of(sample("c.0")))
    # The last owner of 8 is heap 17, and the last plain heap of its block is 24.
    assert chain.tidy(23, [], [Record(8, 0)], {}).records == (Record(8, 0),)
    assert chain.tidy(24, [], [Record(8, 0)], {2: 1}).records == (Record(FAR, 0),)
    assert chain.tidy(25, [], [Record(8, 0)], {}).records == (Record(FAR, 0),)
    with pytest.raises(FalseError, match="no entry"):
        chain.tidy(24, [], [Record(8, 0)], {})


def test_the_points_of_far_links_must_be_excluded(monkeypatch):
    # With the plain place -c, a far link has a place from 6 - c on, and a move of three parts reaches 7 - 3c.
    check_chain.check_far_points_excluded(form_of(sample("0.bf9", constants=[3])), set())
    monkeypatch.setattr(check_chain, "check_excluded", lambda form, E: None)
    monkeypatch.setattr(Chain, "search", lambda chain: {chain.first_state()})
    with pytest.raises(FalseError, match="3 parts, one a far link"):
        check_chain.check(sample("0.bf9", constants=[4]))


def test_a_second_pending_value_breaks_a1():
    chain = Chain(form_of(sample("c.0")))
    state = next(state for state in chain.search() if state.n == 21 and state.records[0].value == FAR)
    assert chain.links_at_f and chain.A1
    list(chain.steps(state._replace(records=(Record(FAR, 0), *state.records))))
    assert not chain.A1


@pytest.mark.parametrize(("fault", "steady"), [("A1 fails", [0, 2, 4, 6]), ("no residue is steady", [])])
def test_the_corollary_needs_a1_and_a_steady_residue(monkeypatch, fault, steady):
    def search(chain):
        chain.links_at_f, chain.A1 = True, False
        return set()

    monkeypatch.setattr(Chain, "search", search)
    with pytest.raises(FalseError, match=fault):
        check_chain.check(sample("c.0", steady=steady))


@pytest.mark.parametrize("name", ["0.135c", "0.13b8", "0.2c04"])
def test_no_link_may_be_left_out_or_changed(name):
    links = sample(name)["evidence"]["links"]
    for i, (n, value) in enumerate(links):
        for wrong in (links[:i], [*links[:i], [n, value ^ 1], *links[i + 1 :]]):
            with pytest.raises(FalseError, match="link|heap|exclusion") as caught:
                check_chain.check(sample(name, links=wrong))
            assert "last_heap" not in str(caught.value)


@pytest.mark.parametrize("name", ["0.135c", "0.13b8", "0.2c04"])
def test_the_search_of_moves_agrees_with_their_enumeration(name):
    data = sample(name)
    form = form_of(data)
    ending = Ending(form, data["evidence"]["links"])
    reached = {1: [set()], 2: [set()], 3: [set()]}
    for total in range(1, 125):
        reached[1].append({ending.U(total)})
        for j in (2, 3):
            reached[j].append({ending.U(a) ^ u for a in range(1, total) for u in reached[j - 1][total - a]})
    for n in (36, 77, 87, 124):
        options = {u for j in reached for k in form.K[j] for u in reached[j][n - k]}
        assert {u for u in range(n) if ending.is_option(u, n)} == options, n


def test_the_least_pattern_halves_the_form_or_grows_to_its_highest_twist():
    twice = sample("0.13b8", constants=lambda c: c + [x + 4 for x in c], saltus=8, block=8)
    links = twice["evidence"]["links"]
    # The larger block needs more first heaps, and those up to 23 are plain.
    twice["evidence"]["values"] += [form_of(sample("0.13b8")).P(n) for n in range(16, 24)]
    ending = Ending(form_of(twice), links)
    assert ending.least_pattern() == check_certificate.Pattern(7, 4, 691)
    ending.form.twists[4] = 1
    assert ending.least_pattern() == check_certificate.Pattern(56, 32, 691)


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("0.7f", "code", ["0.7f0", 7]),
        ("0.7f", "theorem", ["chain-end", "exact-period", "automaton"]),
        ("0.7f", "claim", [PATTERN, {"kind": "automatic"}, {"kind": "chained"}]),
        ("0.7f", "aperiodic", [1, None]),
        ("0.7f", "values", [[], None, [0, -1]]),
        ("0.7f", "form", [None, {}]),
        ("0.7f", "links", [[]]),
        ("0.7f", "saltus", [0, 3, 8]),
        ("0.7f", "constants", [[], [2**63], [0.5]]),
        ("0.7f", "twists", [[0, 0, 0], [0, 0, 0, 1, 0], [0, 1, 0, 1], [0, 0, 0, 2], [0, 0, 0, 4]]),
        ("0.7f", "group", [[], [1], [1, 0], [0, 1, 1], [0, 1, 2], [0, 1, 4, 5]]),
        ("0.7f", "block", [0, 2, 12]),
        ("0.7f", "horizon", [-1, "8"]),
        ("0.7f", "steady", [[3, 1], [1, 1], [8]]),
        ("0.13b8", "links", [None, [32, 7], [[32]], [[32, -7]]]),
        ("0.13b8", "period", [0]),
    ],
)
def test_a_broken_rule_of_the_format_is_malformed(judge, name, key, values):
    for value in values:
        judge(sample(name, **{key: value}), MALFORMED)


@pytest.mark.parametrize("changes", [{"block": 2**40}, {"constants": [2**62]}, {"horizon": 2**63}])
def test_a_huge_form_is_declined(judge, changes):
    judge(sample("0.bf9", **changes), TOO_LARGE)
