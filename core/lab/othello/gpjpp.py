"""Reads the settings files of gpjpp, the paper's GP system, also as pasted from the paper."""

import re
from difflib import get_close_matches
from typing import Any

from evolab.core.errors import InputError, suggest
from evolab.core.lab.othello.settings import OthelloSettings
from evolab.core.settings import describe, read_settings
from evolab.core.text import MAX_NAME, excerpt

MAX_LINES = 2_000
MAX_GOOD_RUNS = 1_000
ATTEMPTS = 10  # for each good run. gpjpp would go on for ever.

# Each key's setting in evolab, if it has one of its own, and the paper's value for a file without.
KEYS: dict[str, tuple[str, Any]] = {
    "PopulationSize": ("population", 100),
    "NumberOfGenerations": ("generations", 51),
    "CrossoverProbability": ("crossover", 0.9),
    "CreationProbability": ("creation", 0.2),
    "CreationType": ("creation_type", "half-and-half"),
    "MaximumDepthForCreation": ("creation_depth", 6),
    "MaximumDepthForCrossover": ("max_depth", 17),
    "MaximumComplexity": ("max_size", 100),
    "SelectionType": ("selection", "probabilistic"),
    "TournamentSize": ("tournament_size", 10),
    "SwapMutationProbability": ("swap_mutation", 0.2),
    "ShrinkMutationProbability": ("shrink_mutation", 0.0),
    "AddBestToNewPopulation": ("elitism", True),
    "SteadyState": ("steady_state", False),
    "DemeSize": ("deme_size", 50),
    "DemeticMigProbability": ("migration", 1.0),
    "TerminationFitness": ("termination_fitness", 126.0),
    "TestDiversity": ("diversity", True),
    "DemeticGrouping": ("", True),
    "ComplexityAffectsFitness": ("", False),
    "GoodRuns": ("", 5),
    "UseADFs": ("", False),
}
# In the order of their numbers: evolab's name, then gpjpp's and other spellings.
CHOICES: dict[str, list[tuple[str, ...]]] = {
    "CreationType": [
        ("variable",),
        ("full", "Grow"),
        ("half-and-half", "RampedHalf", "ramped half-and-half"),
        ("ramped-variable",),
        ("ramped-full", "RampedGrow"),
    ],
    "SelectionType": [("probabilistic",), ("tournament",), ("greedy",)],
}
PAPER_PROTOCOL = {"game": "othello", "protocol": "paper", "terminals": "original"}

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_SEPARATOR = r"[\s=:,;\"]"
_PATTERNS = {
    key: re.compile(r"[\s_-]*".join(key) + rf"(?:{_SEPARATOR}+|$)", re.IGNORECASE) for key in KEYS
}
_TRIAL = re.compile(r"[^=]*trial[\s_-]*\d+", re.IGNORECASE)
_OUTPUT = re.compile(r"print[a-z]+|treefontsize|checkpointgens", re.IGNORECASE)
_ASSIGNMENT = re.compile(
    rf"[\w -]+=.*|\w*[a-z][A-Z]\w*{_SEPARATOR}+([0-9.]+|[Tt]rue|[Ff]alse)", re.DOTALL
)


def read_gpjpp(text: str) -> dict[str, Any]:
    """An experiment's document: an arm for each trial block, or one if there are none."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > MAX_LINES:
        raise InputError(f"A gpjpp file has at most {MAX_LINES:,} lines.")
    common: dict[str, Any] = {}
    trials: dict[str, dict[str, Any]] = {}
    block = common
    for number, whole in lines:
        line = " ".join(re.split("[#!]", whole[:300])[0].split()).strip('\ufeff[]:,;" ')
        try:
            if setting := _setting(line):
                key, value = setting
                if block.setdefault(key, value) != value:
                    raise InputError(f"{key} is given twice, with different values.")
            elif _TRIAL.fullmatch(line):
                if (name := line[-MAX_NAME:]) in trials:
                    raise InputError(f"There are two blocks '{name}'.")
                block = trials[name] = {}
            else:
                _refuse_unless_title(line)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
    if not common and not any(trials.values()):
        raise InputError("The file has no gpjpp settings, such as: PopulationSize = 100")
    arms = {name: _arm(common | own) for name, own in (trials or {"gpjpp": {}}).items()}
    return {"description": "gpjpp settings, under the paper's protocol.", "arms": arms}


def _setting(line: str) -> tuple[str, Any] | None:
    for key, pattern in _PATTERNS.items():
        if found := pattern.match(line):
            return key, _value(key, line[found.end() :])
    return None


def _value(key: str, text: str) -> Any:
    name, usual = KEYS[key]
    if key in CHOICES:
        for number, spellings in enumerate(CHOICES[key]):
            if _letters(text) in map(_letters, spellings) or text == str(number):
                return spellings[0]
        accepts = ", ".join(f"{n} or {names[0]}" for n, names in enumerate(CHOICES[key]))
    elif isinstance(usual, bool):
        if key == "UseADFs" and _TRUTH.get(text.lower()):
            raise InputError(
                "UseADFs must be false: evolab has no automatically defined functions."
            )
        if text.lower() in _TRUTH:
            return _TRUTH[text.lower()]
        accepts = "true or false"
    elif key.endswith("Probability"):
        if 0 <= (percent := _number(text.removesuffix("%"))) <= 100:
            return percent / 100
        accepts = "a percentage from 0 to 100"
    elif key == "GoodRuns":
        if (runs := _number(text)) in range(MAX_GOOD_RUNS + 1):
            return int(runs)
        accepts = f"a whole number from 0 to {MAX_GOOD_RUNS:,}"
    else:
        setting = describe(OthelloSettings)[name]
        try:
            return setting.convert(_number(text))
        except InputError:
            accepts = setting.accepts
    raise InputError(f"{key} accepts {accepts}, not '{excerpt(text)}'.")


def _number(text: str) -> float:
    """NaN if it is none. A comma may be a decimal one, but `1,000` could be either."""
    found = re.fullmatch(r"\+?([0-9]+(\.[0-9]*|,[0-9]{1,2})?|\.[0-9]+)([eE][+-]?[0-9]+)? ?", text)
    return float(text.replace(",", ".") if found else "nan")


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).lower()


def _refuse_unless_title(line: str) -> None:
    """A misspelt setting must not pass for a title, and leave the paper's value in force."""
    words = re.split(rf"{_SEPARATOR}+", line)
    if _OUTPUT.fullmatch(words[0]):  # what gpjpp prints has no effect on a run
        return
    names = [_letters(key) for key in KEYS]
    given = " ".join(words[:-1] or words)
    near = len(given) < 40 and get_close_matches(_letters(given), names, cutoff=0.8)
    if near or _ASSIGNMENT.fullmatch(line):
        raise InputError(f"gpjpp has no setting '{excerpt(given)}'.{suggest(given, KEYS)}")


def _arm(given: dict[str, Any]) -> dict[str, Any]:
    values = {key: given.get(key, usual) for key, (_, usual) in KEYS.items()}
    settings = {name: values[key] for key, (name, _) in KEYS.items() if name} | {
        "constants": False,
        "deme_size": values["DemeSize"] * values["DemeticGrouping"],
        "size_penalty": float(values["ComplexityAffectsFitness"]),
        "attempts": ATTEMPTS if values["GoodRuns"] else 1,
    }
    try:
        read_settings(OthelloSettings, settings)
    except InputError as error:  # a combination that is refused, in the file's own words
        theirs = {f"'{name}'": key for key, (name, _) in KEYS.items()}
        raise InputError(re.sub(r"'\w+'", lambda m: theirs.get(m[0], m[0]), str(error))) from None
    return PAPER_PROTOCOL | {"runs": values["GoodRuns"] or 1} | settings
