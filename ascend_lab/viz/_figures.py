"""matplotlib figures, painted on our canvas.

matplotlib's own SVG is large, needs a font file for Chinese, and differs from release to release,
so nbval could not compare it. Here matplotlib places the shapes, and the browser sets the text.
"""

from __future__ import annotations

import base64
import io
import math
import pickle
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors, image, rcsetup, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from ._axes import log_ticks, round_values
from ._canvas import INK, MUTED, RULE, SERIES, Canvas, coordinate
from ._text import SIZE, measure, number

_DPI = 72  # so that a point is a pixel
_LEFT, _RIGHT, _BELOW, _ABOVE = 140, 160, 60, 50  # room for labels, for `figure.savefig`
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
_LOOKS = ("axes", "figure", "font", "grid", "lines", "patch", "path", "text", "xtick", "ytick")
_STYLE = {
    "font.size": SIZE,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.linewidth": 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": rcsetup.cycler(color=[tone.line for tone in SERIES]),
}


def _house_style() -> Any:
    """Whatever style the notebook has chosen, a picture has dark ink on a light card."""
    defaults = {
        key: matplotlib.rcParamsDefault[key]
        for key in matplotlib.rcParams
        if key.startswith(_LOOKS)
    }
    return matplotlib.rc_context({**defaults, **_STYLE})


def new_axes(width: int, height: int) -> tuple[Figure, Axes]:
    """A control makes these at every move, and a copy takes a third of the time of new ones."""
    figure, axes = pickle.loads(_blank(width, height))
    return figure, axes


@lru_cache(maxsize=32)
def _blank(width: int, height: int) -> bytes:
    across, down = _LEFT + width + _RIGHT, _ABOVE + height + _BELOW
    with _house_style():
        figure = Figure((across / _DPI, down / _DPI), _DPI, frameon=False)
        axes = figure.add_axes((_LEFT / across, _BELOW / down, width / across, height / down))
    axes.patch.set_visible(False)
    axes.tick_params(colors=MUTED, labelsize=SIZE, grid_color=RULE, grid_linewidth=1)
    for axis in axes.xaxis, axes.yaxis:
        set_ticks(axis)
    with _house_style():
        axes.xaxis.get_major_ticks(5)  # ticks are slow to make, so every copy brings some
    return pickle.dumps((figure, axes))


def _shift(figure: Figure, right: float, up: float) -> Transform:
    """Add this to a transform to move what it places by so many pixels."""
    return ScaledTranslation(right / _DPI, up / _DPI, figure.dpi_scale_trans)


def set_ticks(axis: Axis, tried: Sequence[float] = ()) -> None:
    """Plain numbers at round values, or at the values that a sweep has `tried`."""
    axis.set_major_locator(_Ticks(tried))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(_Numbers())


class _Numbers(ticker.Formatter):
    def __call__(self, value: float, pos: int | None = None) -> str:
        return number(value + 0.0)

    def format_ticks(self, values: list[float]) -> list[str]:
        texts = [self(value) for value in values]
        return texts if len(set(texts)) == len(texts) else [f"{value:.9g}" for value in values]


class _Ticks(ticker.Locator):
    """These follow the limits, so they stay right when a learner changes those."""

    def __init__(self, tried: Sequence[float]) -> None:
        self._tried = tried

    def __call__(self) -> list[float]:
        axis: Any = self.axis
        low, high = sorted(axis.get_view_interval())
        values = [value for value in self._tried if low <= value <= high]
        if len(values) < 2 and axis.get_scale() == "log":
            values = [value for value in log_ticks(low, high) if low <= value <= high]
        if len(values) < 2:
            values = round_values(low, high, 6)
        if axis.axis_name == "y":
            return values
        kept, taken = [], -math.inf
        place = axis.get_transform().transform
        start, stop = place(np.array([low, high]))
        for value, at in zip(values, place(np.array(values))):
            x, half = (
                (at - start) / (stop - start) * axis.axes.bbox.width,
                measure(number(value)) / 2,
            )
            if x - half >= taken + 10:
                kept.append(value)
                taken = x + half
        return kept


def paint(figure: Figure, canvas: Canvas) -> None:
    for axes in figure.axes[:1]:
        # matplotlib would place these by the size of the ticks, in a way that varies by release.
        axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + _shift(figure, 0, -30))
        axes.yaxis.set_label_coords(0, 1, axes.transAxes + _shift(figure, -40, 28))
        axes.yaxis.label.set(rotation=0, ha="left", va="center")
    with _house_style():
        figure.draw(_Painter(figure, canvas))


class _Painter(RendererBase):
    """matplotlib's y runs up from the figure's corner, and ours down from the axes' corner."""

    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._size = canvas, figure.bbox.size
        self._ours = Affine2D().translate(-_LEFT, _ABOVE - self._size[1]).scale(1, -1)
        self._roles = [""]  # an artist's gid becomes its role

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size[0], self._size[1]

    def open_group(self, s: str, gid: Any = None) -> None:
        self._roles.append(gid or "")

    def close_group(self, s: str) -> None:
        self._roles.pop()

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        points, data = [], ""
        for numbers, code in path.iter_segments(transform + self._ours, simplify=len(path) > 600):
            if code == Path.CLOSEPOLY:
                data += "z"
                continue
            points.append(numbers.reshape(-1, 2))
            follows = code == Path.LINETO and data[-1:] != "z" and not set("QC") & set(data)
            data += " " if follows else _COMMANDS[code]
            data += " ".join(map(coordinate, numbers.tolist()))
        if len(points) < 2:
            return
        alpha = gc.get_alpha() if gc.get_forced_alpha() else None
        style = _colour("fill", rgbFace, alpha)
        if gc.get_linewidth():
            style += _colour("stroke", gc.get_rgb(), alpha)
            style += f' stroke-width="{gc.get_linewidth():g}"' * (gc.get_linewidth() != 1)
        if (dashes := gc.get_dashes()[1]) is not None:
            style += f' stroke-dasharray="{" ".join(map(coordinate, np.ravel(dashes)))}"'
        corners = np.concatenate(points)
        self._add(gc, "path", f'd="{data}"{style}', (*corners.min(0), *corners.max(0)))

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        png = io.BytesIO()
        image.imsave(png, np.ascontiguousarray(im[::-1]), format="png", metadata={"Software": None})  # type: ignore[dict-item]
        (left, bottom), (height, width) = self._ours.transform((x, y)), im.shape[:2]
        place = f'x="{left:g}" y="{bottom - height:g}" width="{width}" height="{height}"'
        data = f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"'
        self._add(gc, "image", f"{place} {data}", (left, bottom - height, left + width, bottom))

    def _add(self, gc: GraphicsContextBase, tag: str, attributes: str, bounds: Any) -> None:
        clip = gc.get_clip_rectangle()
        window = None
        if clip is not None:
            (left, bottom), (right, top) = self._ours.transform(clip.get_points())
            window = (left, top, right, bottom)
        self._canvas.element(tag, attributes, bounds, window, self._roles[-1])

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        return measure(s, size, _is_bold(prop)), size, 0.2 * size

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        if ismath:  # a formula is drawn as outlines, in matplotlib's own fonts
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        size, anchor, below = prop.get_size_in_points(), "start", -0.35
        if mtext is not None and not angle:  # one level line: go by its anchor, not by any font
            x, y = mtext.get_transform().transform(mtext.get_unitless_position())
            anchor = {"left": "start", "center": "middle", "right": "end"}[mtext.get_ha()]  # type: ignore[attr-defined]
            below = {"top": 0.6, "bottom": -0.6, "baseline": -0.35}.get(mtext.get_va(), 0)  # type: ignore[attr-defined]
        x, y = self._ours.transform((x, y)).tolist()
        colour, bold = colors.to_hex(gc.get_rgb()), _is_bold(prop)
        if angle:
            self._canvas.turned_text(x, y, s, colour, angle, size)
        else:
            role = self._roles[-1]
            y += below * size
            self._canvas.text(
                x, y, s, colour, anchor=anchor, size=round(size), bold=bold, role=role
            )


def _is_bold(font: FontProperties) -> bool:
    return font.get_weight() in ("bold", 700)


def _colour(part: str, colour: Any, alpha: float | None) -> str:
    opacity = 0 if colour is None else colors.to_rgba(colour, alpha)[3]
    if not opacity:
        return f' {part}="none"'
    return f' {part}="{colors.to_hex(colour)}"' + f' {part}-opacity="{opacity:.2g}"' * (opacity < 1)
