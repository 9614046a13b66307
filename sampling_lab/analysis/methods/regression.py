"""A slope, or the coefficients of a multiple regression."""

import math
from dataclasses import replace

import numpy as np

from helpers import regression
from helpers.validation import Array, EstimationError
from sampling_lab.analysis.dataset import Dataset
from sampling_lab.analysis.design import Design, Fit
from sampling_lab.analysis.inference import TextbookTest, build_pivot, build_textbook_test
from sampling_lab.analysis.linear_model import LinearModel, ModelMatrix, fit_coefficients
from sampling_lab.analysis.methods import jackknife, resampling

MAX_EXACT_CLUSTERS = 1_000  # with more, one cluster's pull on its own residuals is ignored


def fit_t(design: Design) -> Fit:
    """The textbook's standard errors."""
    dataset, matrix = design.dataset, ModelMatrix(design.dataset.explanatory)
    response = dataset.response.values
    coefficients = fit_coefficients(matrix, dataset.response)
    covariance = regression.compute_covariance(matrix.values, response, robust=False)
    degrees = len(response) - len(coefficients)
    model = LinearModel(matrix, response, coefficients, covariance, degrees)
    if model.residual_variance <= (64 * math.ulp(np.abs(response).max())) ** 2:
        raise ValueError(
            f"The explanatory columns determine {dataset.response.name!r} exactly, so there is no "
            "error to estimate. Remove from explanatory any column that it was computed from."
        )
    return _summarize_model(model)


def _get_model(design: Design) -> LinearModel:
    model = design.fit_method("least squares", fit_t).model
    assert model is not None
    return model


def _summarize_model(model: LinearModel) -> Fit:
    uncenter = model.matrix.uncenter
    errors = np.sqrt((uncenter @ model.covariance @ uncenter.T).diagonal().clip(0))
    estimates, degrees = uncenter @ model.coefficients, model.compute_degrees(uncenter)
    rows = {
        name: build_pivot(float(estimates[index]), float(errors[index]), float(degrees[index]))
        for index, name in enumerate(model.matrix.names)
    }
    return Fit(rows[model.matrix.names[1]], rows, model=model)


def fit_robust_t(design: Design) -> Fit:
    model = _get_model(design)
    covariance = regression.compute_covariance(model.matrix.values, model.response)
    units = design.dataset.case_units
    return _summarize_model(replace(model, covariance=covariance, units=units))


def fit_jackknife(design: Design) -> Fit:
    model, dataset = _get_model(design), design.dataset
    if dataset.cluster and dataset.unit_count <= MAX_EXACT_CLUSTERS:
        changes = _delete_each_cluster(model, dataset)
    else:
        influence = regression.compute_influence(model.matrix.values, model.response)
        changes = np.column_stack([jackknife.sum_by_unit(dataset, each) for each in influence.T])
    covariance = jackknife.compute_jackknife_covariance(dataset, changes)
    degrees = min(jackknife.get_degrees_of_freedom(dataset), model.residual_degrees_of_freedom)
    return _summarize_model(
        replace(model, covariance=covariance, degrees_of_freedom=degrees, units=dataset.case_units)
    )


def _delete_each_cluster(model: LinearModel, dataset: Dataset) -> Array:
    """How far the coefficients move without each cluster, with no refitting."""
    assert dataset.cluster is not None
    basis, to_coefficients, _ = regression.decompose_matrix(model.matrix.values, model.response)
    residuals, codes = model.response - model.fitted, dataset.cluster.codes
    changes = []
    for rows in np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1]):
        block = basis[rows]
        remainder = np.eye(basis.shape[1]) - block.T @ block
        if np.linalg.eigvalsh(remainder)[0] < regression.TOLERANCE:
            label = (dataset.cluster.labels or ())[codes[rows[0]]]
            raise EstimationError(
                f"a coefficient is undefined without the cluster {label!r} of "
                f"{dataset.cluster.name!r}. Remove from explanatory the column that identifies it."
            )
        changes.append(np.linalg.solve(remainder, block.T @ residuals[rows]))
    return np.asarray(np.array(changes) @ to_coefficients.T)


def _bootstrap_model(design: Design) -> Array:
    model = _get_model(design)
    return regression.bootstrap_coefficients(
        model.matrix.values, model.response, n_resamples=design.n_resamples, rng=design.create_rng()
    )


def simulate_first_coefficient(design: Design) -> Array:
    return _bootstrap_model(design)[:, 1]


def fit_percentile(design: Design) -> Fit:
    model, resampled = _get_model(design), _bootstrap_model(design)
    uncenter = model.matrix.uncenter
    fits = [
        resampling.fit_resamples(design, float(estimate), column)
        for estimate, column in zip(
            uncenter @ model.coefficients, uncenter @ resampled.T, strict=True
        )
    ]
    rows = {
        name: fit.inference
        for name, fit in zip(model.matrix.names, fits, strict=True)
        if fit.inference
    }
    covariance = np.cov(resampled[~np.isnan(resampled[:, 0])].T)
    return replace(fits[1], rows=rows, model=replace(model, covariance=covariance))


def fit_named_method(name: str, design: Design) -> Fit:
    """A slope by one of `helpers.intervals.METHODS`. Predictions use the default's errors."""
    model = (fit_jackknife if design.dataset.is_survey else fit_robust_t)(design).model
    fit = resampling.fit_named_method(name, design)
    assert model is not None
    assert fit.inference is not None
    return replace(fit, rows={model.matrix.names[1]: fit.inference}, model=model)


def compute_t_test(design: Design, null: float, alternative: str) -> TextbookTest:
    model = _get_model(design)
    error = math.sqrt(model.covariance[1, 1])
    value = float(model.coefficients[1] - null) / error
    formula = f"SE = {error:.4g}, for equal scatter everywhere"
    return build_textbook_test(value, model.degrees_of_freedom, alternative, formula)
