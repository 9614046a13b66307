"""`Analysis`: what `analyze_data` returns."""

from functools import cached_property
from typing import TYPE_CHECKING, TypedDict, Unpack

import pandas as pd

from helpers.intervals import Interval
from helpers.validation import Array
from sampling_lab.analysis import display, wording
from sampling_lab.analysis.design import Design
from sampling_lab.analysis.inference import TextbookTest
from sampling_lab.analysis.outcome import compute_outcome
from sampling_lab.analysis.request import Null

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Hypothesis(TypedDict, total=False):
    null: Null
    alternative: str
    level: float


class Analysis:
    """An estimate with its interval and p-value. A notebook displays it with a picture.

    An F or χ² test has a `p_value`, and None as its `estimate`, `standard_error` and `interval`.
    In a multiple regression, these four belong to the first explanatory column.
    """

    def __init__(
        self, design: Design, method: str | None, null: Null, alternative: str, level: float
    ) -> None:
        self._outcome = outcome = compute_outcome(design, method, null, alternative, level)
        self._requested_method = method
        inference, model = outcome.fit.inference, outcome.fit.model
        self.statistic: str = design.statistic.name
        self.method: str = outcome.method
        self.null: Null = design.probabilities or outcome.null
        self.alternative: str = alternative
        self.level: float = outcome.level
        self.estimate: float | None = inference.estimate if inference else None
        self.standard_error: float | None = inference.standard_error if inference else None
        self.interval: Interval | None = outcome.interval
        self.p_value: float | None = outcome.p_value
        self.r_squared: float | None = model.r_squared if model else None
        self.rows_used: int = design.dataset.rows_used
        self.rows_left_out: int = sum(design.dataset.left_out.values())

    @property
    def table(self) -> pd.DataFrame:
        """A row for each coefficient, for each pair of groups, or for the one estimate."""
        return self._outcome.table.copy()

    @property
    def groups(self) -> pd.DataFrame | None:
        """Each sample's n, mean and SD, or its counts."""
        return display.tabulate_groups(self._outcome)

    @property
    def expected(self) -> pd.DataFrame | None:
        """The counts that a χ² test expects under the null hypothesis."""
        return self._outcome.fit.expected

    @property
    def textbook(self) -> TextbookTest | None:
        """The t, z, F or χ² of a hand calculation."""
        return self._outcome.textbook

    @property
    def simulated(self) -> Array | None:
        """The bootstrap or null distribution in the picture, if it shows one."""
        return self._outcome.simulated

    @cached_property
    def conclusion(self) -> str:
        return wording.write_conclusion(self._outcome)

    @property
    def conditions(self) -> list[str]:
        return wording.list_conditions(self._outcome)

    @property
    def notes(self) -> list[str]:
        return wording.list_notes(self._outcome)

    def revise(self, **changes: Unpack[Hypothesis]) -> Analysis:
        """The same analysis with another `level`, `null` or `alternative`, and no new resamples."""
        current: Hypothesis = {
            "null": self.null,
            "alternative": self.alternative,
            "level": self.level,
        }
        return Analysis(self._outcome.design, self._requested_method, **(current | changes))

    def predict(self, new_rows: object, interval: str = "prediction") -> pd.DataFrame:
        """`estimate`, `low` and `high` for each of `new_rows`, a DataFrame or a dict.

        A "prediction" interval is for one new case, and a "confidence" interval for the mean.
        """
        if self._outcome.fit.model is None:
            raise ValueError(
                f"predict needs a slope or a regression, not the {self.statistic}. Call "
                "analyze_data with statistic='regression'."
            )
        return self._outcome.fit.model.predict_rows(new_rows, interval, self.level)

    def draw(self, data_ax: Axes, result_ax: Axes) -> None:
        """Draw the data on one panel, and the interval or the test on another."""
        from sampling_lab.analysis import picture  # matplotlib is slow to import

        picture.draw_outcome(data_ax, result_ax, self._outcome)

    def plot(self) -> None:
        """Show the data above the simulated distribution."""
        from sampling_lab.analysis import picture

        picture.show_outcome(self._outcome, self.conclusion)

    def to_html(self) -> str:
        """The report, without the picture."""
        return display.render_html(self._outcome)

    def _repr_html_(self) -> str:
        from sampling_lab.analysis import picture

        return display.render_html(self._outcome, picture.render_png(self._outcome))

    def __repr__(self) -> str:
        return display.render_text(self._outcome)
