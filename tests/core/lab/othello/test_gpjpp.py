from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolab.core.errors import InputError
from evolab.core.lab.experiment import build_experiment, load_experiment
from evolab.core.lab.othello.gpjpp import read_gpjpp

# Laid out as the paper's table is, with its title, its two spaced keys and its blank lines.
PASTED = """Settings for a small Othello run
Population Size 20
Number of Generations 4
CrossoverProbability 80.0
CreationProbability 10.0
CreationType 1
MaximumDepthForCreation 3
MaximumDepthForCrossover 9
MaximumComplexity 50
TournamentSize 4
SwapMutationProbability 30.0
ShrinkMutationProbability 5.0
AddBestToNewPopulation false
SteadyState true
DemeticGrouping true
DemeSize 10
DemeticMigProbability 50.0
TerminationFitness 140
GoodRuns 2
UseADFs false
TestDiversity false
Small_v_Edgar_trial1

SelectionType = Probabilistic
ComplexityAffectsFitness = false
Small_v_Edgar_trial2

SelectionType = Tournament
ComplexityAffectsFitness = true
Fitness Measure
"""


def arm(text):
    return read_gpjpp(text)["arms"]["gpjpp"]


def test_trial_blocks_become_arms_with_the_common_settings():
    first, second = read_gpjpp(PASTED)["arms"].items()
    assert first == (
        "Small_v_Edgar_trial1",
        {
            "game": "othello",
            "protocol": "paper",
            "terminals": "original",
            "constants": False,
            "population": 20,
            "generations": 4,
            "crossover": 0.8,
            "creation": 0.1,
            "creation_type": "full",
            "creation_depth": 3,
            "max_depth": 9,
            "max_size": 50,
            "tournament_size": 4,
            "swap_mutation": 0.3,
            "shrink_mutation": 0.05,
            "elitism": False,
            "steady_state": True,
            "deme_size": 10,
            "migration": 0.5,
            "termination_fitness": 140,
            "runs": 2,
            "attempts": 10,
            "diversity": False,
            "selection": "probabilistic",
            "size_penalty": 0,
        },
    )
    assert second[1] == first[1] | {"selection": "tournament", "size_penalty": 1}


@pytest.mark.parametrize(
    "line",
    [
        "CrossoverProbability=12.5",
        "crossoverprobability : 12.5  # a comment",
        "CROSSOVER PROBABILITY\t12,5 % ! a comment",
        '\ufeff"Crossover_Probability";"12.5";',
        "Table 1\n[gpjpp]\nPrintTree = true\n\nCrossoverProbability 1.25e1",
    ],
)
def test_a_line_is_read_as_people_write_it(line):
    assert arm(line)["crossover"] == 0.125


def test_enumerations_by_name_or_number():
    kinds = [arm(f"CreationType {k}")["creation_type"] for k in (0, "Grow", 2, "RampedVariable", 4)]
    assert kinds == ["variable", "full", "half-and-half", "ramped-variable", "ramped-full"]
    assert (
        arm("SelectionType 2")["selection"] == arm("SelectionType GREEDY")["selection"] == "greedy"
    )


def test_no_good_runs_means_one_run_and_no_grouping_no_demes():
    settings = arm("GoodRuns 0\nDemeticGrouping false\nDemeSize 10")
    assert (settings["runs"], settings["attempts"], settings["deme_size"]) == (1, 1, 0)


def test_what_a_file_leaves_out_is_the_papers(saves):
    ours = build_experiment(read_gpjpp("UseADFs false"), saves).arms[0].settings
    paper = load_experiment("othello-paper", saves).arms[0].settings
    differing = [k for k in ours.__struct_fields__ if getattr(ours, k) != getattr(paper, k)]
    assert sorted(differing) == ["attempts", "curve_games", "test_games"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nUseADFs true", "Line 2: UseADFs must be false"),
        ("PopulationSize many", "PopulationSize accepts a whole number from 2"),
        ("PopulationSize 1,000", "not '1,000'"),
        ("PopulationSize 10.5", "PopulationSize accepts"),
        ("PopulationSize", "PopulationSize accepts"),
        ("CrossoverProbability 150", "percentage from 0 to 100"),
        ("SteadyState maybe", "true or false"),
        ("CreationType 5", "4 or ramped-full"),
        ("GoodRuns -1", "GoodRuns accepts"),
        ("PopulaionSize 10", "Did you mean 'PopulationSize'"),
        ("PopulationSize10", "Did you mean 'PopulationSize'"),
        ("Speed = 3", "no setting 'Speed'"),
        ("DemeSize 5\nDemeSize 6", "DemeSize is given twice"),
        ("trial1\nDemeSize 5\ntrial1", "two blocks"),
        ("MaximumDepthForCreation 20", "MaximumDepthForCreation .* MaximumDepthForCrossover"),
        ("Only a title", "no gpjpp settings"),
        pytest.param("x\n" * 3000, "at most 2,000 lines", id="long"),
    ],
)
def test_a_malformed_line_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        read_gpjpp(text)


@given(st.integers(0, len(PASTED)), st.integers(0, 30), st.text(max_size=8))
def test_a_mangled_file_is_refused_or_gives_a_sound_experiment(saves, place, dropped, junk):
    with suppress(InputError):
        document = read_gpjpp(PASTED[:place] + junk + PASTED[place + dropped :])
        assert {arm.settings.protocol for arm in build_experiment(document, saves).arms} == {
            "paper"
        }


def test_a_file_runs_until_it_has_its_good_runs(evolab, tmp_path):
    (path := tmp_path / "small.INI").write_text(PASTED, encoding="utf-16", newline="\r\n")
    arms = evolab("--batch", path, "--set", "test_games=10", "--json").json["results"]["arms"]
    assert [arm["good_runs"] for arm in arms.values()] == [2, 2]
    for size_counts, found in enumerate(arm["champion"] for arm in arms.values()):
        assert (
            found["fitness"] == 5 * found["paper"]["discs"][1] + size_counts * found["size"] < 140
        )
