"""Pictures of an analysis, drawn with matplotlib. No window opens, and no global setting changes."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from symdiscrim.analysis import DataError

from . import escape
from .figures import counted, number, percent
from .pictures import CUT_NAMES, INSTALL, MOST_GROUPS, MOST_POINTS, region_variables

try:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import get_font_names
    from matplotlib.lines import Line2D
except ImportError as error:
    raise ImportError(INSTALL) from error

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

# Colours that stay apart for most colour-blind readers. Red is kept for mistakes.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#7f7f7f", "#8c6d31", "#5e3c99", "#bcbd22")
_MARKERS = "os^Dvp<>"
_MISTAKE = "#d00000"
_CUT_STYLES: dict[str, Any] = {"bayes": "-", "midpoint": "--", "zero": ":"}
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Malgun Gothic", "Yu Gothic", "WenQuanYi Micro Hei")
_WIDTH = 7.5
_GRID = 150


def figure(analysis: Analysis, name: str, **options: Any) -> Figure:
    draw: Callable[..., Figure] = _PLOTS[name]
    with _style():
        return draw(analysis, **options)


def render(analysis: Analysis, name: str, format: str) -> bytes:
    """A picture's file. It has no date in it, so the same analysis gives the same bytes."""
    file = io.BytesIO()
    metadata = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    with _style():
        figure(analysis, name).savefig(file, format=format, dpi=150, metadata=metadata)
    return file.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    settings: Any = {
        "font.family": [*_fonts(), "sans-serif"],
        "font.size": 9,
        "text.parse_math": False,  # a label such as $x$ stays as it was typed
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
        "svg.fonttype": "none",  # the browser has fonts for every script
        "svg.hashsalt": "symdiscrim",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@cache
def _fonts() -> list[str]:
    installed = set(get_font_names())
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed)]


def _scores(analysis: Analysis, discriminant: int = 1, density: bool = True) -> Figure:
    """Histograms of one discriminant, one panel to a group."""
    from scipy.stats import gaussian_kde

    if not 1 <= discriminant <= len(analysis.model.eigenvalues):
        raise DataError(f"there is no discriminant {discriminant}; the last is {len(analysis.model.eigenvalues)}")
    scores, classes = _floats(analysis.scores)[:, discriminant - 1], analysis.classes
    canvas = Figure((_WIDTH, 0.9 + 1.2 * len(classes)), layout="constrained")
    panels = canvas.subplots(len(classes), sharex=True, squeeze=False)[:, 0]
    edges = np.histogram_bin_edges(scores, bins=min(80, max(12, ceil(3 * len(scores) ** 0.5))))
    for code, (label, axes) in enumerate(zip(classes, panels, strict=True)):
        own = scores[analysis.sample.labels == label]
        axes.hist(own, edges, density=True, color=_colour(code), alpha=0.5, edgecolor="white", linewidth=0.4)
        spaced = own[:: ceil(len(own) / MOST_POINTS)]
        if density and np.ptp(spaced) > 0:
            along = np.linspace(own.min() - 1.5, own.max() + 1.5, 200)
            axes.plot(along, gaussian_kde(spaced)(along), color=_colour(code))
        axes.set_title(
            f"{_text(analysis.sample.group)} = {_text(label)} ({counted(len(own), 'row')})", loc="left", size=9
        )
        axes.set_ylabel("density")
        _vertical_cuts(analysis, axes)
    panels[-1].set_xlabel(f"LD{discriminant}")
    _legend(canvas, _cut_keys(analysis), columns=3)
    return canvas


def _scatter(analysis: Analysis, labels: bool = False) -> Figure:
    """LD1 against LD2, as coloured points or as the groups' labels."""
    canvas, axes = _one_panel(4.6)
    scores, model = _floats(analysis.scores), analysis.model
    shown = _shown(analysis)
    _points(analysis, axes, scores[:, :2], analysis.resubstitution.wrong, size=0 if labels else 20)
    for row in np.flatnonzero(shown) if labels else ():
        label = analysis.sample.labels[row]
        axes.text(
            *scores[row, :2], _text(label), color=_colour(analysis.classes.index(label)), ha="center", va="center"
        )
    axes.scatter(*_floats(model.centroids)[:, :2].T, marker="P", s=90, color="black", edgecolor="white", zorder=4)
    shares = [f"LD{k + 1} ({percent(model.proportion_of_trace[k])} of the trace)" for k in range(2)]
    axes.set(xlabel=shares[0], ylabel=shares[1])
    _legend(canvas, [*_class_keys(analysis), _key("centroid", "P", "black"), _mistake_key()])
    return canvas


def _regions(analysis: Analysis, variables: Sequence[str] | None = None) -> Figure:
    """For each pair of variables, the classes of a rule that is fitted to that pair alone."""
    names = region_variables(analysis) if variables is None else list(variables)
    if len(names) < 2 or not set(names) <= set(analysis.model.variables):
        raise DataError(f"class regions need two or more of the variables {', '.join(analysis.model.variables)}")
    pairs = list(combinations(names, 2))
    across = min(3, len(pairs))
    down = ceil(len(pairs) / across)
    canvas = Figure((_WIDTH, 0.5 + (4.3 if across == 1 else 2.4) * down), layout="constrained")
    for position, pair in enumerate(pairs, 1):
        axes = canvas.add_subplot(down, across, position)
        axes.set(xlabel=_text(pair[0]), ylabel=_text(pair[1]))
        model, points = analysis.refit(pair)
        wrong = model.predict(points) != analysis.sample.labels
        x, y, grid = _grid(points)
        logs = model.log_posterior(grid)
        for code in range(len(analysis.classes)):
            lead = (logs[:, code] - np.delete(logs, code, axis=1).max(axis=1)).reshape(x.shape)
            if lead.max() > 0:
                axes.contourf(x, y, lead, [0, np.inf], colors=[_colour(code)], alpha=0.16)
        _points(analysis, axes, points, wrong, size=20 if across == 1 else 9)
        axes.set_title(counted(int(wrong.sum()), "mistake"), loc="left", size=9)
    _legend(canvas, [*_class_keys(analysis), _mistake_key()])
    return canvas


def _boundary(analysis: Analysis) -> Figure:
    """Two groups and the three cuts: among the data if there are two variables, else along the score."""
    canvas, axes = _one_panel(5.2)
    model, scores = analysis.model, _floats(analysis.scores)[:, 0]
    if len(model.variables) == 2:
        points = analysis.design
        x, y, grid = _grid(points)
        heights = grid @ _floats(model.scaling)[:, 0]
        for name, cut in analysis.cuts.items():
            axes.contour(
                x,
                y,
                heights.reshape(x.shape),
                [float(cut.offset)],
                colors="black",
                linestyles=_CUT_STYLES[name],
                linewidths=1.2,
            )
        axes.set(xlabel=_text(model.variables[0]), ylabel=_text(model.variables[1]))
    else:
        points = np.column_stack([scores, _floats(analysis.resubstitution.posterior)[:, 1]])
        _vertical_cuts(analysis, axes)
        axes.set(xlabel="LD1", ylabel=f"posterior of {_text(analysis.classes[1])}")

    logs = _floats(model.log_posterior(analysis.values))
    sizes = 24 * np.minimum(1 + np.abs(logs[:, 1] - logs[:, 0]) / np.log(10), 8)
    shown, wrong = _shown(analysis), analysis.resubstitution.wrong
    for code, label in enumerate(analysis.classes):
        own = shown & (analysis.sample.labels == label)
        for marker, rows in (("o", own & (scores >= 0)), ("v", own & (scores < 0))):
            axes.scatter(*points[rows].T, s=sizes[rows], marker=marker, color=_colour(code), alpha=0.55, linewidths=0)
    _mistakes(axes, points[shown & wrong], 30)
    groups = [_key(_text(label), "s", _colour(code)) for code, label in enumerate(analysis.classes)]
    signs = [_key("LD1 ≥ 0", "o", "gray"), _key("LD1 < 0", "v", "gray")]
    _legend(canvas, [*groups, *signs, _mistake_key(), *_cut_keys(analysis)], columns=3)
    return canvas


def _roc(analysis: Analysis) -> Figure:
    """A curve for each estimate of the error."""
    canvas, axes = _one_panel(4.6)
    estimates = analysis.resubstitution, analysis.leave_one_out, analysis.holdout
    for code, (name, estimate) in enumerate(
        zip(("resubstitution", "leave-one-out", "holdout"), estimates, strict=True)
    ):
        if curve := getattr(estimate, "roc", None):
            label = f"{name} (AUC {number(curve.auc, 3)})"
            axes.plot(curve.false_positive_rate, curve.true_positive_rate, color=_colour(code), label=label)
    _legend(canvas, list(axes.lines), columns=3)
    axes.plot([0, 1], [0, 1], color="gray", linestyle=":", linewidth=1)
    axes.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
    return canvas


def _normality(analysis: Analysis) -> Figure:
    """A Q-Q plot of the squared distances from the rows' own means, in the covariances that the rule uses."""
    from scipy.special import chdtri

    canvas, axes = _one_panel(4.2)
    rows = np.flatnonzero(_shown(analysis))
    codes = _codes(analysis, rows)
    distances = analysis.model.distances({name: column[rows] for name, column in analysis.values.items()})
    own = _floats(distances[np.arange(len(rows)), codes])
    order = own.argsort()
    quantiles = chdtri(len(analysis.model.variables), 1 - (np.arange(len(rows)) + 0.5) / len(rows))
    axes.scatter(quantiles, own[order], s=16, color=[_colour(code) for code in codes[order]], linewidths=0)
    axes.axline((0, 0), slope=1, color="black", linewidth=1)
    axes.set(xlabel=f"chi-squared quantile, {len(analysis.model.variables)} df", ylabel="squared distance")
    _legend(canvas, _class_keys(analysis, "o"))
    return canvas


def _codes(analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    return analysis.model.classes.searchsorted(analysis.sample.labels[rows])


_PLOTS: dict[str, Callable[..., Figure]] = {
    "scores": _scores,
    "scatter": _scatter,
    "regions": _regions,
    "boundary": _boundary,
    "roc": _roc,
    "normality": _normality,
}


def _one_panel(height: float) -> tuple[Figure, Any]:
    canvas = Figure((_WIDTH, height), layout="constrained")
    return canvas, canvas.subplots()


def _points(analysis: Analysis, axes: Any, points: np.ndarray, wrong: np.ndarray, size: float) -> None:
    shown = _shown(analysis)
    styles = _codes(analysis, np.flatnonzero(shown)) % (len(_COLOURS) * len(_MARKERS))  # after which they repeat
    for code in np.unique(styles):
        own = points[shown][styles == code]
        axes.scatter(
            *own.T, s=size, color=_colour(code), marker=_MARKERS[code % len(_MARKERS)], alpha=0.8, linewidths=0
        )
    _mistakes(axes, points[shown & wrong], 1.8 * size)


def _mistakes(axes: Any, points: np.ndarray, size: float) -> None:
    axes.scatter(*points.T, s=size, marker="x", color=_MISTAKE, linewidths=0.8, zorder=3)


def _shown(analysis: Analysis) -> np.ndarray:
    """The rows that are drawn: all, or a fixed random choice where all would be a blot."""
    return np.random.default_rng(0).permutation(len(analysis.sample.labels)) < MOST_POINTS


def _grid(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    margin = 0.05 * np.ptp(points, axis=0)
    x, y = np.meshgrid(*np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, _GRID).T)
    return x, y, np.column_stack([x.ravel(), y.ravel()])


def _vertical_cuts(analysis: Analysis, axes: Any) -> None:
    for name, cut in analysis.cuts.items():
        axes.axvline(float(cut.score), color="black", linestyle=_CUT_STYLES[name], linewidth=1.1)


def _cut_keys(analysis: Analysis) -> list[Line2D]:
    return [
        Line2D(
            [],
            [],
            color="black",
            linestyle=_CUT_STYLES[name],
            label=f"{CUT_NAMES[name]} ({number(float(cut.score), 3)})",
        )
        for name, cut in analysis.cuts.items()
    ]


def _class_keys(analysis: Analysis, markers: str = _MARKERS) -> list[Line2D]:
    if len(analysis.classes) > MOST_GROUPS:
        return []
    return [
        _key(_text(label), markers[code % len(markers)], _colour(code)) for code, label in enumerate(analysis.classes)
    ]


def _mistake_key() -> Line2D:
    return _key("mistake", "x", _MISTAKE)


def _key(label: str, marker: str, colour: str) -> Line2D:
    return Line2D([], [], linestyle="", marker=marker, color=colour, label=label)


def _legend(canvas: Figure, keys: list[Line2D], columns: int = 5) -> None:
    if keys:
        canvas.legend(keys, [str(key.get_label()) for key in keys], loc="outside lower center", ncols=columns)


def _colour(code: int) -> str:
    return _COLOURS[code % len(_COLOURS)]


def _text(label: object) -> str:
    text = escape.terminal(str(label))
    return text if len(text) <= 30 else text[:29] + "…"


def _floats(values: Any) -> np.ndarray:
    return np.asarray(values, dtype=float)
