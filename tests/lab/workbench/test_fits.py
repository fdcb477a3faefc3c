import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

from flyorch.lab.workbench.charts import cost
from flyorch.lab.workbench.experiments import Parameter
from flyorch.lab.workbench.fits import CannotFit, fit, fit_all
from flyorch.lab.workbench.series_tools import search

X = np.linspace(1, 40, 14)
SLIDER = Parameter(name="x", label="X", unit="", low=0, high=100, step=0.5, default=0)


def evaluate(equation, x):
    return eval(equation.partition(" = ")[2].replace("^", "**"), {"exp": np.exp, "time_ms": x})


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ("linear", "2.5 * time_ms - 7"),
        ("quadratic", "-0.25 * time_ms^2 + 3 * time_ms + 1"),
        ("power", "120 * time_ms^-0.5"),
        ("exponential", "-5 * exp(-0.05 * time_ms) + 5"),
        ("exponential", "0.002 * exp(0.3 * time_ms) - 40"),
    ],
)
def test_auto_finds_the_law_that_made_the_points(model, formula):
    equation = f"voltage_mv = {formula}"
    best = fit_all(list(X), list(evaluate(equation, X)), "time_ms", "voltage_mv")[0]
    assert (best.model, best.equation, best.r_squared) == (model, equation, 1)
    assert best.rmse < 1e-4


def test_noisy_points_give_the_least_squares_answer_with_its_r_squared_and_rmse():
    def law(x, a, b, c):
        return a * np.exp(b * x) + c

    y = law(X, -5, -0.08, 5) + np.random.default_rng(0).normal(0, 0.1, len(X))
    expected = curve_fit(law, X, y, (-5, -0.08, 5))[0]
    residuals = y - law(X, *expected)
    found = fit("exponential", list(X), list(y), "time_ms", "y")

    assert found.coefficients == pytest.approx(expected, rel=1e-4)
    assert found.rmse == pytest.approx(math.sqrt(np.mean(residuals**2)), rel=1e-3)
    assert found.r_squared == pytest.approx(1 - residuals.var() / y.var(), abs=1e-5)


def test_the_written_equation_is_the_fitted_curve_even_where_terms_cancel():
    x = np.linspace(199, 200, 11)
    y = (x - 199.4) ** 2 * 1.23456789
    assert evaluate(fit("quadratic", list(x), list(y), "time_ms", "y").equation, x) == pytest.approx(
        y, abs=1e-3
    )


@pytest.mark.parametrize("level", [0, 20])
def test_a_flat_line_has_no_r_squared(level):
    best = fit_all(list(X), [level] * len(X), "x", "y")[0]
    assert (best.equation, best.r_squared, best.rmse) == (f"y = 0 * x + {level}", None, 0)


def test_points_that_do_not_suit_a_model_are_refused_and_left_out_of_auto():
    with pytest.raises(CannotFit, match="needs 4 values of x, not 3"):
        fit("quadratic", [1, 2, 3, 3], [1, 4, 9, 8], "x", "y")
    with pytest.raises(CannotFit, match="every x above 0"):
        fit("power", [0, 1, 2], [0, 1, 4], "x", "y")
    assert [one.model for one in fit_all([0, 1, 2], [0, 1, 4], "x", "y")] == ["linear"]


@pytest.mark.parametrize(
    ("goal", "target", "reading", "best"),
    [
        ("maximize", None, lambda x: max(3 - abs(x - 20) / 5, 5 - abs(x - 71.5) / 5), 71.5),
        ("maximize", None, lambda x: int(x >= 37), 37),
        ("minimize", None, lambda x: None if x < 62 else x, 62),
        ("target", 49, lambda x: x * x, 7),
    ],
)
def test_the_search_copes_with_two_peaks_steps_and_gaps(goal, target, reading, best):
    costs = {}

    def judge(x):
        assert x not in costs
        return costs.setdefault(x, cost(reading(x), goal, target))

    search(SLIDER, 0, 100, 20, judge)
    assert len(costs) <= 20
    assert min(sorted(costs), key=costs.get) == best
