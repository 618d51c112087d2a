"""One launch of a compiled kernel: a thread in its process for each modelled core."""

from __future__ import annotations

import socket
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from typing import NamedTuple

import numpy as np

from ascend_lab.messages import _
from ascend_lab.spec.chips import CHIPS, Chip

from ..aicore import language
from ..aicore.core import Core
from ..aicore.launch import Launch
from ..runs.record import Argument
from ..runs.run import KernelRun
from .device import Device
from .pointers import Pointers
from .shared import LOCAL_ADDRESSES
from .stream import LOCAL_BYTES, Stream

# `Argument::Kind` in ascend_lab/launch.h.
POINTER, NUMBER, STRUCT = range(3)


class Parameter(NamedTuple):
    name: str
    kind: int
    type: str  # NumPy's name for a number, or for what a pointer points at; else ""
    size: int

    def recorded(self, value: bytes) -> Argument:
        """The record of an argument that is no array."""
        if self.kind == STRUCT:
            return Argument(self.name, "struct", nbytes=self.size, value=value.hex(" ", -4))
        if self.kind == POINTER:
            address = int.from_bytes(value, "little")
            return Argument(self.name, "scalar", value=hex(address) if address else "nullptr")
        return Argument(
            self.name, "scalar", self.type, value=str(np.frombuffer(value, self.type)[0])
        )


class Declaration(NamedTuple):
    """What a kernel's source says of it."""

    name: str
    parameters: tuple[Parameter, ...]
    cubes: int  # cores in each block. With neither kind, it is a vector kernel.
    vectors: int
    architecture: int  # 0 if any will do

    def require_chip(self, chip: Chip) -> None:
        if self.architecture not in (0, chip.arch):
            suited = [each.name for each in CHIPS.values() if each.arch == self.architecture]
            message = _(
                "{name} was compiled for dav-{built}, but the chip is {chip}, which is dav-{own}. "
                "Compile it again, or set ASCEND_LAB_CHIP to one of: {suited}."
            )
            raise ValueError(
                message.format(
                    name=self.name, built=self.architecture, chip=chip.name, own=chip.arch,
                    suited=", ".join(suited),
                )
            )  # fmt: skip


def parameters(names: str, types: Sequence[tuple[int, str, int]]) -> tuple[Parameter, ...]:
    """`names` has commas between them. A parameter that has none gets a number."""
    given = [name.strip() for name in names.split(",")]
    given += [""] * len(types)
    return tuple(
        Parameter(name if name.isidentifier() else f"arg{at}", *each)
        for at, (name, each) in enumerate(zip(given, types))
    )


class Job(NamedTuple):
    """A kernel and its arguments, as its process knows them."""

    declaration: Declaration
    body: int = 0  # the address of a program's `Body`
    data: bytes = b""  # or else a library's kernel: its name, a zero byte and its arguments
    tiling_key: int = 0
    workspace: int = 0


class _Threads:
    """The threads of one launch, each with a range of addresses for its local memories."""

    def __init__(self, device: Device, launch: Launch, job: Job, pointers: Pointers) -> None:
        self._device, self._launch, self._job, self._pointers = device, launch, job, pointers
        self._fresh = count(LOCAL_ADDRESSES.start, LOCAL_BYTES)
        self._free: list[int] = []  # ranges that earlier cores have finished with
        self._streams: dict[Core, Stream] = {}
        self._early: tuple[int, socket.socket] | None = None

    def run(self, core: Core) -> None:
        (start, channel), self._early = self._early or self._start(core.index, False), None
        stream = self._streams[core] = Stream(self._device, core, self._pointers, start)
        with channel:
            stream.follow(channel, self._start_next)
        del self._streams[core]
        self._free.append(start)

    def local_memory(self, core: Core, name: str, nbytes: int) -> np.ndarray:
        return self._streams[core].local_memory(name, nbytes)

    def close(self) -> None:
        if self._early:
            self._early[1].close()

    def _start_next(self) -> None:
        """A thread has ended, and the model is still behind it. Meanwhile the next can wake up.

        Not while a core is paused: its thread may go on first, and only one may run at a time.
        """
        turns = self._launch.turns
        if not turns.paused and turns.begun < self._launch.blocks:
            self._early = self._start(turns.begun, True)

    def _start(self, index: int, is_early: bool) -> tuple[int, socket.socket]:
        start = self._free.pop() if self._free else next(self._fresh)
        seat, job = self._launch.seat_of(index), self._job
        place = [seat.is_cube, seat.block_idx, self._launch.run.cores, seat.sub_block_idx]
        words = [start, LOCAL_BYTES, *place, seat.task_ratio, job.tiling_key, job.workspace]
        return start, self._device.start_core([*words, is_early])


def execute(device: Device, launch: Launch, job: Job, pointers: Pointers) -> KernelRun:
    """Run `launch`, whose arrays are those of `pointers`."""
    cubes, vectors = job.declaration.cubes, job.declaration.vectors
    threads = _Threads(device, launch, job, pointers)
    launch.language = launch.run.language = language.CPP
    launch.run.core_type = "mix" if cubes and vectors else "cube" if cubes else "vector"
    if cubes and vectors:
        launch.vectors_per_cube, launch.runs_cube_cores = vectors, True
    regions = [(target.address, target.size) for target in pointers.shared()]
    launch.local_memory = threads.local_memory  # type: ignore[method-assign]
    try:
        with device.running(job.body, job.data, regions), closing(threads):
            return launch.execute(threads.run)
    finally:
        del launch.local_memory  # it points back at the launch, and would keep its arrays alive
