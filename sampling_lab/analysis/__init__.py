"""From a table to a conclusion: `analyze_data`.

api.py          the public functions
inputs.py       lists, counts and summaries as tables
selection.py    the columns in their roles, validated, as a `Dataset`
catalog.py      each statistic, with its methods and its default
naming.py       from the `statistic` argument to an entry of the catalog
inference.py    the interval and the p-value, from one function
methods/        the formulas and simulations
outcome.py      a method applied at one level and null value
result.py       `Analysis`, which wording.py, display.py and picture.py present
"""

from sampling_lab.analysis.api import analyze_data, list_methods, list_statistics
from sampling_lab.analysis.result import Analysis
from sampling_lab.analysis.sample_size import find_sample_size
from sampling_lab.analysis.summary import SummaryStatistics

__all__ = [
    "Analysis",
    "SummaryStatistics",
    "analyze_data",
    "find_sample_size",
    "list_methods",
    "list_statistics",
]
