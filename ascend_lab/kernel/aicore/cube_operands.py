"""How a Matmul's matrices are declared, where their elements lie, and reading them."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ascend_lab.messages import _
from ascend_lab.spec.units import BLOCK_BYTES, FRACTAL_ROWS, ceil_div, round_up

from ..runs.record import GmRange
from . import fractals, garbage
from .core import Core
from .dtypes import DataType
from .global_memory import Global
from .memory import Local
from .operands import use_global, use_local
from .pipes import MTE1, MTE2, MTE3, V
from .rules import Halt


class LayoutMode(IntEnum):
    """The axes of a batch. S and D are a matrix's rows and columns; B, N and G count matrices."""

    NONE = 0
    NORMAL = 1
    BSNGD = 2
    SBNGD = 3
    BNGS1S2 = 4


class Operand(NamedTuple):
    """How A, B, C or the bias is declared."""

    dtype: DataType
    nz: bool = False
    may_transpose: bool = False
    layout: int = LayoutMode.NONE
    aligned: bool = False  # ND_ALIGN: each row of C is padded to whole blocks


class Template(NamedTuple):
    """The choices of a MatmulConfig, and of a policy, that change what the model does."""

    unit_flag: bool = True  # results leave L0C while the cube is still working
    bias_batch: bool = True  # each product of a batch has a bias of its own
    channel_split: bool = False  # C in NZ has 8 columns to a fractal
    partial_output: bool = False  # `iterate` gives each step along K, and does not add them up
    relu: bool = False
    triangle: int = 0  # 1 computes only the blocks on and above the diagonal; -1, on and below


class Matrix(NamedTuple):
    """Where a core's share of a matrix starts in an argument, and how the matrix is stored."""

    argument: str  # empty if it is in local memory
    start: int
    dtype: DataType
    shape: tuple[int, int]  # of the whole matrix, as stored
    k_across: bool = True  # K runs along the stored rows, as in A; else down the columns, as in B
    nz: bool = False
    packed: int = 1  # columns to a stored element: 2 for 4-bit integers, and for sparse weights

    def offset(self, row: int, column: int) -> int:
        """How far a stored row and column lie from `start`. Arrays of them work too."""
        column = column // self.packed
        if not self.nz:
            return row * (self.shape[1] // self.packed) + column
        width = BLOCK_BYTES // self.dtype.size
        strip = round_up(self.shape[0], FRACTAL_ROWS) * width
        return column // width * strip + row * width + column % width

    def corner(self) -> tuple[int, int]:
        """Where the share starts within its matrix: along M or N, and along K."""
        rows, width = self.shape
        if self.nz:
            rows = round_up(rows, FRACTAL_ROWS)
            width = BLOCK_BYTES // self.dtype.size * self.packed
        strip, within = divmod(self.start * self.packed, rows * width)
        row, column = within // width, (strip * width + within % width) % self.shape[1]
        return (row, column) if self.k_across else (column, row)

    def piece(self, row: int, column: int, rows: int, columns: int) -> tuple[GmRange, int]:
        """The range that a stored rectangle spans, and how many separate runs it is made of."""
        first = self.start + self.offset(row, column)
        last = self.start + self.offset(row + rows - 1, column + columns - 1)
        runs = ceil_div(columns * self.dtype.size, BLOCK_BYTES) if self.nz else rows
        return GmRange(self.argument, first, last + 1), runs


def read(core: Core, tensor: Global | Local, matrix: Matrix, rows: int, columns: int) -> np.ndarray:
    """The stored elements of a rectangle at the start of `tensor`."""
    span = matrix.offset(rows - 1, columns - 1) + 1
    shape = (rows, ceil_div(columns, matrix.packed))
    if isinstance(tensor, Local):
        fractals.require_fit(core, shape[0] * shape[1], tensor.dtype)
        places = _offsets(core, matrix, *shape)
        for pipe in (MTE2, V, MTE3):  # the library waits for whatever has filled it
            core.order.wait(MTE1, core.order.signal(pipe))
        use_local(core, tensor, span, MTE1, False, places)
        if not tensor.is_valid(span):
            garbage.report(core, tensor, tensor.states(span, places), places)
        return tensor.values(span, places).reshape(shape)
    data = tensor.array.views[tensor.dtype]
    # So far outside the array that we stop the kernel, and do not make up what it would read.
    if rows * columns > 4 * data.size + (1 << 20):
        use_global(core, tensor, span, MTE2, False)
        raise Halt(_("The address is outside {memory}.").format(memory=tensor.array.name))
    places = _offsets(core, matrix, *shape)
    use_global(core, tensor, span, MTE2, False, places)
    if matrix.nz or not 0 <= tensor.start <= data.size - span:
        return tensor.read(span, places).reshape(shape)
    steps = (matrix.offset(1, 0) * data.itemsize, data.itemsize)
    return np.ndarray(shape, data.dtype, data[tensor.start :], 0, steps)


def _offsets(core: Core, matrix: Matrix, rows: int, elements: int) -> Any:
    """Where a rectangle's stored elements lie; None if side by side."""
    if not matrix.nz and (rows == 1 or elements == matrix.offset(1, 0)):
        return None
    known = core.launch.state  # cores and blocks of one shape share one array
    key = ("offsets", rows, elements, matrix[2:])
    if key not in known:
        grid: Any = np.ogrid[:rows, :elements]
        known[key] = np.ravel(matrix.offset(grid[0], grid[1] * matrix.packed))
    return known[key]


def read_indices(core: Core, tensor: Global, whole_n: int, n: int, kept: int) -> np.ndarray:
    """The 2-bit places of sparse weights, which are stored in NZ with rows of 8 bytes."""
    shape, strides = (n, ceil_div(kept, 32), 8), (8, round_up(whole_n, FRACTAL_ROWS) * 8, 1)
    places, span = fractals.offsets(shape, strides), fractals.extent(shape, strides)
    use_global(core, tensor, span, MTE2, False, places)
    return fractals.quarters(tensor.read(span, places)).reshape(n, -1)[:, :kept]


class Spacing(NamedTuple):
    """Where the matrices of a batch lie, in elements."""

    pitch: int  # from row to row
    step: int  # from matrix to matrix
    # If not 0, matrices come in groups of this many, and groups start `leap` elements apart.
    group: int = 0
    leap: int = 0

    def start(self, index: int) -> int:
        group, within = divmod(index, self.group) if self.group else (0, index)
        return group * self.leap + within * self.step


def spacing(tiling: Mapping[str, int], side: str, layout: int, rows: int, columns: int) -> Spacing:
    """For "a", "b" or "c", whose matrices are stored as (rows, columns)."""
    if layout not in (LayoutMode.BSNGD, LayoutMode.SBNGD):
        return Spacing(columns, rows * columns)
    axes = ("b", "s1", "n", "g", "s2") if side == "c" else "bsngd"
    b, s, n, g, d = (tiling[f"{side}_layout_info_{axis}"] for axis in axes)
    if layout == LayoutMode.SBNGD:
        return Spacing(b * n * g * d, d)
    return Spacing(n * g * d, d, n * g, s * n * g * d)
