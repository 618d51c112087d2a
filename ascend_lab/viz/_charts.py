"""Bar and line charts for values that a lesson has measured."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..messages import _, sentences
from ._axes import limits
from ._canvas import BLUE, INK, ORANGE, RED, SERIES
from ._plot import Plot
from ._steps import not_shown
from ._text import SIZE, fit, measure, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS, _MOST_POINTS, _MOST_MARKERS = 30, 600, 24
_WIDTH, _HEIGHT = 500, 250
_MARKERS = "os^Dvp"  # each series has its own marker as well as its own colour

Range = tuple[float, float]


def bars(
    values: Mapping[Any, float],
    *,
    title: str = "",
    label: str = "",
    log: bool = False,
    marked: Iterable[Any] = (),
    x_range: Range | None = None,
) -> Plot:
    """A bar for each name in `values`. `label` names the quantity; `marked` names stand out.

    `x_range` holds the axis still while a control moves. A bar that runs off the axis ends in an
    arrow. Infinity and NaN get such a bar in red.
    """
    if not isinstance(values, Mapping) or not values:
        raise TypeError(_("{name} must be a dict from names to values.").format(name="values"))
    rows = dict(zip(values, _floats("values", values.values())[:_MOST_BARS]))
    drawable = [value for value in rows.values() if _can_plot(value, log)]
    # On a log axis, start below the smallest value so that it has a bar too.
    floor = min(drawable, default=1) / 2 if log else 0.0
    low, high = _range("x_range", x_range, log) or limits([floor, *drawable], log)
    broken = _("A red bar stands for a value that is infinite, or not a number (nan).")
    caption = sentences(
        broken * (not all(map(math.isfinite, rows.values()))), not_shown(len(values) - len(rows))
    )
    spoken = ", ".join(f"{_(str(name))}: {number(value)}" for name, value in rows.items())
    plot = Plot(title or label, caption, spoken, size=(_WIDTH, 32 * len(rows)))
    axes, marked = plot.axes, set(marked)
    set_axis(axes, "x", label, log, (low, high))
    axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    base = low if log else min(max(0, low), high)
    shapes = []
    for row, (name, value) in enumerate(rows.items()):
        chosen, finite = name in marked, math.isfinite(value)
        tone = RED if not finite else ORANGE if chosen else BLUE
        end = high if math.isnan(value) else min(max(value, low), high)
        if end != base:
            length = (value if _can_plot(value, log) and base < value < 1e6 * high else end) - base
            shapes.append((row, length, tone.fill, tone.line, 2.5 if chosen else 1))
        beyond = not value <= high or (value < low and not log)
        if beyond:
            arrow = "<" if value < low else ">"
            axes.plot(end, row, arrow, color=tone.line, markersize=12, clip_on=False, gid="beyond")
        place = axes.get_yaxis_transform()
        write(
            axes, fit(_(str(name)), 220, bold=chosen), (0, row), -10, place, ha="right", bold=chosen
        )
        colour, gap = INK if finite else RED.line, 12 if beyond else 6
        write(axes, number(value), (max(base, end), row), gap, colour=colour, gid="value")
    if shapes:
        ys, lengths, fills, edges, widths = zip(*shapes)
        axes.barh(
            ys, lengths, 22 / 32, base, gid="bar", color=fills, edgecolor=edges, linewidth=widths
        )
    return plot


def lines(
    x: Iterable[float],
    series: Mapping[Any, Iterable[float]],
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    log_x: bool = False,
    log_y: bool = False,
    x_range: Range | None = None,
    y_range: Range | None = None,
) -> Plot:
    """A line for each name in `series`, through one value for each of `x`.

    `x_range` and `y_range` hold the axes still while a control moves. A value that no axis can
    hold (inf, nan, or 0 on a log axis) breaks its line, and is named at the edge of the axes.
    """
    if not isinstance(series, Mapping) or not series:
        raise TypeError(_("{name} must be a dict from names to values.").format(name="series"))
    xs = _floats("x", x)
    if len(series) > len(SERIES) or len(xs) > _MOST_POINTS:
        message = _("A chart holds at most {lines} lines of {points} points.")
        raise ValueError(message.format(lines=len(SERIES), points=_MOST_POINTS))
    curves = {_(str(name)): _floats(str(name), ys) for name, ys in series.items()}
    for name, ys in curves.items():
        if len(ys) != len(xs):
            message = _("{name} has {count} values, but x has {expected}.")
            raise ValueError(message.format(name=name, count=len(ys), expected=len(xs)))
    kept = [index for index, at in enumerate(xs) if _can_plot(at, log_x)]
    left_out = (len(xs) - len(kept)) * len(curves)
    xs, curves = [xs[i] for i in kept], {name: [ys[i] for i in kept] for name, ys in curves.items()}
    every_y = [value for ys in curves.values() for value in ys]
    good_ys = [value for value in every_y if _can_plot(value, log_y)]
    across = _range("x_range", x_range, log_x) or limits(xs, log_x, tight=True)
    up = _range("y_range", y_range, log_y) or limits(good_ys if log_y else [0, *good_ys], log_y)

    caption = sentences(
        _("A hollow mark at the edge is a value that the axes cannot hold.")
        * any(not _can_plot(value, log_y) or not up[0] <= value <= up[1] for value in every_y),
        _("{count} points do not fit these axes and are left out.").format(count=left_out)
        * bool(left_out),
    )
    spoken = [
        f"{name}: {', '.join(map(number, ys if len(ys) <= 12 else [ys[0], ys[-1]]))}."
        for name, ys in curves.items()
    ]
    plot = Plot(title or y_label, caption, " ".join(spoken), size=(_WIDTH, _HEIGHT))
    axes = plot.axes
    set_axis(axes, "x", x_label, log_x, across, sorted(set(xs)) if len(set(xs)) <= 12 else ())
    set_axis(axes, "y", y_label, log_y, up)
    axes.grid(axis="y")
    ends = []
    taken: list[tuple[bool, float, float]] = []
    for index, (name, ys) in enumerate(curves.items()):
        look: dict[str, Any] = {
            "color": SERIES[index].line,
            "marker": _MARKERS[index],
            "markersize": 7,
        }
        shown = [value if _can_plot(value, log_y) else math.nan for value in ys]
        every = math.ceil(len(xs) / _MOST_MARKERS) or 1
        axes.plot(xs, shown, lw=2, mew=0, markevery=every, label=name, gid="series", **look)
        outside = [(at, y) for at, y, good in zip(xs, ys, shown) if not up[0] <= good <= up[1]]
        _mark_outside(
            axes, [each for each in outside if across[0] <= each[0] <= across[1]], look, taken
        )
        inside = [(at, y) for at, y in zip(xs, shown) if up[0] <= y <= up[1]]
        height = _in_pixels(axes, *max(inside))[1] if inside else _HEIGHT
        ends.append((round(height, 3), index, name, look))
    _name_lines(axes, ends, 60 if taken else 22)
    return plot


def set_axis(
    axes: Axes, which: str, label: str, log: bool, span: Range, tried: Sequence[float] = ()
) -> None:
    from ._figures import set_ticks

    label = fit(_(label), _WIDTH - measure(_("{label} (log scale)")))
    label = _("{label} (log scale)").format(label=label).strip() if log else label
    if log:
        axes.set(**{f"{which}scale": "log"})
    axes.set(**{f"{which}lim": span, f"{which}label": _literal(label)})
    set_ticks(getattr(axes, f"{which}axis"), tried)


def write(
    axes: Axes,
    text: str,
    at: tuple[float, float],
    right: float,
    place: Any = None,
    *,
    up: float = 0,
    ha: str = "left",
    colour: str = INK,
    bold: bool = True,
    gid: str = "",
) -> None:
    """Text so many pixels `right` of and `up` from `at`, a point of the data or of `place`."""
    axes.annotate(
        _literal(text), at, (right, up), place or "data", "offset points", ha=ha, va="center",
        color=colour, weight="bold" if bold else "normal", gid=gid, size=SIZE,
    )  # fmt: skip


def _literal(text: str) -> str:
    """matplotlib would take what stands between two dollar signs for a formula."""
    return " ".join(text.splitlines()).replace("$", r"\$")


def _in_pixels(axes: Axes, x: float, y: float) -> tuple[float, float]:
    across, up = (axes.transData + axes.transAxes.inverted()).transform((x, y))
    return across * _WIDTH, up * _HEIGHT


def _mark_outside(
    axes: Axes, points: list[Range], look: dict[str, Any], taken: list[tuple[bool, float, float]]
) -> None:
    """A hollow marker at the edge for each value, with that value where there is room."""
    low = axes.get_ylim()[0]
    edge = axes.get_xaxis_transform()
    for at, value in points[:: math.ceil(len(points) / _MOST_MARKERS) or 1]:
        above, text = not value < low, number(value)
        hollow = {"markerfacecolor": "#fff", "markeredgewidth": 1.5, "clip_on": False, **look}
        axes.plot(at, 1 + 8 / _HEIGHT if above else 0, transform=edge, gid="outside", **hollow)
        x, width = _in_pixels(axes, at, low)[0] + 8, measure(text, bold=True)
        if all(side != above or x > b + 14 or x + width < a - 14 for side, a, b in taken):
            taken.append((above, x, x + width))
            write(axes, text, (at, int(above)), 8, edge, up=9, colour=look["color"], gid="value")


def _name_lines(axes: Axes, ends: list[tuple[float, int, str, dict[str, Any]]], gap: int) -> None:
    """Each name stands where its line ends, moved up if a lower one is in the way."""
    y = -14.0
    for end, _index, name, look in sorted(ends):
        y = max(y + 18, end)
        at = (1 + gap / _WIDTH, y / _HEIGHT)
        axes.plot(*at, transform=axes.transAxes, clip_on=False, markeredgewidth=0, **look)
        write(axes, fit(name, 170, bold=True), at, 11, axes.transAxes, colour=look["color"])


def _floats(name: str, values: Iterable[Any]) -> list[float]:
    try:
        return [float(value) for value in values]
    except (TypeError, ValueError):
        raise TypeError(_("{name} must hold only numbers.").format(name=name)) from None


def _range(name: str, given: Range | None, log: bool) -> Range | None:
    if given is None:
        return None
    ends = _floats(name, given)
    if len(ends) != 2 or not all(_can_plot(end, log) for end in ends) or ends[0] >= ends[1]:
        message = _("{name} must be a low and a high number, both above 0 on a log axis.")
        raise ValueError(message.format(name=name))
    return ends[0], ends[1]


def _can_plot(value: float, log: bool) -> bool:
    """The limits leave room to round an axis outwards."""
    return 1e-100 < value < 1e100 if log else abs(value) < 1e100
