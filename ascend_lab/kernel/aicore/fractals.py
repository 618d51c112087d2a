"""What the cube's instructions share: fractals, strided windows on memory, and common checks.

A fractal is 16 rows of 32 bytes. L1 and the L0s hold matrices as grids of them.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ascend_lab.messages import _
from ascend_lab.spec.units import BLOCK_BYTES, FRACTAL_ROWS, ceil_div

from . import rules
from .core import Core
from .dtypes import DataType, int4
from .global_memory import Global
from .language import CPP_NAMES
from .memory import GARBAGE, VALID, Local
from .operands import use_global, use_local
from .work import Work

FRACTAL_BYTES = FRACTAL_ROWS * BLOCK_BYTES

Shape = tuple[int, ...]

_POSITIONS = {"L1": "A1, B1, C1", "L0A": "A2", "L0B": "B2", "L0C": "CO1", "BT": "C2"}
_POSITIONS.update(FB="C2PIPE2GM", UB="VECIN, VECOUT, VECCALC")
_ALIGNMENTS = {"L0A": FRACTAL_BYTES, "L0B": FRACTAL_BYTES, "L0C": 64, "BT": 64, "FB": 128}


class Window(NamedTuple):
    """Elements of a local memory, and the state of each. Both are views."""

    values: np.ndarray
    states: np.ndarray  # unsigned, as wide as an element: one state in each of its bytes

    def garbage(self) -> np.ndarray:
        return np.asarray(self.states == GARBAGE)

    def fill(self, values: Any, garbage: Any = None) -> None:
        valid = int.from_bytes(bytes([VALID]) * self.states.itemsize, "little")
        self.values[...] = values
        self.states[...] = valid
        if garbage is not None:
            self.states[np.broadcast_to(garbage, self.states.shape)] = GARBAGE


def width(dtype: DataType) -> int:
    """The tensor elements in one row of a fractal, which the manual calls C0."""
    return BLOCK_BYTES // dtype.size


def extent(shape: Shape, strides: Shape) -> int:
    """How many elements lie from the first of a window to its last."""
    return 1 + sum((length - 1) * stride for length, stride in zip(shape, strides))


@lru_cache(maxsize=64)
def offsets(shape: Shape, strides: Shape) -> np.ndarray | None:
    """Where a window's elements lie, in order; None if they lie side by side in that order."""
    places = np.zeros(1, np.int64)
    for length, stride in zip(shape, strides):
        places = (places[:, None] + np.arange(length) * stride).ravel()
    return None if np.array_equal(places, np.arange(places.size)) else places


def window(work: Work, tensor: Local, shape: Shape, strides: Shape, writes: bool = False) -> Window:
    """Check and record an access to these elements. Strides count elements."""
    memory, size = tensor.buffer.memory, tensor.dtype.size
    count = extent(shape, strides)
    fits = tensor.address + count * size <= memory.capacity  # if not, the check ends the kernel
    places = offsets(shape, strides) if fits else None
    used = use_local(work.core, tensor, count, work.pipe, writes, places)
    if writes:
        work.writes += (used,)
        work.shown = work.shown or (tensor, count)
    else:
        work.reads += (used,)
    steps = [stride * size for stride in strides]
    return Window(
        np.ndarray(shape, tensor.dtype.numpy, memory.views.data, tensor.address, steps),
        np.ndarray(shape, f"u{size}", memory.state, tensor.address, steps),
    )


def load(work: Work, tensor: Global, shape: Shape, strides: Shape) -> np.ndarray:
    """Check, record and read such a window of global memory."""
    count, data = extent(shape, strides), tensor.array.views[tensor.dtype]
    places = offsets(shape, strides)
    if not 0 <= tensor.start <= data.size - count:
        return work.load(tensor, int(np.prod(shape)), places).reshape(shape)
    work.gm = use_global(work.core, tensor, count, work.pipe, False, places)
    steps = [stride * data.itemsize for stride in strides]
    return np.ndarray(shape, data.dtype, data[tensor.start :], 0, steps)


def unpack(pairs: np.ndarray) -> np.ndarray:
    """4-bit integers, of which the first of a pair is the low half of its byte."""
    signed = pairs.view(np.int8)
    return np.stack([signed << 4 >> 4, signed >> 4], -1).reshape(*pairs.shape[:-1], -1)


def pack(values: np.ndarray) -> np.ndarray:
    return np.asarray((values[..., 0::2] & 15) | values[..., 1::2] << 4).astype(np.uint8)


def quarters(packed: np.ndarray) -> np.ndarray:
    """The 2-bit numbers in these bytes, lowest first."""
    return np.ravel(packed[:, None] >> np.arange(0, 8, 2, dtype=np.uint8) & 3)


def spread(kept: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Of each four weights two are kept: the first at its index, the second one past its own."""
    count, length = kept.shape
    places = np.arange(length) // 2 * 4 + np.minimum(indices + np.arange(length) % 2, 3)
    whole = np.zeros((count, ceil_div(length, 2) * 4))
    np.add.at(whole, (np.arange(count)[:, None], places), kept)
    return whole


def to_hf32(values: np.ndarray, ties_to_zero: bool) -> np.ndarray:
    """Keep 11 of the 23 bits of each fraction."""
    bits = np.ascontiguousarray(values).view(np.uint32)
    nudge = np.uint32(0x7FF) if ties_to_zero else np.uint32(0x7FF) + (bits >> 12 & 1)
    rounded = ((bits + nudge) & np.uint32(0xFFFFF000)).view(np.float32)
    return np.where(np.isfinite(values), rounded, values)


def exact(values: np.ndarray, dtype: DataType) -> np.ndarray:
    """A factor, in a type that BLAS multiplies and that holds every sum of integers exactly."""
    if dtype is int4:
        values = unpack(np.ascontiguousarray(values))
    return values.astype(np.float32 if dtype.is_float() else np.float64, order="C")


def require_memory(work: Work, name: str, tensor: Local, *memories: str) -> str:
    """The memory of operand `name`, which must be one of these, and aligned as that one needs."""
    memory = tensor.buffer.memory.name
    if memory not in memories:
        what = _("{op} needs {name} in {wanted}, but {buffer} is in {memory}.").format(
            op=work.label,
            name=name,
            wanted=" / ".join(memories),
            buffer=tensor.buffer.name,
            memory=memory,
        )
        fix = _("Use {modes}.").format(modes=", ".join(_POSITIONS[each] for each in memories))
        work.core.halt(rules.MISSING_INSTRUCTION, what, fix=fix)
    require_alignment(work.core, tensor, _ALIGNMENTS.get(memory, BLOCK_BYTES))
    return memory


def require_alignment(core: Core, tensor: Local, nbytes: int) -> None:
    if tensor.address % nbytes:
        what = _("The tensor starts at byte {address} of {memory}, not at a multiple of {nbytes}.")
        what = what.format(address=tensor.address, memory=tensor.buffer.memory.name, nbytes=nbytes)
        fix = _("Place tensors, and step through them, in multiples of {nbytes} bytes.")
        core.halt(rules.LOCAL_ALIGNMENT, what, fix=fix.format(nbytes=nbytes))


def require_at_most(core: Core, params: Any, **limits: int) -> None:
    """Each of these fields runs from 0 to its limit."""
    for name, limit in limits.items():
        if not 0 <= getattr(params, name) <= limit:
            first, *rest = name.split("_")
            CPP_NAMES.setdefault(name, first + "".join(word.title() for word in rest))
            core.require_range(name, getattr(params, name), 0, limit)


def require_fit(core: Core, count: int, dtype: DataType) -> None:
    """Refuse, before any work is done, a copy that is larger than every local memory."""
    if count * dtype.size > core.chip.l1_bytes:
        what = _("This moves {nbytes} bytes, which no local memory can hold.")
        core.halt(rules.LOCAL_BOUNDS, what.format(nbytes=count * dtype.size))


def keep_order(core: Core, pipe: int) -> None:
    """The pipe's next instruction cannot overtake its earlier ones."""
    core.order.clocks[pipe][pipe] = max(core.order.clocks[pipe][pipe], core.order.last[pipe])
