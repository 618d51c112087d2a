"""Global memory: bytes at addresses, of which each argument of a launch names a range."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ascend_lab.spec.units import POISON

from ..runs.record import MAX_WRITES, Argument, Write
from .dtypes import DataType
from .memory import VALID, Views
from .pipes import Lane, Lanes, Offsets, Use
from .uses import Uses

if TYPE_CHECKING:
    from .cache import Cache
    from .core import Core

_new = tuple.__new__


class GlobalArray:
    """The bytes that one argument points to, and what cores have done to them."""

    def __init__(
        self, argument: Argument, address: int, data: np.ndarray, on_device: bool = True
    ) -> None:
        self.argument, self.name = argument, argument.name
        self.address, self.nbytes = address, data.size
        self.writeable = data.flags.writeable
        # A NumPy array counts as an allocation of its own, and so as aligned.
        self.skew = address if on_device else 0
        self.on_device = on_device
        # The record counts in the argument's elements. A pointer to bytes takes its first use's.
        self.unit = np.dtype(argument.dtype).itemsize if argument.dtype else 0
        # Every other argument that shares bytes with this one, and where in it this one starts.
        self.overlaps: list[tuple[GlobalArray, int]] = []
        self.loads, self.stores, self.atomics = (Uses(data.size) for _kind in range(3))
        self.polls = Uses(data.size)  # reads that are meant to see another core's store
        self.cached = Uses(data.size)  # the whole lines that set_value will write back
        self.low, self.high = data.size, 0  # no use that is closed lies outside these bytes
        self.caches: dict[int, Cache] = {}  # by core
        self.published: dict[int, np.ndarray] = {}  # what each core knew at its last clean store
        # The 64-byte lines that set_value has touched: the last core, and the first contents.
        self.lines: dict[int, tuple[int, np.ndarray]] = {}
        self.lanes: dict[int, Lanes] = defaultdict(Lanes)  # by core
        # The latest copy, if nothing has touched the bytes after it. `plain` extends it.
        self.sweep: tuple[Use, Lane, DataType] | None = None
        self.move_to(data)

    def move_to(self, data: np.ndarray) -> None:
        """Take `data` as its bytes. A front end may hand over a copy in the middle of a launch."""
        self.data, self.views, self.bytes = data, Views(data, self.skew), data.data

    def meet(self, other: GlobalArray) -> None:
        shift = self.address - other.address
        if -self.nbytes < shift < other.nbytes:
            self.overlaps.append((other, shift))
            other.overlaps.append((self, -shift))
            other.sweep = None

    def aliases(self) -> list[tuple[GlobalArray, int]]:
        """Itself, and then its `overlaps`."""
        return [(self, 0), *self.overlaps]

    def adopt(self, dtype: DataType) -> None:
        self.unit, self.argument.dtype = dtype.size, dtype.numpy.name
        self.argument.shape = (self.argument.nbytes // dtype.size,)

    def note_write(self, core: Core, start: int, stop: int, padding: bool = False) -> None:
        writes, index, tile = self.argument.writes, core.index, core.tile
        start, stop = start // self.unit, -(-stop // self.unit)
        if writes and (writes[-1].tile == tile or len(writes) >= MAX_WRITES):
            last = writes[-1]
            if last.stop == start and last.core == index and last.padding == padding:
                writes[-1] = last._replace(stop=stop)
                return
        if len(writes) < 2 * MAX_WRITES:
            writes.append(_new(Write, (index, tile, start, stop, padding)))

    def close(self) -> None:
        """The running core has ended, paused, or told another how far it has come."""
        self.sweep = None
        for uses in (self.loads, self.stores, self.atomics, self.polls, self.cached):
            for use in uses.current:
                self.low, self.high = min(self.low, use.start), max(self.high, use.stop)
            if uses.current:
                uses.close()

    def uses(self, writes: bool) -> Iterator[Use]:
        for uses in (self.stores, self.atomics) if writes else (self.loads, self.polls):
            yield from uses

    def used(self, writes: bool) -> np.ndarray:
        """For each byte, whether the launch wrote it, or read it, through this argument."""
        mask = np.zeros(self.nbytes, bool)
        for use in self.uses(writes):
            use.mark(mask)
        return mask

    def needed(self) -> np.ndarray:
        """For each byte, whether the launch relied on what it held before.

        An atomic store does. A byte that the launch also stored plainly is taken not to count.
        """
        needed, stored = self.used(writes=False), np.zeros(self.nbytes, bool)
        for uses, mask in (self.atomics, needed), (self.stores, stored):
            for use in uses:
                use.mark(mask)
        return needed & ~stored

    def is_atomic(self) -> bool:
        """Whether it was written, and by atomic stores alone."""
        return any(self.atomics) and not any(self.stores)


class Global:
    """An operand in global memory: `array` from byte `offset`, declared to end at byte `stop`."""

    __slots__ = ("array", "dtype", "offset", "stop")

    def __init__(
        self, array: GlobalArray, dtype: DataType, offset: int = 0, stop: int | None = None
    ) -> None:
        self.array, self.dtype, self.offset = array, dtype, offset
        self.stop = array.nbytes if stop is None else min(stop, array.nbytes)

    @property
    def start(self) -> int:
        """Its first element's place in the array."""
        return self.offset // self.dtype.size

    def skip(self, count: int) -> Global:
        """The tensor that starts `count` elements further on."""
        return Global(self.array, self.dtype, self.offset + count * self.dtype.size, self.stop)

    def read(self, count: int, offsets: Offsets = None) -> np.ndarray:
        """The elements of an access that has been checked. Outside the array they are poison."""
        data, start = self.array.views[self.dtype], self.offset // self.dtype.size
        if offsets is None:
            if start >= 0 and start + count <= data.size:
                return data[start : start + count]
            offsets = np.arange(count)
        places = start + offsets
        inside = (places >= 0) & (places < data.size)
        values = np.full(places.size * data.itemsize, POISON, np.uint8).view(data.dtype)
        values[inside] = data[places[inside]]
        return values

    def write(
        self,
        core: Core,
        values: np.ndarray,
        offsets: Offsets = None,
        states: np.ndarray | None = None,
        combine: np.ufunc | None = None,
    ) -> None:
        """Store `values`, through the ufunc `combine` if given. What falls outside is dropped."""
        array, size, count = self.array, self.dtype.size, len(values)
        data, start = array.views[self.dtype], self.offset // size
        if not count:
            return
        if offsets is None and states is None and start >= 0 and start + count <= data.size:
            where: Any = slice(start, start + count)
            array.note_write(core, self.offset, self.offset + count * size)
        else:
            where = start + (np.arange(count) if offsets is None else offsets)
            inside = (where >= 0) & (where < data.size)
            self.note_writes(
                core, where, ~inside if states is None else ~inside | (states != VALID)
            )
            where, values = where[inside], values[inside]
        data[where] = combine(data[where], values) if combine else values

    def note_writes(self, core: Core, places: np.ndarray, filler: np.ndarray) -> None:
        """Record who wrote these elements of the array, a run at a time."""
        size = self.dtype.size
        breaks = ((np.diff(places) != 1) | np.diff(filler)).nonzero()[0] + 1
        firsts, lasts = np.append(0, breaks), np.append(breaks, len(places)) - 1
        lows, highs = (np.maximum(at, 0) * size for at in (places[firsts], places[lasts] + 1))
        for run in zip(lows.tolist(), highs.tolist(), filler[firsts].tolist()):
            self.array.note_write(core, *run)
