"""The explorers. Each function returns a live figure; end a cell with it to see it.

A `population` is a list, array, Series or `scipy.stats` model of your own, or one of the names
"exam marks", "kombucha", "flight delays" and "exponential". Each takes `rng`: a seed, a Generator
or some text, such as your name. Without it, everybody sees the same samples.
"""

from sampling_lab.explorers.adjusted_slope import adjusted_slope
from sampling_lab.explorers.bayesian_updating import bayesian_updating
from sampling_lab.explorers.bootstrap import bootstrap
from sampling_lab.explorers.boxes import boxes
from sampling_lab.explorers.coverage_lab import coverage_lab
from sampling_lab.explorers.custom import custom
from sampling_lab.explorers.data_form.explorer import your_data
from sampling_lab.explorers.draw_population import draw_population
from sampling_lab.explorers.ladder import ladder
from sampling_lab.explorers.line_fan import line_fan
from sampling_lab.explorers.many_bootstraps import many_bootstraps
from sampling_lab.explorers.one_sample import one_sample
from sampling_lab.explorers.p_curve import p_curve
from sampling_lab.explorers.prediction_bands import prediction_bands
from sampling_lab.explorers.proportion_coverage import proportion_coverage
from sampling_lab.explorers.race import race
from sampling_lab.explorers.reverse_shift import reverse_shift
from sampling_lab.explorers.sampling import sampling
from sampling_lab.explorers.sampling_designs import sampling_designs
from sampling_lab.explorers.several_groups import several_groups
from sampling_lab.explorers.shuffling import shuffling_steps
from sampling_lab.explorers.sketch import sketch
from sampling_lab.explorers.sliding import sliding
from sampling_lab.explorers.stepping import resampling_steps, sampling_steps
from sampling_lab.explorers.t_statistic import t_statistic
from sampling_lab.explorers.tail_area import tail_area
from sampling_lab.explorers.two_errors import two_errors
from sampling_lab.explorers.two_groups import two_groups
from sampling_lab.explorers.two_posteriors import two_posteriors

__all__ = [
    "adjusted_slope",
    "bayesian_updating",
    "bootstrap",
    "boxes",
    "coverage_lab",
    "custom",
    "draw_population",
    "ladder",
    "line_fan",
    "many_bootstraps",
    "one_sample",
    "p_curve",
    "prediction_bands",
    "proportion_coverage",
    "race",
    "resampling_steps",
    "reverse_shift",
    "sampling",
    "sampling_designs",
    "sampling_steps",
    "several_groups",
    "shuffling_steps",
    "sketch",
    "sliding",
    "t_statistic",
    "tail_area",
    "two_errors",
    "two_groups",
    "two_posteriors",
    "your_data",
]
