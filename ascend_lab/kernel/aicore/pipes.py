"""The order between a core's pipes, and the accesses that must respect it.

Pipes run side by side. Each has a clock: for every pipe, the last instruction known to have
ended before its own next one starts. Two accesses race if the clock does not order them.
"""

from __future__ import annotations

import sys
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple, Optional

import numpy as np

from ascend_lab.sites import Site

from ..runs.record import PIPES

S, MTE2, V, MTE3, MTE1, M, FIX = range(len(PIPES))

# A race with an access further back than this, on one pipe and buffer, goes unseen.
_REMEMBERED = 512

# The elements that an access uses, counted from its start; None if they lie side by side.
Offsets = Optional[np.ndarray]
# The fields of an `Access` as a plain tuple, which is quicker to make.
AccessFields = tuple[int, int, int, Offsets, int, Site]


class Order:
    """The clocks of one core."""

    def __init__(self, in_order: tuple[int, ...]) -> None:
        self.last = [-1] * len(PIPES)  # the latest instruction issued to each pipe
        self.sources: list[int] = []  # the pipes that have had any
        self.clocks = [[-1] * len(PIPES) for _pipe in PIPES]
        # What each pipe's next instruction has to wait for, by the pipe it is on.
        self.pending: list[dict[int, int]] = [{} for _pipe in PIPES]
        self._awaited: list[list[int]] = [[] for _pipe in PIPES]  # each pipe's last event
        for pipe in in_order:  # these never overtake themselves
            self.clocks[pipe][pipe] = sys.maxsize

    def signal(self, pipe: int) -> list[int]:
        """An event that fires when `pipe` has finished all it has been given."""
        event = self.clocks[pipe].copy()
        event[pipe] = self.last[pipe]
        return event

    def wait(self, pipe: int, event: list[int]) -> None:
        if event == self._awaited[pipe]:  # queues that are filled together send equal events
            return
        self._awaited[pipe] = event
        clock, pending = self.clocks[pipe], self.pending[pipe]
        for source in self.sources:
            if event[source] > clock[source]:
                clock[source] = pending[source] = event[source]
        if pipe == S:  # it issues every instruction, so all pipes wait with it
            for other in range(1, len(PIPES)):
                self.wait(other, event)


class Access(NamedTuple):
    """Bytes `start:stop`; or, given `offsets`, only those elements, counted from `start`."""

    instruction: int
    start: int
    stop: int
    offsets: Offsets
    itemsize: int
    site: Site

    def moved(self, shift: int) -> Access:
        return self._replace(start=self.start + shift, stop=self.stop + shift) if shift else self


@dataclass
class Use:
    """A core's access to bytes `start:stop`; or, given `offsets`, only to those elements."""

    core: int
    pipe: int
    instruction: int
    start: int
    stop: int
    offsets: Offsets
    itemsize: int
    site: Site

    def mark(self, mask: np.ndarray) -> None:
        part = mask[self.start : self.stop]
        if self.offsets is None:
            part[:] = True
        else:
            part.reshape(-1, self.itemsize)[self.offsets] = True


def first_shared(one: Access | Use, other: Access | Use) -> int | None:
    """The first byte that both use."""
    low, high = max(one.start, other.start), min(one.stop, other.stop)
    if low >= high:
        return None
    if one.offsets is None and other.offsets is None:
        return low
    shared = covered(one, low, high) & covered(other, low, high)
    return low + int(shared.argmax()) if shared.any() else None


def covered(access: Access | Use, low: int, high: int) -> np.ndarray:
    if access.offsets is None:
        return np.ones(high - low, bool)
    used = np.zeros((access.stop - access.start) // access.itemsize, bool)
    used[access.offsets] = True
    return used.repeat(access.itemsize)[low - access.start : high - access.start]


class Lane:
    """The recent reads, or writes, of one buffer by one pipe."""

    __slots__ = ("accesses", "high", "latest", "low", "only", "pipe", "site", "writes")

    def __init__(self, pipe: int, writes: bool) -> None:
        self.pipe, self.writes = pipe, writes
        self.latest = -1
        self.low, self.high = sys.maxsize, 0  # no access lies outside these bytes
        self.accesses: deque[AccessFields] = deque(maxlen=_REMEMBERED)
        # While one `Run` hides all the others: its `place`, and the line that last used it.
        self.only: slice | None = None
        self.site: Site

    def catch_up(self) -> None:
        """Bring `accesses` up to date. A run that repeats itself sets only `latest` and `site`."""
        if self.only:
            _index, start, stop, _offsets, size, _site = self.accesses[0]
            self.accesses[0] = (self.latest, start, stop, None, size, self.site)
            self.only = None

    def racing(self, access: Access, known: int) -> Access | None:
        """The latest access after instruction `known` that overlaps `access`."""
        self.catch_up()
        for earlier in map(Access._make, reversed(self.accesses)):
            if earlier.instruction <= known:
                break
            same = earlier.instruction == access.instruction
            if not same and first_shared(earlier, access) is not None:
                return earlier
        return None


class Lanes:
    """The lanes of one buffer, in the order of their first use."""

    __slots__ = ("all", "by_use", "writers")

    def __init__(self) -> None:
        self.all: list[Lane] = []  # a write can race with any of these
        self.writers: list[Lane] = []  # and a read only with these
        self.by_use: dict[tuple[int, bool], Lane] = {}

    def open(self, pipe: int, writes: bool) -> Lane:
        lane = self.by_use[pipe, writes] = Lane(pipe, writes)
        self.all.append(lane)
        if writes:
            self.writers.append(lane)
        return lane
