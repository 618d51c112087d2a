"""Does on a modelled core what the kernel's thread asks for, one record after another.

Most records name a row of the instruction table. Those that start with "@" are the stream's own.
"""

from __future__ import annotations

import socket
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat, starmap
from typing import Any, NoReturn

import numpy as np

from ascend_lab.host.sanitizer import kernel_rules as rules
from ascend_lab.messages import _
from ascend_lab.spec.units import POISON, round_up

from ..aicore import rules as core_rules
from ..aicore import table
from ..aicore.core import Core
from ..aicore.dtypes import DataType
from ..aicore.global_memory import Global, GlobalArray
from ..aicore.memory import Local
from . import records
from .device import Device, describe_crash
from .pointers import Pointers

LOCAL_BYTES = 4 << 20  # of addresses for all of one core's memories
_BETWEEN_MEMORIES = 4096
_new = object.__new__


class Stream:
    def __init__(self, device: Device, core: Core, pointers: Pointers, local_start: int) -> None:
        self._device, self._core, self._pointers = device, core, pointers
        self._next_local = local_start
        self._memories: dict[str, int] = {}  # where each local memory is, for the kernel
        self._origins: dict[int, tuple[GlobalArray, int]] = {}  # by a global tensor's address
        self.by_handle: list[Any] = [None]

    def follow(self, channel: socket.socket, on_last_batch: Callable[[], None]) -> None:
        """Return when the kernel has, on this core."""
        core = self._core
        if records.follow(self._device, channel, self, core, on_last_batch):
            return
        core.launch.turns.check()  # in case we ended it, after an interrupt
        core.halt(rules.KERNEL_CRASH, _("The kernel's process ended soon after this line."))

    def calls(
        self, name: str, operands: Sequence[Iterator[Any]], types: Sequence[type]
    ) -> Iterator[Any]:
        if row := table.rows().get(name):
            return row.calls(self._core, operands, types)
        own: dict[str, Callable[..., object]] = {
            "@flush": lambda: None,
            "@end": self._end,
            "@place": self._place,
            "@reach": self._reach,
            "@poll": self._poll,
            "@refuse": self._refuse,
            "@crash": self._crash,
        }
        if name in own:
            return starmap(own[name], zip(*operands) if operands else repeat(()))
        return map(self._refuse, repeat(name.partition(".")[0]))

    def method(self, name: str) -> records.Method | None:
        row = table.rows().get(name)
        return row.method if row else None

    def local_memory(self, name: str, nbytes: int) -> np.ndarray:
        start = self._memories[name] = self._next_local
        self._next_local += round_up(nbytes, _BETWEEN_MEMORIES) + _BETWEEN_MEMORIES
        memory = self._device.memory.window(start, nbytes)
        memory[:] = POISON
        return memory

    def local(self, dtype: DataType, handle: int, offset: int, nbytes: int) -> Local:
        whole = self.by_handle[handle] if 0 < handle < len(self.by_handle) else None
        if whole is None:
            what = _("This LocalTensor has no memory: it was only declared.")
            fix = _("Assign it the result of AllocTensor, DeQue or Get before you use it.")
            self._core.halt(core_rules.QUEUE_MISUSE, what, fix=fix)
        if not offset and nbytes < 0 and dtype is whole.dtype:
            return whole
        address = whole.address + offset
        stop = whole.stop if nbytes < 0 else min(address + nbytes, whole.buffer.stop)
        return Local(whole.buffer, dtype, address, stop, whole.lease)

    def in_global(self, dtype: DataType, base: int, offset: int, nbytes: int) -> Global:
        array, start = self._origins.get(base) or self._origin(base)
        tensor = _new(Global)  # twice as quick as calling the class, and every copy needs one
        tensor.array, tensor.dtype, tensor.offset = array, dtype, start + offset
        tensor.stop = start + nbytes if 0 <= nbytes < array.nbytes - start else array.nbytes
        return tensor

    def _origin(self, base: int) -> tuple[GlobalArray, int]:
        """The array that an address leads into, and the byte of it."""
        target = self._pointers.meant_by(base)
        if target is None:
            what = _("Address {address:#x} is not in device memory.").format(address=base)
            fix = _(
                "Give the kernel memory from aclrtMalloc, and keep it until the kernel has run."
            )
            if not base:
                what = _("This GlobalTensor has no memory: its address is null.")
                fix = _("Call SetGlobalBuffer first, with an argument that is not null.")
            self._core.halt(core_rules.GLOBAL_BOUNDS, what, fix=fix)
        return self._origins.setdefault(base, (target.array, base - target.address))

    def _place(self, tensor: Local) -> tuple[int, int, int, int]:
        memory = tensor.buffer.memory
        nbytes = tensor.stop - tensor.address
        return self._memories[memory.name], memory.capacity, tensor.address, nbytes

    def _reach(self, address: int) -> tuple[int, int]:
        target = self._pointers.holding(address)
        if target is None:
            return 0, 0
        self._pointers.share(target)
        return target.address, target.size

    def _poll(self, words: tuple[Global, ...]) -> None:
        """Let other cores run until one changes these. If none does, it was only a long loop."""

        def contents() -> list[bytes]:
            return [word.read(1).tobytes() for word in words]

        before = contents()
        self._core.launch.pause(self._core, lambda: contents() != before, polls=True)

    def _end(self, is_watched: bool) -> None:
        self._pointers.all_seen &= is_watched

    def _refuse(self, name: str) -> NoReturn:
        self._core.halt(rules.UNMODELLED_CALL, _("{name} is not modelled.").format(name=name))

    def _crash(self, signal: int, address: int) -> NoReturn:
        self._core.halt(rules.KERNEL_CRASH, describe_crash(signal, address))
