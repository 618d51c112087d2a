"""LoadData's 3D form, which unrolls an image into the matrix of a convolution ("im2col").

The image lies in L1 as (C1, H, W, C0). The matrix has a row for each place of the filter, and its
columns run over (C1, filter row, filter column, C0). With a 1 x 1 filter the image is simply a
matrix in NZ, so this also loads a whole block with one instruction.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ascend_lab.kernel.runs.record import MOVE
from ascend_lab.messages import _
from ascend_lab.spec.chips import A2, A310B, A310P
from ascend_lab.spec.units import FRACTAL_ROWS, round_up

from .. import fractals, rules
from ..core import Core
from ..dtypes import float16, int4, int8, uint8
from ..memory import GARBAGE, Local
from ..operands import use_local
from ..pipes import MTE1, S
from ..table import instruction
from ..work import Work
from .cube_loads import FACTORS


class Image(NamedTuple):
    l1_h: int
    l1_w: int
    left: int  # the padding on each side
    right: int
    top: int
    bottom: int


class Unrolling(NamedTuple):
    """The filter, and the part of the matrix that is wanted: M counts rows, and K columns."""

    channel_size: int
    k_extension: int
    m_extension: int
    k_start_pt: int
    m_start_pt: int
    stride_w: int
    stride_h: int
    filter_w: int
    filter_h: int
    dilation_filter_w: int
    dilation_filter_h: int
    en_transpose: bool
    f_matrix_ctrl: bool


class Repeat(NamedTuple):
    repeat_stride: int = 0  # in fractals
    repeat_time: int = 1
    repeat_mode: int = 0  # 0 steps along M, and 1 along K


@dataclass
class _Registers:
    """What a core remembers between loads."""

    left: Image | None = None
    right: Image | None = None
    padding: float = 0
    repeat: Repeat = Repeat()
    boundary: int = 0


def _registers(core: Core) -> _Registers:
    registers: _Registers = core.state.setdefault(_Registers, _Registers())
    return registers


@instruction("SetFmatrix", "set_fmatrix", pipe=S)
def set_image(work: Work, image: Image, right: bool = False) -> None:
    fractals.require_at_most(
        work.core, image, l1_h=32767, l1_w=32767, left=255, right=255, top=255, bottom=255
    )
    setattr(_registers(work.core), "right" if right else "left", image)


@instruction("SetLoadDataPaddingValue", "set_load_data_padding_value", pipe=S)
def set_padding(work: Work, value: float) -> None:
    _registers(work.core).padding = value


@instruction("SetLoadDataRepeat", "set_load_data_repeat", pipe=S, missing_on=(A310P,))
def set_repeat(work: Work, repeat: Repeat) -> None:
    fractals.require_at_most(work.core, repeat, repeat_stride=65535, repeat_time=255, repeat_mode=1)
    _registers(work.core).repeat = repeat


@instruction("SetLoadDataBoundary", "set_load_data_boundary", pipe=S, missing_on=(A310B,))
def set_boundary(work: Work, boundary: int) -> None:
    """Reads past this byte of L1 go on from its start. 0 is no boundary."""
    if boundary:
        work.core.require_range("boundary", boundary, 1024, work.core.chip.l1_bytes)
    _registers(work.core).boundary = boundary


@instruction(
    "LoadData.image",
    "load_data",
    pipe=MTE1,
    role=MOVE,
    dtypes={A2: FACTORS, A310P: (int4, int8, uint8, float16)},
)
def load_image(
    work: Work,
    dst: Local,
    src: Local,
    params: Unrolling,
    image: Image | None = None,
    padding: float | None = None,
) -> None:
    """An `image` or a `padding` that is given stays in its register. L0B always transposes."""
    core, dtype, registers = work.core, work.require_dtypes(dst, src), _registers(work.core)
    to_b = fractals.require_memory(work, "dst", dst, "L0A", "L0B") == "L0B"
    fractals.require_memory(work, "src", src, "L1")
    if image:
        set_image(core, image)
    if padding is not None:
        registers.padding = padding
    image = registers.right if params.f_matrix_ctrl else registers.left
    if image is None:
        what = _("The image's size is not known: SetFmatrix has not been called.")
        core.halt(rules.INSTRUCTION_PARAMETER, what)
    _check(work, params, 32 * 8 // dtype.bitwidth, to_b or params.en_transpose)
    sizes = (*image[:2], *params[:3], params.filter_w, params.filter_h)
    if not all(sizes) or not registers.repeat.repeat_time:
        return
    if dtype is int4:  # two int4 share a byte, so count in bytes
        halved = ("channel_size", "k_extension", "k_start_pt")
        params = Unrolling(*(-(-v // 2) if n in halved else v for n, v in params._asdict().items()))
    count = params.m_extension * params.k_extension * registers.repeat.repeat_time
    fractals.require_fit(core, count, dtype)
    places, padded, read = _plan(image, params, registers.repeat, fractals.width(dtype), to_b)
    if registers.boundary and read.size:
        first = src.address // dtype.size
        places, read = ((first + at) % (registers.boundary // dtype.size) for at in (places, read))
        src, lowest = src.skip(int(read.min()) - first), read.min()
        places, read = np.maximum(places - lowest, 0), read - lowest
    fractals.keep_order(core, MTE1)
    length = int(read.max(initial=0)) + 1
    work.reads += (use_local(core, src, length, MTE1, False, read),)
    values = src.values(length).take(places)
    garbage = None if src.is_valid(length) else src.states(length).take(places) == GARBAGE
    if padded is not None:
        values[padded] = dtype.scalar(registers.padding)
        garbage = None if garbage is None else garbage & ~padded
    fractals.window(work, dst, values.shape, (1,), writes=True).fill(values, garbage)
    work.done(dtype, values.size)


def _check(work: Work, params: Unrolling, c0: int, transposes: bool) -> None:
    core = work.core
    fractals.require_at_most(
        core, params, channel_size=65535, k_extension=65535, m_extension=65535, k_start_pt=65535,
        m_start_pt=32767, stride_w=63, stride_h=63, filter_w=511, filter_h=511,
        dilation_filter_w=255, dilation_filter_h=255,
    )  # fmt: skip
    if transposes and c0 > FRACTAL_ROWS:
        what = _("This load transposes, which it cannot do to elements of 8 bits or fewer.")
        core.halt(rules.KERNEL_DTYPE, what, fix=_("Use load_data_with_transpose."))
    for name, unit in (("k_start_pt", c0), ("channel_size", 4)):
        if getattr(params, name) % unit:
            what = _("{name} is {value}, but it must be a multiple of {unit}.")
            what = what.format(name=name, value=getattr(params, name), unit=unit)
            core.halt(rules.INSTRUCTION_PARAMETER, what)


@lru_cache(maxsize=64)
def _plan(
    image: Image, params: Unrolling, repeat: Repeat, c0: int, to_b: bool
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
    """For each element that is written, its source and whether it is padding; and all sources."""
    steps = np.arange(repeat.repeat_time) * repeat.repeat_stride
    along_m, along_k = ([0], steps * c0) if repeat.repeat_mode else (steps * FRACTAL_ROWS, [0])
    rows = _runs(params.m_start_pt, params.m_extension, along_m)
    columns = _runs(params.k_start_pt, params.k_extension, along_k)
    matrix = _unrolled(image, params, c0, rows[:, None], columns)
    unit = c0
    if to_b or params.en_transpose:
        matrix, unit = matrix.T, c0 if to_b else FRACTAL_ROWS
    height, width = matrix.shape
    whole = np.full((round_up(height, FRACTAL_ROWS), round_up(width, unit)), -1)
    whole[:height, :width] = matrix
    grid = whole.reshape(-1, FRACTAL_ROWS, whole.shape[1] // c0, c0)
    places = grid.transpose((2, 0, 1, 3) if to_b else (0, 2, 1, 3)).ravel()
    padded = places < 0
    return np.maximum(places, 0), padded if padded.any() else None, places[~padded]


def _runs(start: int, length: int, steps: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.ravel(start + np.asarray(steps)[:, None] + np.arange(length))


def _unrolled(image: Image, p: Unrolling, c0: int, m: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Where in the image rows `m` and columns `k` of the matrix lie; -1 is outside it."""
    reach_w = (p.filter_w - 1) * p.dilation_filter_w + 1
    reach_h = (p.filter_h - 1) * p.dilation_filter_h + 1
    out_w = max((image.l1_w + image.left + image.right - reach_w) // max(p.stride_w, 1) + 1, 1)
    out_h = (image.l1_h + image.top + image.bottom - reach_h) // max(p.stride_h, 1) + 1
    taps = p.filter_h * p.filter_w
    c1, within = np.divmod(k, taps * c0)
    # Channels come in planes of C0. The last plane has fewer, if they do not divide evenly.
    depth = np.where(c1 < p.channel_size // c0, c0, p.channel_size % c0 or c0)
    tap, channel = np.divmod(within, depth)
    y = m // out_w * p.stride_h - image.top + tap // p.filter_w * p.dilation_filter_h
    x = m % out_w * p.stride_w - image.left + tap % p.filter_w * p.dilation_filter_w
    inside = (y >= 0) & (y < image.l1_h) & (x >= 0) & (x < image.l1_w)
    inside &= (m < out_h * out_w) & (k < taps * p.channel_size)
    plane = c1 * image.l1_h * image.l1_w * c0
    return np.where(inside, plane + (y * image.l1_w + x) * depth + channel, -1)
