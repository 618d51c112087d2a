"""A finished picture: how it shows itself, is saved, and is set next to others."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ..files import write_whole
from ..messages import _
from ._text import SANS, SIZE, escape

INK = "#1f2933"
MARGIN = 18
_GAP = 30


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG drawing. It shows itself as the last value of a notebook cell."""

    title: str
    description: str  # what a screen reader says
    width: int  # without the margin
    height: int
    _body: str

    @property
    def svg(self) -> str:
        """The whole SVG document. It brings its own light background, so it suits any theme."""
        width, height = self.width + 2 * MARGIN, self.height + 2 * MARGIN
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" '
            f'height="{height}" viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" '
            f'font-family="{SANS}" font-size="{SIZE}" fill="{INK}">'
            f"<title>{escape(self.title)}</title><desc>{escape(self.description)}</desc>"
            f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8" '
            f'fill="#fff" stroke="#d5dae1"/>{self._at(MARGIN, MARGIN)}</svg>'
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to an .svg file."""
        if Path(path).suffix.lower() != ".svg":
            message = _("A picture is saved as SVG, so {name} must end in .svg.")
            raise ValueError(message.format(name=Path(path).name))
        write_whole(path, self.svg.encode())

    def _as_it_is(self) -> Picture:
        """One that can no longer change, as a plot can."""
        return self

    def _at(self, x: int, y: int) -> str:
        return f'<g transform="translate({x} {y})">{self._body}</g>'

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture: {self.title}>"


def stack(*pictures: Picture) -> Picture:
    """One picture made of `pictures`, from top to bottom."""
    return _join(pictures, across=False)


def beside(*pictures: Picture) -> Picture:
    """One picture made of `pictures`, from left to right."""
    return _join(pictures, across=True)


def _join(pictures: tuple[Picture, ...], across: bool) -> Picture:
    if not pictures or not all(isinstance(picture, Picture) for picture in pictures):
        raise TypeError(_("Give one or more pictures, each as its own argument."))
    pictures = tuple(picture._as_it_is() for picture in pictures)
    parts: list[str] = []
    width = height = 0
    for picture in pictures:
        gap = _GAP if parts else 0
        x, y = (width + gap, 0) if across else (0, height + gap)
        parts.append(picture._at(x, y))
        width, height = max(width, x + picture.width), max(height, y + picture.height)
    title = "; ".join(picture.title for picture in pictures)
    description = " ".join(picture.description for picture in pictures)
    return Picture(title, description, width, height, "".join(parts))
