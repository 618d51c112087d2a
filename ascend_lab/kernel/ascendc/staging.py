"""NumPy arrays as a compiled kernel's global memory.

The model makes the copies that a kernel asks for, and can do so on the arrays themselves. Only
GetValue and raw pointers need the bytes in the kernel's own process. So an array moves to shared
memory when the kernel first touches it, and comes back when the launch ends.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ascend_lab.host.addresses import DEVICE_ADDRESSES

from ..aicore.launch import Launch
from .pointers import Pointers, Target
from .shared import SharedMemory

# Far enough apart that no 32-bit offset leads from one array into the next.
_SPACING = 1 << 36
# Mapping fresh pages is slower than copying the arguments into them. So up to this many bytes stay
# mapped for the next launch.
_MOST_KEPT = 32 << 20


class StagedArrays(Pointers):
    """Arrays that overlap do so on the device too, for a kernel must meet the same races."""

    def __init__(self, memory: SharedMemory, arrays: Sequence[np.ndarray]) -> None:
        super().__init__()
        self._memory, self._arrays = memory, arrays
        self._groups = _overlapping(arrays)
        self._addresses = {
            at: DEVICE_ADDRESSES.start + number * _SPACING + offset
            for number, group in enumerate(self._groups, 1)
            for at, offset in group.items()
        }
        self._copies: dict[int, np.ndarray] = {}

    def add_next(self, launch: Launch, name: str) -> int:
        """Make the next of the arrays an argument. Returns its address."""
        at = len(self.targets)
        array = self._arrays[at]
        added = launch.add_array(name, array if array.flags.c_contiguous else self._copy(at))
        self.targets.append(Target(self._addresses[at], array.nbytes, added))
        return self._addresses[at]

    def shared(self) -> list[Target]:
        return [self.targets[at] for at in self._copies]

    def share(self, target: Target) -> None:
        touched = self.targets.index(target)
        for at in next(group for group in self._groups if touched in group):
            if at not in self._copies:
                self.targets[at].array.move_to(self._copy(at).reshape(-1).view(np.uint8))

    def close(self) -> None:
        """Bring the results back."""
        for at, copy in self._copies.items():
            if copy.flags.writeable:
                self._arrays[at][...] = copy
        if sum(copy.nbytes for copy in self._copies.values()) <= _MOST_KEPT:
            self._memory.kept = [*self._copies.values()]
        else:
            self._memory.kept = []
            for at, copy in self._copies.items():
                self._memory.release(self._addresses[at], copy.nbytes)

    def _copy(self, at: int) -> np.ndarray:
        array = self._arrays[at]
        window = self._memory.window(self._addresses[at], array.nbytes)
        copy = np.ndarray(array.shape, array.dtype, window)
        copy[...] = array
        copy.flags.writeable = array.flags.writeable
        self._copies[at] = copy
        return copy


def _overlapping(arrays: Sequence[np.ndarray]) -> list[dict[int, int]]:
    """For each group, its arrays' offsets by index. One with gaps is packed, and stands alone."""
    groups: list[dict[int, int]] = []
    packed: dict[object, dict[int, int]] = {}
    low = high = 0
    for at in sorted(range(len(arrays)), key=lambda at: arrays[at].ctypes.data):
        array, address = arrays[at], arrays[at].ctypes.data
        if not array.flags.c_contiguous:
            packed.setdefault((address, array.shape, array.strides), {})[at] = 0
            continue
        if address >= high:
            groups.append({})
            low = address
        groups[-1][at] = address - low
        high = max(high, address + array.nbytes)
    return [*groups, *packed.values()]
