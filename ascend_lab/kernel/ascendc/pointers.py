"""Which of a launch's arrays a kernel's pointer leads into."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..aicore.global_memory import GlobalArray

# A pointer this close to an array has been moved out of it, by an offset that is too large.
_NEAR = 1 << 33


class Target(NamedTuple):
    address: int  # in the kernel's process
    size: int
    array: GlobalArray

    def distance(self, address: int) -> int:
        return max(self.address - address, address - (self.address + self.size - 1), 0)


class Pointers:
    def __init__(self, discover: Callable[[int], Target | None] = lambda address: None) -> None:
        """`discover` is asked about memory that is no argument, as a kernel may load pointers."""
        self.targets: list[Target] = []
        self.dangling: list[int] = []  # arguments that lead to no device memory
        self.all_seen = True  # false if the compiler did not let us see raw pointers at work
        self._discover = discover

    def shared(self) -> list[Target]:
        """The targets whose bytes are in shared memory. A program's device memory always is."""
        return self.targets

    def share(self, target: Target) -> None:
        """The kernel's own code is about to touch this one."""

    def holding(self, address: int) -> Target | None:
        """Of several arguments in one allocation, this is the last to start before `address`."""
        inside = [each for each in self.targets if 0 <= address - each.address < each.size]
        if inside:
            return max(inside, key=lambda each: each.address)
        if found := self._discover(address):
            self.targets.append(found)
        return found

    def meant_by(self, address: int) -> Target | None:
        """The array that `address` is in, or else the one that it has most likely strayed from."""
        return self.holding(address) or self._nearest(address)

    def _nearest(self, address: int) -> Target | None:
        near = [each for each in self.targets if each.distance(address) < _NEAR]
        # Offsets run over the end far more often than under the start.
        best = min(near, key=lambda at: (at.address > address, at.distance(address)), default=None)
        own = best.address if best and best.address <= address else 0
        return None if any(own < each <= address for each in self.dangling) else best
