"""The run loop and the command line, as whole processes."""

import json
import tempfile

from benchmarks.measure import Ratio, Wait, require, run_evolab, timed


def ratios() -> list[Ratio]:
    return [
        _two_cores("Many runs: Table 1 at 100 runs an arm", "ipd-table1", "--set", "runs=100"),
    ]


def waits() -> list[Wait]:
    helped, _ = timed(lambda: run_evolab("--help"), 5)
    toured, _ = timed(lambda: run_evolab("--batch"), 2)
    with tempfile.TemporaryDirectory() as empty:
        first, _ = timed(lambda: run_evolab("--batch", NUMBA_CACHE_DIR=empty), 1)
    return [
        Wait("evolab --help", "s", helped, 0.2),
        Wait("evolab --batch, once compiled", "s", toured, 30),
        Wait("First ever evolab --batch, compiling included", "s", first, 25),
    ]


def _two_cores(work: str, *experiment: str) -> Ratio:
    def on(workers: int) -> tuple[float, object]:
        arguments = ("--batch", *experiment, "--workers", workers, "--json")
        return timed(lambda: json.loads(run_evolab(*arguments))["results"], 2)

    (one, alone), (two, together) = on(1), on(2)
    require(alone == together, "one worker and two gave different results")
    return Ratio(f"{work}, two cores", "one core", "experiments/min", 60 / two, 60 / one, 1.8)
