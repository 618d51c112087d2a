"""A picture with matplotlib axes."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from ..messages import _
from ._canvas import Canvas
from ._picture import Picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Plot(Picture):
    """A picture of `figure`, a matplotlib figure with one pair of `axes` of that size in pixels.

    Change the axes or draw on them, and show the plot again to see the result:

        plot = viz.Plot("Loss")
        plot.axes.plot(losses)
        plot

    `caption` stands below the axes, and `description` is for screen readers.
    """

    figure: Figure
    axes: Axes

    def __init__(
        self,
        title: str = "",
        caption: str = "",
        description: str = "",
        *,
        size: tuple[int, int] = (500, 250),
    ) -> None:
        # On its first import, matplotlib announces a search for fonts, which we do not use.
        log = logging.getLogger("matplotlib.font_manager")
        level = log.level
        log.setLevel(logging.ERROR)
        try:
            from ._figures import new_axes  # here, since matplotlib takes a while to import
        finally:
            log.setLevel(level)
        self.figure, self.axes = new_axes(*size)
        self._texts = (_(title) or _("Values"), caption, description)

    def _as_it_is(self) -> Picture:
        """Painted anew each time, since matplotlib does not tell us of every change."""
        from ._figures import paint

        canvas = Canvas()
        paint(self.figure, canvas)
        self._add_notes(canvas)
        return canvas.picture(*self._texts)

    def _add_notes(self, canvas: Canvas) -> None:
        """Whatever a kind of plot has between its axes and its caption."""

    title = property(lambda self: self._texts[0])
    description = property(lambda self: self._as_it_is().description)
    width = property(lambda self: self._as_it_is().width)
    height = property(lambda self: self._as_it_is().height)
    svg = property(lambda self: self._as_it_is().svg)
    _body = property(lambda self: self._as_it_is()._body)
