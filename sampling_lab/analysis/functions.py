"""A user's own function as the statistic."""

import inspect
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.validation import Array, Estimator, format_count
from sampling_lab.analysis import catalog
from sampling_lab.analysis.dataset import Dataset, Layout
from sampling_lab.analysis.design import Statistic


def build_statistic(
    function: Estimator,
    dataset: Dataset,
    name: str = "",
    takes_series: bool = False,
    takes_labels: bool = False,
) -> Statistic:
    """A function of one sample is compared between two groups, or applied to paired differences."""
    name = name or str(getattr(function, "__name__", "<lambda>")).replace("<lambda>", "statistic")
    parameters = _get_parameters(function)
    is_vectorized = parameters.pop("axis", None) is not None
    required_count = _count_required(list(parameters.values()))
    _check_signature(function, name, required_count, dataset.layout)
    labels = dataset.response.labels if takes_labels else None
    if dataset.layout is Layout.PAIRS and required_count < 2:  # differences of 0s and 1s
        if dataset.response.label_count > 2:
            raise ValueError(
                f"statistic={name} takes one sample, but labels have no differences. Pass a "
                "function of both samples, or success= with the label to count."
            )
        labels = None
    takes_series = takes_series and not is_vectorized and dataset.layout is not Layout.TABLE
    if takes_series or labels:
        first_label_index = 1 if dataset.layout is Layout.RELATION else 0  # x holds numbers
        function = _convert_arguments(function, name, labels, first_label_index, takes_series)

    measure = name.replace("{", "{{").replace("}", "}}")
    statistic = Statistic(
        name, measure + "{of_response}", catalog.ANY_ESTIMATOR, catalog.choose_bootstrap, function
    )
    match dataset.layout:
        case Layout.ONE_SAMPLE | Layout.TABLE:
            return statistic
        case Layout.RELATION:
            return replace(statistic, measure=statistic.measure + " against {explanatory}")
        case Layout.TWO_GROUPS | Layout.PAIRS if required_count > 1:
            return replace(statistic, measure=statistic.measure + " for {first} and {second}")
        case Layout.TWO_GROUPS:
            difference = catalog.subtract_results(function)
            return replace(statistic, estimator=difference, comparison="minus", no_effect=0)
        case Layout.PAIRS:
            measure += " of the differences{in_response} ({first} minus {second})"
            return replace(statistic, measure=measure, of_differences=True)
    raise ValueError(
        f"A function as statistic cannot take {dataset.layout.value}. Select two groups with "
        "order=, or omit response and explanatory so that the function takes the whole table."
    )


def _get_parameters(function: Estimator) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except ValueError:  # some built-in functions, such as max, have no signature
        return {}


def _count_required(parameters: list[inspect.Parameter]) -> int:
    """The number of samples that a function needs. `*samples` counts as two."""
    return sum(
        2 if each.kind is each.VAR_POSITIONAL else each.default is each.empty
        for each in parameters
        if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
    )


def _check_signature(function: Estimator, name: str, required_count: int, layout: Layout) -> None:
    if layout is Layout.RELATION:
        sample_count = 2
    elif layout in (Layout.TWO_GROUPS, Layout.PAIRS):
        sample_count = 2 if required_count > 1 else 1
    else:
        sample_count = 1
    try:
        inspect.signature(function).bind(*range(sample_count))
    except ValueError:  # it has no signature
        return
    except TypeError as error:
        raise TypeError(
            f"statistic={name} must take {format_count(sample_count, 'argument')} for "
            f"{layout.value}: {error}."
        ) from None


def _convert_arguments(
    function: Estimator,
    name: str,
    labels: tuple[Hashable, ...] | None,
    first_label_index: int,
    takes_series: bool,
) -> Estimator:
    """Resampling uses arrays of numbers. `function` gets the user's own labels, or Series."""
    values = pd.Index(labels or (), tupleize_cols=False).to_numpy()

    def call_function(*samples: Array) -> object:
        arrays = [
            values[sample.astype(np.intp)] if labels and index >= first_label_index else sample
            for index, sample in enumerate(samples)
        ]
        return function(*(map(pd.Series, arrays) if takes_series else arrays))

    call_function.__name__ = name
    return call_function
