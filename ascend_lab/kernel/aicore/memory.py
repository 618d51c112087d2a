"""A core's local memories, their buffers, and the operands that point into them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from ascend_lab.sites import Site

from ..runs.record import Form, LocalRange
from .dtypes import DataType
from .pipes import Lane, Lanes, Offsets

# What is known of each local byte. A result takes the lowest state of its sources.
GARBAGE, PADDING, VALID = 0, 1, 2

MEMORY_OF = {
    **dict.fromkeys(("VECIN", "VECOUT", "VECCALC"), "UB"),
    **dict.fromkeys(("A1", "B1", "C1", "TSCM"), "L1"),
    "A2": "L0A",
    "B2": "L0B",
    "CO1": "L0C",
    "C2": "BT",  # the bias table
    "C2PIPE2GM": "FB",  # Fixpipe's scales
}

_new = object.__new__


@lru_cache(maxsize=64)
def filled(state: int, nbytes: int) -> bytearray:
    """A run of one state, to be copied and never changed."""
    return bytearray([state]) * nbytes


class LocalMemory:
    """The Unified Buffer, L1 or an L0. It is flat, so an overrun lands in the next buffer."""

    def __init__(self, name: str, data: np.ndarray) -> None:
        self.name, self.capacity = name, data.size
        self.used = 0
        self.state = bytearray(data.size)  # a bytearray is far quicker to search than an ndarray
        self.has_padding = False
        self.lanes = Lanes()  # shared by hand-placed tensors, which may overlap
        self.views, self.bytes = Views(data), data.data

    def states(self, dtype: DataType) -> np.ndarray:
        """The state of every byte, with one row for each element of `dtype`."""
        return np.frombuffer(self.state, np.uint8).reshape(-1, dtype.size)


class Views(dict):
    """Bytes as each data type: the whole elements, if the first byte has address `skew`."""

    def __init__(self, data: np.ndarray, skew: int = 0) -> None:
        self.data, self.skew = data, skew

    def __missing__(self, dtype: DataType) -> np.ndarray:
        data = self.data[-self.skew % dtype.size :]
        return self.setdefault(dtype, data[: data.size - data.size % dtype.size].view(dtype.numpy))


class Buffer:
    """A named part of a local memory: one slot of a queue, a TBuf, or a hand-placed tensor."""

    def __init__(self, name: str, owner: str, memory: LocalMemory, start: int, size: int) -> None:
        self.name = name
        self.number = 0  # its place in `Core.buffers`
        self.owner = owner  # the name of its reservation
        self.memory, self.start, self.stop = memory, start, start + size
        self.nbytes = size
        self.place = slice(start, start + size)
        self.fits = 0 <= size <= memory.capacity - start  # if not, that has been reported
        self.lanes = Lanes()
        self.runs: dict[tuple[int, int, DataType, int, bool], Run] = {}  # see `plain`
        self.whole = LocalRange(name, 0, size)
        self.site: Site | None = None  # where it was reserved
        self.tainted_at: Site | None = None  # the instruction that computed its garbage
        self.scratch: tuple[range, Site] | None = None  # the bytes that a reduction last spoilt
        # The rest is for queues. Freeing ends a lease, which makes older tensors stale.
        self.lease = 0
        self.stage = "free"
        self.moved_at: Site | None = None  # where the stage last changed
        self.freed_at: Site | None = None
        self.event: list[int] | None = None  # what the next holder must wait for


AnyLocal = TypeVar("AnyLocal", bound="Local")


class Local:
    """An operand in local memory: the elements from byte `address` up to byte `stop`."""

    __slots__ = ("address", "buffer", "dtype", "lease", "stop")

    def __init__(
        self,
        buffer: Buffer,
        dtype: DataType,
        address: int | None = None,
        stop: int | None = None,
        lease: int | None = None,
    ) -> None:
        self.buffer, self.dtype = buffer, dtype
        self.address = buffer.start if address is None else address
        self.stop = buffer.stop if stop is None else stop
        self.lease = buffer.lease if lease is None else lease

    @classmethod
    def of(cls: type[AnyLocal], buffer: Buffer, dtype: DataType) -> AnyLocal:
        """The whole buffer, as a tensor of a front end's own class."""
        tensor = _new(cls)
        tensor.buffer = buffer
        tensor.dtype = dtype
        tensor.lease = buffer.lease
        tensor.address = buffer.start
        tensor.stop = buffer.stop
        return tensor

    @property
    def size(self) -> int:
        """Its length in elements."""
        return (self.stop - self.address) // self.dtype.size

    def skip(self, count: int) -> Local:
        """The tensor that starts `count` elements further on."""
        address = self.address + count * self.dtype.size
        return Local(self.buffer, self.dtype, address, self.stop, self.lease)

    def viewed_as(self, dtype: DataType) -> Local:
        return Local(self.buffer, dtype, self.address, self.stop, self.lease)

    def select(self, count: int, offsets: Offsets = None) -> Any:
        """The index of its first `count` elements, or of `offsets`, in the memory's view."""
        first = self.address // self.dtype.size
        return slice(first, first + count) if offsets is None else first + offsets

    def values(self, count: int, offsets: Offsets = None) -> np.ndarray:
        """Those elements, unchecked. Without `offsets` the result is a view."""
        view, first = self.buffer.memory.views[self.dtype], self.address // self.dtype.size
        return view[first : first + count] if offsets is None else view[first + offsets]

    def is_valid(self, count: int) -> bool:
        """Whether the first `count` elements hold neither garbage nor padding."""
        memory, start = self.buffer.memory, self.address
        stop = start + count * self.dtype.size
        if memory.state.find(GARBAGE, start, stop) >= 0:
            return False
        return not memory.has_padding or memory.state.find(PADDING, start, stop) < 0

    def states(self, count: int, offsets: Offsets = None) -> Any:
        """GARBAGE, PADDING or VALID for each element."""
        return self.buffer.memory.states(self.dtype)[self.select(count, offsets)].min(axis=1)

    def mark(self, count: int, offsets: Offsets = None, states: np.ndarray | None = None) -> None:
        """Note that elements were written: with `states`, or else as valid."""
        memory = self.buffer.memory
        if offsets is None and states is None:
            nbytes = count * self.dtype.size
            memory.state[self.address : self.address + nbytes] = filled(VALID, nbytes)
        else:
            new = VALID if states is None else states[:, None]
            memory.states(self.dtype)[self.select(count, offsets)] = new


class Run:
    """Elements that lie side by side in a buffer, with all that one pipe needs to use them."""

    def __init__(
        self, tensor: Local, count: int, pipe: int, writes: bool, clock: list[int]
    ) -> None:
        buffer, memory, lanes = tensor.buffer, tensor.buffer.memory, tensor.buffer.lanes
        self.name, self.size = buffer.name, tensor.dtype.size
        self.start, self.stop = tensor.address, tensor.address + count * self.size
        self.place = slice(self.start, self.stop)
        self.values, self.bytes = tensor.values(count), memory.bytes[self.place]
        self.state, self.valid = memory.state, filled(VALID, count * self.size)
        self.ranges = (LocalRange(self.name, self.start - buffer.start, self.stop - buffer.start),)
        self.pipe, self.writes, self.lanes, self.clock = pipe, writes, lanes, clock
        self.lane: Lane | None = None  # its own, from its first use on
        self.rivals = lanes.all if writes else lanes.writers
        # The form of the instruction that last copied or computed it, and what that was made from.
        self.form: Form | None = None
        self.recipe: tuple[object, ...] = ()
