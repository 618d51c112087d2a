"""Sliders and steppers on top of a picture.

A widget lives only as long as its kernel, and an output can be replaced only until the page is
reloaded. So the picture is kept twice: in the widget, and as an ordinary output, which is complete
wherever widgets are not shown. In JupyterLab a style sheet shows the widget while it is live, and
otherwise the output, under a note. Other front ends show the controls above the output.
"""

from __future__ import annotations

import html
import threading
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from .. import findings
from ..errors import AclError, Finding, Hazard
from ..kernel.runs.run import KernelRun
from ..messages import _
from ..recording.record import Trace
from ._blocks import blocks, cube_moves, first_product
from ._buffers import buffers, first_result
from ._card import card, image_html
from ._picture import Picture
from ._runs import core_of, frame_index, kernel_run
from ._steps import check_trace, step_index
from ._text import escape
from ._timeline import timeline
from .mistakes import mistake

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The outputs are, in order: this style with the note, the widget, and the ordinary picture.
_NOTE = ".jp-NotebookPanel .jp-OutputArea-child:has(.ascend-lab-note)"
_LIVE = ":has(+* .ascend-lab-controls:not(.jupyter-widgets-disconnected))"
_STYLE = (
    f"{_NOTE}{_LIVE},{_NOTE}{_LIVE}+*+*,{_NOTE}:not({_LIVE})+*{{display:none}}"
    f"{_NOTE} .ascend-lab-note,{_NOTE}+* .ascend-lab-picture{{display:block!important}}"
)
_MOST_CHOICES = 100_000
_redrawing = threading.RLock()  # callbacks may come on another thread


class Explorer:
    """A picture with controls. It shows itself as the last value of a notebook cell."""

    def __init__(
        self,
        draw: Callable[..., Picture],
        choices: Mapping[str, Iterable[Any]],
        start: Mapping[str, Any],
    ) -> None:
        self._draw = draw
        self._choices = {name: _listed(name, options) for name, options in choices.items()}
        self._start = self._positions(start, dict.fromkeys(choices, 0))
        self.picture = self._picture_at(self._start)

    @property
    def choices(self) -> dict[str, list[Any]]:
        """The values that each control can take."""
        return {name: list(options) for name, options in self._choices.items()}

    @property
    def start(self) -> dict[str, Any]:
        """The value at which each control begins."""
        return {name: self._choices[name][at] for name, at in self._start.items()}

    def frame(self, /, **settings: Any) -> dict[str, str]:
        """What shows when the controls stand at `settings`, by media type: a picture or a card."""
        return self._output_at(self._positions(settings, self._start))[0]

    def _positions(self, values: Mapping[str, Any], others: Mapping[str, int]) -> dict[str, int]:
        for name, value in values.items():
            if value not in self._choices.get(name, ()):
                message = _("{name} cannot start at {value}: that is not one of its choices.")
                raise ValueError(message.format(name=name, value=repr(value)))
        return {**others, **{name: self._choices[name].index(at) for name, at in values.items()}}

    def _picture_at(self, positions: Mapping[str, int]) -> Picture:
        picture = self._draw(**{name: self._choices[name][at] for name, at in positions.items()})
        if not isinstance(picture, Picture):
            message = _("The drawing function must return a picture, not {kind}.")
            raise TypeError(message.format(kind=type(picture).__name__))
        return picture

    def _output_at(self, positions: Mapping[str, int]) -> tuple[dict[str, str], str]:
        """The picture and whatever went wrong, which Jupyter would only write to its log.

        It comes by media type for an output, and as HTML for a widget.
        """
        warned: list[Finding] = []
        with _redrawing:
            findings.listeners.append(warned.append)
            try:
                picture = self._picture_at(positions)._as_it_is()
                image = image_html(picture)
            except Exception as error:
                shown = _error_output(error)
                return shown, shown.get(
                    "text/html"
                ) or f"<pre>{html.escape(shown['text/plain'])}</pre>"
            finally:
                findings.listeners.remove(warned.append)
        if not warned:
            return {"image/svg+xml": picture.svg, "text/plain": repr(picture)}, image
        cards = "".join(card(finding)._repr_html_() for finding in warned[:3])
        return {"text/html": image + cards, "text/plain": str(warned[0])}, image + cards

    def _ipython_display_(self) -> None:
        import ipywidgets
        from IPython.display import DisplayHandle, display

        output = DisplayHandle()
        positions = dict(self._start)
        picture = self.picture._as_it_is()
        live = ipywidgets.HTML(image_html(picture), layout={"display": "none"})

        def move(name: str, position: int) -> None:
            with _redrawing:
                positions[name] = position
                shown, live.value = self._output_at(positions)
                output.update(shown, raw=True)

        label_width = f"{max(map(len, positions)) + 2}ch"  # so that the controls line up
        rows = [
            _control(name, self._choices[name], at, move, label_width)
            for name, at in positions.items()
        ]
        box = ipywidgets.VBox([*rows, live.add_class("ascend-lab-picture")])
        box.add_class("ascend-lab-controls")
        names = ", ".join(positions)
        asleep = _("Run this cell, after those above it, to change: {names}").format(names=names)
        note = f'<p class="ascend-lab-note" style="display:none">{escape(asleep)}</p>'
        display({"text/html": f"<style>{_STYLE}</style>{note}"}, raw=True)
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        elsewhere = _("Run this cell in Jupyter to change: {names}").format(names=names)
        display({_WIDGET_VIEW: view, "text/plain": elsewhere}, raw=True)
        output.display(picture)

    def __repr__(self) -> str:
        return f"<Explorer: {self.picture.title}>"


def explore(
    draw: Callable[..., Picture], start: Mapping[str, Any] | None = None, /, **choices: Any
) -> Explorer:
    """Show `draw(name=value, ...)` with a control for each name.

    A range or a list of numbers gives a slider with step buttons; other lists give a menu.
    Each control begins at its first choice, or at its value in the dict `start`. That picture
    is the one a notebook stores:

        viz.explore(draw, {"stride": 3}, stride=range(6), dtype=["float16", "float32"])
    """
    if not choices:
        raise TypeError(_("Name at least one control, such as stride=range(6)."))
    return Explorer(draw, choices, start or {})


def stepper(
    trace: Trace | KernelRun,
    draw: Callable[[Any, int], Picture] | None = None,
    start: int | None = None,
    *,
    core: int = 0,
) -> Explorer:
    """Go through a trace call by call, or through one core of a kernel's run step by step.

    `draw` is `viz.timeline` (the default) or `viz.owners` for calls, and `viz.buffers` or
    `viz.blocks` for a kernel. It opens at `start`, which is also the picture a notebook stores:
    by default the last call, or a kernel's first result.
    """
    if isinstance(trace, KernelRun) or draw in (buffers, blocks):
        return _kernel_stepper(kernel_run(trace), draw, start, core)
    check_trace(trace)
    if draw is None and trace.kernels and not trace.steps:
        return _kernel_stepper(kernel_run(trace), draw, start, core)
    show = draw or timeline
    first = {"call": step_index(trace, -1 if start is None else start) + 1}
    return explore(lambda call: show(trace, call - 1), first, call=range(1, len(trace.steps) + 1))


def _kernel_stepper(
    run: KernelRun, draw: Callable[..., Picture] | None, start: int | None, core: int
) -> Explorer:
    record = core_of(run, core)
    show = draw or (blocks if "matmul" in run.detail else buffers)
    if show is blocks:
        moves = cube_moves(run, record)
        count, opening = len(moves), first_product(moves)
    else:
        count, opening = len(record.steps), first_result(record)
    if show in (buffers, blocks):
        show = partial(show, core=core)
    count = max(count, 1)  # with no steps, the picture says so
    first = {"step": frame_index(opening if start is None else start, count) + 1}
    return explore(lambda step: show(run, step - 1), first, step=range(1, count + 1))


def _listed(name: str, options: Any) -> list[Any]:
    sized = hasattr(options, "__len__") and not isinstance(options, (str, set, frozenset))
    if not sized or not 0 < len(options) <= _MOST_CHOICES:
        message = _("{name} must be a range or a list of 1 to {most} choices.")
        raise ValueError(message.format(name=name, most=_MOST_CHOICES))
    return options.tolist() if hasattr(options, "tolist") else list(options)


def _control(
    name: str, options: list[Any], at: int, move: Callable[[str, int], None], label_width: str
) -> Any:
    """One row of widgets. Its value is a position in `options`, so options can be anything."""
    import ipywidgets as widgets

    labelled = {"description": name, "style": {"description_width": label_width}}
    if not all(type(option) in (int, float) for option in options):
        entries = [(str(option), position) for position, option in enumerate(options)]
        menu = widgets.Dropdown(options=entries, value=at, **labelled)
        menu.observe(lambda change: move(name, change["new"]), "value")
        return menu

    slider = widgets.IntSlider(value=at, min=0, max=len(options) - 1, readout=False, **labelled)
    readout = widgets.Label(str(options[at]))

    def slid(change: dict[str, Any]) -> None:
        readout.value = str(options[change["new"]])
        move(name, change["new"])

    def button(sign: str, tooltip: str, by: int) -> Any:
        made = widgets.Button(description=sign, tooltip=tooltip, layout={"width": "40px"})
        made.on_click(lambda clicked: setattr(slider, "value", slider.value + by))
        return made

    slider.observe(slid, "value")
    return widgets.HBox([slider, button("◀", _("Back"), -1), button("▶", _("Next"), 1), readout])


def _error_output(error: Exception) -> dict[str, str]:
    problem = error if isinstance(error, (Hazard, AclError)) else mistake(error)
    if problem is not None:
        return {"text/html": card(problem)._repr_html_(), "text/plain": str(problem)}
    # Leave out this module's two frames: the rest is the learner's.
    frames = traceback.extract_tb(error.__traceback__)[2:]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)]
    return {"text/plain": "".join(lines)}
