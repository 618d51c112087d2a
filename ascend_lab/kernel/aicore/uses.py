"""What cores have done to an argument, kept so that a later core's access can be compared."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from .pipes import Access, AccessFields, Use, first_shared


@dataclass
class _Trail:
    """The uses by one pipe of one core, in order. None lies outside bytes `low:high`."""

    uses: list[Use] = field(default_factory=list)
    low: int = sys.maxsize
    high: int = 0


class Uses:
    """The accesses of one kind that cores made to one argument."""

    def __init__(self, nbytes: int) -> None:
        self.nbytes = nbytes
        self.current: list[Use] = []  # by the core that is running; these may still grow
        self.trails: dict[tuple[int, int], _Trail] = {}
        self._unmarked: list[Use] = []
        self._mask = bytearray()  # of the bytes in the trails; it rules out most clashes at once

    def __iter__(self) -> Iterator[Use]:
        for trail in self.trails.values():
            yield from trail.uses
        yield from self.current

    def add(self, core: int, pipe: int, access: AccessFields) -> None:
        instruction, start, stop, offsets, _itemsize, site = access
        if self.current and offsets is None:
            last = self.current[-1]
            touches = start == last.stop or last.start <= start < last.stop
            if touches and last.offsets is None and last.site == site and last.pipe == pipe:
                last.instruction = instruction
                if stop > last.stop:
                    last.stop = stop
                return
        self.current.append(Use(core, pipe, *access))

    def close(self) -> None:
        for use in self.current:
            key = (use.core, use.pipe)
            trail = self.trails.get(key) or self.trails.setdefault(key, _Trail())
            trail.uses.append(use)
            trail.low, trail.high = min(trail.low, use.start), max(trail.high, use.stop)
        self._unmarked += self.current
        self.current = []

    def clash(self, access: Access, core: int, seen: np.ndarray | None) -> tuple[int, Use] | None:
        """The first byte of `access` that another core used, and that use.

        `seen` has, for each core and pipe, the last instruction that `core` knows to have ended.
        """
        first = self._first_used(access)
        if first < 0:
            return None
        found = None
        for (other, pipe), trail in self.trails.items():
            if other == core or access.start >= trail.high or access.stop <= trail.low:
                continue
            known = -1 if seen is None else seen[other, pipe]
            for use in reversed(trail.uses):
                if use.instruction <= known:
                    break
                byte = first_shared(use, access)
                if byte is not None and (found is None or byte <= found[0]):
                    found = (byte, use)
            if found and found[0] == first:
                break
        return found

    def _first_used(self, access: Access) -> int:
        if self._unmarked:
            self._mask = self._mask or bytearray(self.nbytes)
            for use in self._unmarked:
                use.mark(np.frombuffer(self._mask, bool))
            self._unmarked = []
        _instruction, start, stop, offsets, size, _site = access
        byte = self._mask.find(1, max(start, 0), max(stop, 0))
        if byte < 0 or offsets is None or start < 0 or stop > self.nbytes:
            return byte
        used = np.frombuffer(self._mask, bool)[start:stop].reshape(-1, size)[offsets]
        return start + int(offsets[used.any(axis=1)].min()) * size if used.any() else -1
