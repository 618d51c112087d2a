"""The diagnostic card that a notebook shows in place of a traceback."""

from __future__ import annotations

import base64

from ..errors import AclError, Finding, Hazard, HazardWarning
from ..kernel.runs.run import KernelRun
from ..messages import _
from ..recording.record import Trace
from ._budget import budget
from ._buffers import queues
from ._picture import Picture
from ._text import MONO, escape
from ._timeline import excerpt
from ._writers import writers
from .mistakes import Mistake

# Text keeps the page's own colour over a faint tint, so the card suits light and dark themes.
_ERROR, _WARNING = "214,69,58", "214,140,20"
_CELL = "text-align:left;vertical-align:baseline;padding:3px 14px 3px 0;border:0"
_CODE = f"font-family:{MONO};white-space:pre-wrap;color:inherit;background:rgba(128,128,128,.16)"
_ABOUT_QUEUES = (
    "queue-misuse",
    "queue-hang",
    "freed-tensor",
    "local-tensor-leak",
    "uninitialised-local",
)
_ABOUT_WRITES = ("core-overlap", "scalar-cache", "global-bounds", "copy-length")


class Card:
    """A problem as HTML, and as plain text where HTML is not shown."""

    def __init__(self, problem: Finding | Hazard | HazardWarning | AclError | Mistake) -> None:
        if not isinstance(problem, (Finding, Hazard, HazardWarning, AclError, Mistake)):
            message = _("Expected a Hazard, HazardWarning, AclError or finding, not {kind}.")
            raise TypeError(message.format(kind=type(problem).__name__))
        self._tint = _WARNING if isinstance(problem, HazardWarning) else _ERROR
        self._kind = "" if isinstance(problem, (Finding, Mistake)) else type(problem).__name__
        self._problem = problem.finding if isinstance(problem, (Hazard, HazardWarning)) else problem

    def _repr_html_(self) -> str:
        problem = self._problem
        lines = [problem.line, *(line for label, line in problem.others)]
        code, picture = {}, None
        if isinstance(problem, AclError):
            name, headline = f"{problem.code} {problem.name}", problem.cause
            code[problem.call] = _code(problem.call)
        elif isinstance(problem, Mistake):
            name, headline = problem.kind, problem.what
        else:
            name, headline = problem.rule, problem.what
            if isinstance(problem.record, Trace):
                picture = excerpt(problem.record, problem.marked)
            elif isinstance(problem.record, KernelRun):
                picture = _kernel_picture(problem.record, problem.rule)
        for line in lines:
            if line.text:
                code[str(line)] = f"{escape(line.place)}: {_code(line.text)}"
        sentence, *items = headline.split("\n")
        listed = "".join(f"<br>{escape(item.strip())}" for item in items)
        # A table and plain tags still read well where styles are stripped.
        rows = "".join(
            f'<tr style="background:none"><th style="{_CELL}{_wrapping(label)}">{escape(label)}'
            f'</th><td style="{_CELL}">{code.get(text) or escape(text)}</td></tr>'
            for label, text in problem.rows()
            if text
        )
        return (
            f'<div style="border-left:4px solid rgb({self._tint});border-radius:4px;'
            f'background:rgba({self._tint},.08);padding:10px 14px;max-width:820px;line-height:1.5">'
            f"<div>{self._kind} {_code(name)}</div>"
            f'<p style="margin:6px 0"><strong>{escape(sentence)}</strong>{listed}</p>'
            '<table style="margin:0;border:0;font-size:inherit;color:inherit;table-layout:auto">'
            f"{rows}</table>{image_html(picture) if picture else ''}</div>"
        )

    def __repr__(self) -> str:
        return str(self._problem)


def card(problem: Finding | Hazard | HazardWarning | AclError | Mistake) -> Card:
    """A compact diagnostic: what happened, the lines involved, and the fix."""
    return Card(problem)


def _kernel_picture(run: KernelRun, rule: str) -> Picture | None:
    """The picture that explains this rule, if there is one and the run got far enough."""
    if rule in ("buffer-overflow", "buffer-limit") and run.budget:
        return budget(run)
    if rule in _ABOUT_QUEUES and run.per_core:
        return queues(run)
    if rule in _ABOUT_WRITES and any(argument.writes for argument in run.arguments):
        return writers(run)
    return None


def _wrapping(label: str) -> str:
    """A leak's label lists its allocations. On one line it would squeeze out the text."""
    return ";white-space:nowrap" if len(label) <= 24 else ""


def _code(text: str) -> str:
    return f'<code style="{_CODE}">{escape(text)}</code>'


def image_html(picture: Picture) -> str:
    """An untrusted notebook drops inline SVG but keeps an image."""
    picture = picture._as_it_is()
    data = base64.b64encode(picture.svg.encode("utf-8")).decode("ascii")
    alt = ". ".join(dict.fromkeys([picture.title, picture.description]))
    return (
        f'<img alt="{escape(alt)}" style="max-width:100%;margin:8px 0 0" '
        f'src="data:image/svg+xml;base64,{data}">'
    )
