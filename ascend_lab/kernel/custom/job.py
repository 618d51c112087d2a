"""What a tiling function decides, in the form that a custom operator's plan needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..aicore.launch import Launch
from ..runs.run import KernelRun
from .slots import Slot


class Job:
    """One tiled call of a kernel. The defaults are for a kernel in Python."""

    workspace = 0  # bytes that the kernel is given
    workspace_dtype = np.dtype(np.uint8)
    system_workspace = 0  # bytes that the caller must allocate besides
    zeroed: frozenset[str] = frozenset()  # the outputs that are cleared first
    keeps_strides: frozenset[str] = frozenset()  # the inputs that are passed as they lie
    # True for a C++ kernel. It gets no trial run for its timing, it may write to an input, and the
    # members of its tensor lists are padded.
    is_compiled = False

    def arguments(self, slots: Sequence[Slot], arrays: Sequence[np.ndarray]) -> Sequence[object]:
        """What the kernel gets for each slot: its array, or something in its place."""
        return arrays

    def launch(self, arguments: Sequence[object], make: Callable[..., Launch]) -> KernelRun:
        raise NotImplementedError
