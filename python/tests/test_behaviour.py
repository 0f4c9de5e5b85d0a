"""Errors, threads, signals and processes."""

import multiprocessing
import os
import signal
import threading
import time

import pytest

import saltus

# Each would take hours.
LONG_CALLS = {
    "values": lambda: saltus.values("0.6", 1e8, threads=1, memory=8e9),
    "census": lambda: saltus.census("0.6", 1e8, threads=1, memory=8e9),
    "classify": lambda: saltus.classify("0.6", 1e8, threads=1, memory=8e9),
    "prove": lambda: saltus.prove("0.6", heaps=1e8, threads=1, memory=8e9),
    "solve": lambda: saltus.solve("0.6", 10**18, seconds=1e5, threads=1),
}


@pytest.mark.parametrize(
    "function", [saltus.values, saltus.census, saltus.classify, saltus.prove, lambda code: saltus.solve(code, 5)]
)
def test_a_bad_code_is_refused(function):
    with pytest.raises(ValueError, match=r"did you mean 0\.77"):
        function("77")
    with pytest.raises(TypeError, match="a code is text"):
        function(0.77)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: saltus.values("0.77", -1), "heaps is -1, and the limits"),
        (lambda: saltus.values("0.77", 1.5), "whole number"),
        (lambda: saltus.values("0.77", 5, start=6), "start is 6"),
        (lambda: saltus.values("0.77", 10**15), "the memory holds an array of"),
        (lambda: saltus.values("0.77", 2**31, start=2**31, prove=False), "the limit is 2147483647"),
        (lambda: saltus.values("0.77", backend="fast"), "auto, cpu, gpu or direct"),
        (lambda: saltus.values("0.77", threads=0), "threads is 0"),
        (lambda: saltus.values("0.77", checkpoint="absent"), "cannot read absent"),
        (lambda: saltus.census(digits=6), "1 to 5 digits"),
        (lambda: saltus.census("0.7", digits=2), "not both"),
        (lambda: saltus.census("0.7", 2**31), "the limit is 2147483647"),
        (lambda: saltus.census(digits=5, memory=1e6), "needs about"),
        (lambda: saltus.classify("0.1x"), "saltus.census takes those"),
        (lambda: saltus.prove("0.77", 0), "period is 0"),
        (lambda: saltus.prove("0.77", saltus=1), "needs a period"),
        (lambda: saltus.solve("0.77", 1e18), "may have lost digits"),
        (lambda: saltus.solve("0.77", 10**18 + 1), "the limits are 0 and"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_code_that_a_spreadsheet_saved_gets_a_warning():
    with pytest.warns(UserWarning, match=r"0\.77\b"):
        saltus.values("0.77000000000000002", 5)


def test_a_value_out_of_reach_is_no_result():
    with pytest.raises(saltus.Undecided, match="is not known"):
        saltus.solve("0.6", 10**18, seconds=0)
    with pytest.raises(saltus.Undecided, match="is not known"):
        saltus.values("0.6", 10**18, start=10**18, seconds=0)


def interrupt(call):
    """Sends Ctrl-C from a Python thread, which can run only if the call has released the GIL."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, before)


def falls_idle():
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return True
    return False


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_the_work(name):
    interrupt(LONG_CALLS[name])
    assert falls_idle()


def test_an_interrupted_census_has_saved(tmp_path):
    saved = tmp_path / "saved"
    interrupt(lambda: saltus.census("0.6", 1e8, threads=1, memory=8e9, checkpoint=saved))
    assert saved.exists()
    assert saltus.census("0.6", checkpoint=saved) == saltus.census("0.6")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_compute():
    expected = saltus.census("0.xx")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(saltus.census, ["0.xx"]).get(timeout=60) == expected
