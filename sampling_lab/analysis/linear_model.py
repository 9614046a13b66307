"""A least-squares model of named columns, with indicator variables for labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from helpers import regression
from helpers.validation import Array, check_choice
from sampling_lab.analysis import columns as column_io
from sampling_lab.analysis.columns import Column, Indices
from sampling_lab.analysis.request import format_labels

INTERCEPT = "intercept"
MAX_MATRIX_SIZE = 20_000_000
# Together, units with less leverage add less than this to 1 / degrees of freedom.
MIN_UNIT_LEVERAGE = 0.001
BLOCK_VALUES = 1_000_000


@dataclass(frozen=True)
class ModelMatrix:
    """The design matrix. Its columns are centred, which keeps precision for large values."""

    columns: tuple[Column, ...]

    @cached_property
    def terms(self) -> list[tuple[str, Column]]:
        """The name of each coefficient after the intercept, and the column that it belongs to."""
        return [
            (name, column)
            for column in self.columns
            for name in (
                [str(column.name)]
                if column.labels is None
                else [f"{column.name}: {label}" for label in column.labels[1:]]
            )
        ]

    @property
    def names(self) -> list[str]:
        names = [name for name, _ in self.terms]
        return [f"({INTERCEPT})" if INTERCEPT in names else INTERCEPT, *names]

    @cached_property
    def centers(self) -> Array:
        return np.array(
            [column.values.mean() if column.labels is None else 0 for _, column in self.terms]
        )

    @cached_property
    def values(self) -> Array:
        if len(self.columns[0].values) * len(self.names) > MAX_MATRIX_SIZE:
            raise ValueError(
                f"{len(self.columns[0].values):,} rows × {len(self.names)} coefficients is over "
                f"the limit of {MAX_MATRIX_SIZE:,}. Pass fewer explanatory columns or labels."
            )
        return self.encode_columns(self.columns)

    @property
    def uncenter(self) -> Array:
        """Converts the coefficients of the centred columns to those of the originals."""
        matrix = np.eye(len(self.names))
        matrix[0, 1:] = -self.centers
        return matrix

    def encode_columns(self, columns: Sequence[Column]) -> Array:
        parts = [np.ones(len(columns[0].values))]
        for column in columns:
            indicators = [1.0 * (column.values == code) for code in range(1, column.label_count)]
            parts += [column.values] if column.labels is None else indicators
        matrix = np.array(parts).T
        matrix[:, 1:] -= self.centers
        return matrix

    def encode_rows(self, rows: pd.DataFrame) -> Array:
        """The matrix for new cases. A case with a missing value gets a row of NaN."""
        columns = []
        for fitted in self.columns:
            if fitted.name not in rows.columns:
                raise ValueError(f"new_rows has no column {fitted.name!r}, which the model uses.")
            series = column_io.get_series(rows, fitted.name, "new_rows")
            is_present = series.notna().to_numpy()
            if fitted.labels is None and is_present.any() and not column_io.is_numeric(series):
                raise TypeError(f"The column {fitted.name!r} of new_rows must hold numbers.")
            column = column_io.read_column(series, "new_rows", fitted.labels is not None)
            if fitted.labels is not None:
                column = column.select_labels(fitted.labels)
            if (is_unknown := is_present & np.isnan(column.values)).any():
                raise ValueError(
                    f"The column {fitted.name!r} of new_rows has the unknown label "
                    f"{series[is_unknown].tolist()[0]!r}. The model's labels are "
                    f"{format_labels(fitted.labels or ())}."
                )
            columns.append(replace(column, labels=fitted.labels))
        matrix = self.encode_columns(columns)
        matrix[np.isnan(np.array([column.values for column in columns])).any(axis=0)] = np.nan
        return matrix


@dataclass(frozen=True)
class LinearModel:
    matrix: ModelMatrix
    response: Array
    coefficients: Array  # of the centred columns, as `covariance` is
    covariance: Array
    degrees_of_freedom: float
    units: Indices | None = None  # each case's sampling unit, if `covariance` is a robust one

    def compute_degrees(self, contrasts: Array) -> Array:
        """The degrees of freedom of each row of `contrasts @ coefficients`.

        Such an estimate is a weighted sum of the responses. A robust error rests on the units with
        large weights, so it has one degree fewer than their effective number (Satterthwaite).
        """
        if self.units is None:
            return np.full(len(contrasts), float(self.degrees_of_freedom))
        basis, to_coefficients, _ = regression.decompose_matrix(self.matrix.values, self.response)
        leverages = np.vecdot(basis, basis)
        # A case with leverage 1 takes its error from all the others.
        is_counted = leverages < 1 - regression.TOLERANCE
        is_counted &= np.bincount(self.units, leverages)[self.units] > MIN_UNIT_LEVERAGE
        rows = np.flatnonzero(is_counted)[self.units[is_counted].argsort()]
        basis, starts = basis[rows], np.unique(self.units[rows], return_index=True)[1]
        directions = contrasts @ to_coefficients
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        concentrations = []
        for block in np.array_split(directions, 1 + len(directions) * len(rows) // BLOCK_VALUES):
            variance_fractions = np.add.reduceat((basis @ block.T) ** 2, starts)
            concentrations.append((variance_fractions**2).sum(axis=0))
        with np.errstate(divide="ignore"):
            effective_counts: Array = 1 / np.concatenate(concentrations)
        return np.clip(effective_counts - 1, 1, self.degrees_of_freedom)

    @cached_property
    def fitted(self) -> Array:
        return np.asarray(self.matrix.values @ self.coefficients)

    @property
    def residual_degrees_of_freedom(self) -> int:
        return len(self.response) - len(self.coefficients)

    @cached_property
    def residual_variance(self) -> float:
        residuals = self.response - self.fitted
        return float(residuals @ residuals / self.residual_degrees_of_freedom)

    @cached_property
    def r_squared(self) -> float:
        total = self.response.var() * len(self.response)
        return float(1 - self.residual_variance * self.residual_degrees_of_freedom / total)

    def predict_rows(self, new_rows: object, interval: str, level: float) -> pd.DataFrame:
        check_choice(interval, ("prediction", "confidence"), "interval")
        if isinstance(new_rows, pd.Series) and self.matrix.columns[0].name in new_rows.index:
            new_rows = new_rows.to_dict()  # one row of a table
        if isinstance(new_rows, Mapping):
            has_lists = any(np.ndim(column) for column in new_rows.values())
            rows = pd.DataFrame(new_rows if has_lists else [new_rows])
        elif isinstance(new_rows, pd.DataFrame):
            rows = new_rows
        elif len(self.matrix.columns) == 1:
            rows = pd.Series(new_rows).to_frame(self.matrix.columns[0].name)
        else:
            names = format_labels(column.name for column in self.matrix.columns)
            raise TypeError(f"new_rows must be a DataFrame or a dict with the columns {names}.")
        matrix = self.matrix.encode_rows(rows)
        estimates = matrix @ self.coefficients
        variances = ((matrix @ self.covariance) * matrix).sum(axis=1)
        degrees: Array | float = self.degrees_of_freedom
        if interval == "prediction":
            variances += self.residual_variance
        else:
            degrees = self.compute_degrees(matrix)
        margins = special.stdtrit(degrees, (1 + level) / 2) * np.sqrt(variances)
        limits = {"low": estimates - margins, "high": estimates + margins}
        return pd.DataFrame({"estimate": estimates, **limits}, rows.index)


def fit_coefficients(matrix: ModelMatrix, response: Column) -> Array:
    """The coefficients, or an error that names the column at fault."""
    if len(response.values) <= len(matrix.names):
        raise ValueError(
            f"{len(matrix.names)} coefficients need more than {len(response.values)} complete "
            f"cases of {response.name!r}. Pass fewer explanatory columns, or more rows."
        )
    try:
        return regression.fit_least_squares(matrix.values, response.values)
    except regression.CollinearityError as error:
        index = error.column_index
    earlier, redundant = matrix.values[:, :index], matrix.values[:, index]
    weights = regression.fit_least_squares(earlier, redundant) * earlier.std(axis=0)
    name = matrix.terms[index - 1][1].name
    sources = {
        column.name: None
        for (_, column), weight in zip(matrix.terms, weights[1:], strict=False)
        if abs(weight) > 1e-6 * redundant.std() and column.name != name
    }
    raise ValueError(
        f"The explanatory column {name!r} is collinear with {format_labels(sources)}, so their "
        f"coefficients cannot be separated. Remove {name!r} from explanatory."
    )
