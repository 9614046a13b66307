"""The questions in the form's first menu, and the column roles that each needs."""

from dataclasses import dataclass
from enum import Enum, auto

DIFFERENCE, TWO_PROPORTIONS = "difference between groups", "difference between proportions"


class Explanatory(Enum):
    NONE = auto()
    TWO_GROUPS = auto()
    ALL_GROUPS = auto()
    ONE_COLUMN = auto()
    SEVERAL_COLUMNS = auto()


@dataclass(frozen=True)
class Design:
    statistic: str  # its name in `analyze_data`
    explanatory: Explanatory = Explanatory.NONE
    has_label_response: bool = False
    default_null: float | None = 0  # None if the null hypothesis is not a single value
    paired_statistic: str | None = None  # the name for pairs, where it differs

    @property
    def has_groups(self) -> bool:
        return self.explanatory in (Explanatory.TWO_GROUPS, Explanatory.ALL_GROUPS)


DESIGNS = {
    **{name: Design(name) for name in ("mean", "median", "lower quartile", "upper quartile")},
    "SD": Design("SD", default_null=1),
    "proportion": Design("proportion", has_label_response=True, default_null=0.5),
    "goodness of fit": Design("goodness of fit", has_label_response=True, default_null=None),
    DIFFERENCE: Design("difference in means", Explanatory.TWO_GROUPS),
    "difference in medians": Design(
        "difference in medians", Explanatory.TWO_GROUPS, paired_statistic="median difference"
    ),
    "ratio of means": Design("ratio of means", Explanatory.TWO_GROUPS, default_null=1),
    TWO_PROPORTIONS: Design("difference in proportions", Explanatory.TWO_GROUPS, True),
    "relative risk": Design("relative risk", Explanatory.TWO_GROUPS, True, 1),
    "odds ratio": Design("odds ratio", Explanatory.TWO_GROUPS, True, 1),
    "several groups": Design("several groups", Explanatory.ALL_GROUPS, default_null=None),
    "two-way table": Design("two-way table", Explanatory.ALL_GROUPS, True, None),
    "slope": Design("slope", Explanatory.ONE_COLUMN),
    "correlation": Design("correlation", Explanatory.ONE_COLUMN),
    "regression": Design("regression", Explanatory.SEVERAL_COLUMNS),
}
