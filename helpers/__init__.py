"""Everything that the Sampling Lab lessons import.

The statistics are seven short modules, written to be read:

    estimators.py   mean, median, variance and the rest
    resampling.py   sampling distributions and the bootstrap
    intervals.py    standard errors and confidence intervals
    testing.py      null distributions and p-values
    bayes.py        Bayes' rule with bars, and the reverse-shift
    trials.py       coverage and power: how often a method really succeeds
    regression.py   least squares with several variables

`validation.py` and `labels.py` check their arguments, and `engine` makes them fast. The explorers,
exercises and file reader belong to the `sampling_lab` package, and load on first use.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from helpers.bayes import bin_counts, credible_limit, likelihood_bars, posterior, reverse_shift
from helpers.estimators import (
    chi_square,
    correlation,
    dmeans,
    f_statistic,
    mean,
    median,
    slope,
    std,
    var,
)
from helpers.intervals import confidence_interval
from helpers.labels import from_counts
from helpers.resampling import bootstrap, sampling_distribution
from helpers.results import Interval
from helpers.testing import association_test, permutation_test, simulation_test
from helpers.trials import coverage, power

if TYPE_CHECKING:
    from helpers import plots
    from sampling_lab import explorers as explore
    from sampling_lab.analysis import SummaryStatistics, analyze_data, find_sample_size
    from sampling_lab.exercises import (
        UNCHANGED,
        Exercise,
        check,
        hint,
        predict,
        progress,
        question,
        solution,
    )
    from sampling_lab.homework import (
        Key,
        Mistake,
        Problem,
        Variant,
        ask_choice,
        ask_conclusion,
        ask_interval,
        ask_number,
        get_practice_data,
        open_assignment,
        start_practice,
    )
    from sampling_lab.io.reading import read_sample, read_table
    from sampling_lab.resources import load
    from sampling_lab.steps import try_this

__all__ = [
    "UNCHANGED",
    "Exercise",
    "Interval",
    "Key",
    "Mistake",
    "Problem",
    "SummaryStatistics",
    "Variant",
    "analyze_data",
    "ask_choice",
    "ask_conclusion",
    "ask_interval",
    "ask_number",
    "association_test",
    "bin_counts",
    "bootstrap",
    "check",
    "chi_square",
    "confidence_interval",
    "correlation",
    "coverage",
    "credible_limit",
    "dmeans",
    "explore",
    "f_statistic",
    "find_sample_size",
    "from_counts",
    "get_practice_data",
    "hint",
    "likelihood_bars",
    "load",
    "mean",
    "median",
    "open_assignment",
    "permutation_test",
    "plots",
    "posterior",
    "power",
    "predict",
    "progress",
    "question",
    "read_sample",
    "read_table",
    "reverse_shift",
    "sampling_distribution",
    "simulation_test",
    "slope",
    "solution",
    "start_practice",
    "std",
    "try_this",
    "var",
]


# Each lazily loaded name, as "module" or "module:attribute".
_LAZY_EXPORTS = {
    "plots": "helpers.plots",
    "explore": "sampling_lab.explorers",
    "load": "sampling_lab.resources:load",
    "read_sample": "sampling_lab.io.reading:read_sample",
    "read_table": "sampling_lab.io.reading:read_table",
    "analyze_data": "sampling_lab.analysis:analyze_data",
    "SummaryStatistics": "sampling_lab.analysis:SummaryStatistics",
    "find_sample_size": "sampling_lab.analysis:find_sample_size",
    "try_this": "sampling_lab.steps:try_this",
    "start_practice": "sampling_lab.homework:start_practice",
    "open_assignment": "sampling_lab.homework:open_assignment",
    "get_practice_data": "sampling_lab.homework:get_practice_data",
    "Problem": "sampling_lab.homework:Problem",
    "Variant": "sampling_lab.homework:Variant",
    "Key": "sampling_lab.homework:Key",
    "Mistake": "sampling_lab.homework:Mistake",
    "ask_number": "sampling_lab.homework:ask_number",
    "ask_interval": "sampling_lab.homework:ask_interval",
    "ask_choice": "sampling_lab.homework:ask_choice",
    "ask_conclusion": "sampling_lab.homework:ask_conclusion",
    "UNCHANGED": "sampling_lab.exercises:UNCHANGED",
    "Exercise": "sampling_lab.exercises:Exercise",
    "check": "sampling_lab.exercises:check",
    "hint": "sampling_lab.exercises:hint",
    "predict": "sampling_lab.exercises:predict",
    "progress": "sampling_lab.exercises:progress",
    "question": "sampling_lab.exercises:question",
    "solution": "sampling_lab.exercises:solution",
}


def __getattr__(name: str) -> object:
    """Import the plotting, widget and file libraries on first use."""
    if name not in _LAZY_EXPORTS:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return resolve_name(_LAZY_EXPORTS[name])


def __dir__() -> list[str]:
    return __all__
