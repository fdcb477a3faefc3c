"""Least-squares fits, written out in the names of their variables."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from flyorch.lab.views import View

Model = Literal["linear", "quadratic", "power", "exponential"]
Numbers = NDArray[np.floating[Any]]
COEFFICIENTS: dict[Model, int] = {"linear": 2, "power": 2, "quadratic": 3, "exponential": 3}
STEEPEST = 30  # e-foldings across the data


def figure(value: float, digits: int = 5) -> float:
    """Round to significant digits, and never to -0."""
    return float(f"{value:.{digits}g}") + 0.0


class CannotFit(Exception):
    """This says why the points do not suit the model."""


class Fit(View):
    model: Model
    equation: str
    coefficients: list[float]  # in the order of the equation
    r_squared: float | None  # none when y never changes
    rmse: float
    points: int

    def predict(self, x: Numbers) -> Numbers:
        return _curve(self.model, self.coefficients, x)


def fit(model: Model, xs: Sequence[float], ys: Sequence[float], x_name: str, y_name: str) -> Fit:
    x, y = np.asarray(xs, float), np.asarray(ys, float)
    # With no more places than coefficients, any model would fit perfectly.
    if (places := len(set(xs))) < (needed := COEFFICIENTS[model] + 1):
        raise CannotFit(f"The {model} model needs {needed} values of {x_name}, not {places}.")
    with np.errstate(all="ignore"):
        coefficients = _solve(model, x, y, x_name)
        squares = float(np.sum((y - _curve(model, coefficients, x)) ** 2))
    if not math.isfinite(squares):
        raise CannotFit(f"The {model} model overflows on these readings.")
    return Fit(
        model=model,
        equation=f"{y_name} = {_formula(model, coefficients, x, y, x_name)}",
        coefficients=coefficients,
        r_squared=round(1 - squares / float(np.sum((y - y.mean()) ** 2)), 6) + 0.0 if np.ptp(y) else None,
        rmse=figure(round(math.sqrt(squares / len(y)), 9), 4),
        points=len(y),
    )


def fit_all(xs: Sequence[float], ys: Sequence[float], x_name: str, y_name: str) -> list[Fit]:
    """Return every model that suits the points, best first by the Bayesian information criterion."""
    fits = [fit("linear", xs, ys, x_name, y_name)]
    for model in list(COEFFICIENTS)[1:]:
        with suppress(CannotFit):
            fits.append(fit(model, xs, ys, x_name, y_name))
    # Readings have five digits. Fits that differ by less are equally good, and the simpler one wins.
    floor = 1e-4 * max(map(abs, ys)) or 1.0
    price = math.log(len(ys)) / (2 * len(ys))  # of one coefficient
    return sorted(fits, key=lambda one: math.log(max(one.rmse, floor)) + price * len(one.coefficients))


def _curve(model: Model, coefficients: Sequence[float], x: Numbers) -> Numbers:
    if model == "power":
        return coefficients[0] * x ** coefficients[1]
    if model == "exponential":
        return np.asarray(coefficients[0] * np.exp(coefficients[1] * x) + coefficients[2])
    return np.asarray(np.polyval(coefficients, x), float)


def _solve(model: Model, x: Numbers, y: Numbers, x_name: str) -> list[float]:
    if model == "power":
        if x.min() <= 0:
            raise CannotFit(f"The power model needs every {x_name} above 0.")
        logs = np.log(x / x.max())
        power, (scale,) = _separable(lambda rate: np.exp(rate * logs)[:, None], y, float(np.ptp(logs)))
        return [float(scale / x.max() ** power), power]
    if model == "exponential":
        shifted, ones, span = x - x.mean(), np.ones(len(x)), float(np.ptp(x))
        rate, (scale, offset) = _separable(lambda rate: np.c_[np.exp(rate * shifted), ones], y, span)
        return [float(scale * np.exp(-rate * x.mean())), rate, offset]
    return _linear(np.vander(x, COEFFICIENTS[model]), y)


def _linear(columns: Numbers, y: Numbers) -> list[float]:
    return [float(value) for value in np.linalg.lstsq(columns, y, rcond=None)[0]]


def _separable(columns: Callable[[float], Numbers], y: Numbers, span: float) -> tuple[float, list[float]]:
    """Only the rate is not linear, so a scan over it needs no starting guess and cannot diverge."""
    from scipy.optimize import minimize_scalar

    def squares(rate: float) -> float:
        return float(np.sum((y - columns(rate) @ _linear(columns(rate), y)) ** 2))

    rates = np.linspace(-STEEPEST, STEEPEST, 120) / span
    best = int(np.argmin([squares(rate) for rate in rates]))
    bounds = (rates[max(best - 1, 0)], rates[min(best + 1, len(rates) - 1)])
    rate = float(minimize_scalar(squares, bounds=bounds, method="bounded", options={"xatol": 1e-9 / span}).x)
    return rate, _linear(columns(rate), y)


def _formula(model: Model, coefficients: Sequence[float], x: Numbers, y: Numbers, name: str) -> str:
    """Write the fit with the fewest digits, from four, that give its curve, as terms can nearly cancel."""
    fitted = _curve(model, coefficients, x)
    for digits in range(4, 16):
        shown = [figure(value, digits) for value in coefficients]
        if np.abs(_curve(model, shown, x) - fitted).max() <= 1e-3 * np.abs(y).max():
            break
    if model in ("linear", "quadratic"):  # the solver's dust is no term
        sizes = np.abs(np.vander(x, len(shown)) * shown).max(axis=0)
        shown = [value if size > 1e-9 * sizes.max() else 0 for value, size in zip(shown, sizes, strict=True)]
    terms = [f"{value:.{digits}g}" for value in shown]
    pattern = {
        "linear": "{0} * {x} + {1}",
        "quadratic": "{0} * {x}^2 + {1} * {x} + {2}",
        "power": "{0} * {x}^{1}",
        "exponential": "{0} * exp({1} * {x}) + {2}",
    }[model]
    return pattern.format(*terms, x=name).replace("+ -", "- ")
