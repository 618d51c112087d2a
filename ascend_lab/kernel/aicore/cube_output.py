"""Placing a block of a Matmul's results in C, in ND or in NZ."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ascend_lab.spec.units import FRACTAL_ROWS, round_up

from . import fractals
from .core import Core
from .cube_operands import Operand
from .cube_pipeline import Block, CubePipeline
from .global_memory import Global
from .memory import Local
from .operands import use_global, use_local
from .pipes import FIX, MTE2, M, V


class Placed(NamedTuple):
    values: np.ndarray
    skip: int  # elements of C before the first
    offsets: Any
    span: int


def place(
    values: np.ndarray, block: Block, c: Operand, shape: tuple[int, int], split: bool = False
) -> Placed:
    """`shape` is that of the matrix in which `block` lies. Padding is written as zeros."""
    narrow = not c.nz or split or c.dtype.size == 1
    c0 = 1 if not (c.nz or c.aligned) else fractals.width(c.dtype) if narrow else FRACTAL_ROWS
    columns = round_up(block.columns, c0)
    if columns > block.columns:
        values = np.pad(values, ((0, 0), (0, columns - block.columns)))
    if c.nz:
        strides = (c0, shape[0] * c0, 1)
        skip = block.column * shape[0] + block.row * c0
    else:
        strides = (round_up(shape[1], c0), c0, 1)
        skip = block.row * strides[0] + block.column
    sizes = (block.rows, columns // c0, c0)
    return Placed(
        values.ravel(), skip, fractals.offsets(sizes, strides), fractals.extent(sizes, strides)
    )


def store(
    pipeline: CubePipeline, block: Block, tensor: Global | Local, placed: Placed, atomic: Any
) -> None:
    core, target = pipeline.core, tensor.skip(placed.skip)
    core.order.wait(FIX, core.order.signal(FIX))  # the library keeps its own stores in order
    if isinstance(target, Global):
        before, core.atomic = core.atomic, atomic or core.atomic
        gm = use_global(core, target, placed.span, FIX, True, placed.offsets)
        target.write(core, placed.values, placed.offsets, combine=core.atomic)
        core.atomic = before
        pipeline.drain(block, tensor.dtype, gm)
        return
    # The kernel knows nothing of the FIX pipe inside Matmul. So if it made the buffer safe for V or
    # MTE2 to write, we take it to be safe for FIX too.
    for pipe in (V, MTE2):
        core.order.wait(FIX, core.order.signal(pipe))
    written = use_local(
        core, target, placed.span, FIX, True, placed.offsets, aligned=not placed.skip
    )
    _put(target, placed)
    pipeline.drain(block, tensor.dtype, None, (written,))


def leave_in_l0c(core: Core, block: Block, sums: np.ndarray, tensor: Local) -> None:
    """For a kernel that holds L0C itself, and calls Fixpipe itself."""
    shape = (round_up(block.rows, FRACTAL_ROWS), block.columns)
    placed = place(sums, Block(0, 0, *block[2:]), Operand(tensor.dtype, nz=True), shape)
    fractals.keep_order(core, M)
    core.count -= 1  # the access belongs to the last Mmad, which is already in the record
    use_local(core, tensor, placed.span, M, True, placed.offsets)
    core.count += 1
    _put(tensor, placed)


def _put(tensor: Local, placed: Placed) -> None:
    where = tensor.select(placed.span, placed.offsets)
    tensor.buffer.memory.views[tensor.dtype][where] = placed.values
    tensor.mark(placed.span, placed.offsets)
