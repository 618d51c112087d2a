"""A library of compiled kernels, used from Python. A runner process loads it for us."""

from __future__ import annotations

import codecs
import contextlib
import os
import select
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from ascend_lab import config, sites
from ascend_lab.errors import BackendError
from ascend_lab.host.native.source_lines import Program
from ascend_lab.host.sanitizer.handles import Pointer
from ascend_lab.messages import _

from .. import queued
from ..aicore.launch import Launch, announce_model, core_count
from ..runs.run import KernelRun
from . import arguments, records, running
from .device import Crash, Device, describe_crash
from .running import Declaration, Job
from .staging import StagedArrays

# All that the runner does is in native/ascendc/src/runner.cpp.
_RUNNER = """\
import ctypes, sys
try:
    serve = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL).ascendLabServe
except (OSError, AttributeError) as error:
    sys.exit(str(error))
serve(int(sys.argv[2]))
"""
# Each holds a process and a few files. One that has been put away starts again when it is needed.
_MOST_RUNNERS = 16
_runners: weakref.WeakKeyDictionary[_Runner, None] = weakref.WeakKeyDictionary()  # oldest first


class _Runner:
    def __init__(self, path: Path) -> None:
        self.lock = threading.RLock()
        self.parent = os.getpid()
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _RUNNER, path, str(theirs.fileno())],
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()], start_new_session=True,  # Ctrl-C is ours to handle
            )  # fmt: skip
        assert process.stdout is not None
        self.output = output = _Output(process.stdout.fileno())
        self.stop = weakref.finalize(self, _stop, process, ours, self.parent)
        self.device = Device(ours, Program(process.pid, os.devnull).site, output.forward_until)
        output.held = []
        listed = self.device.receive(ours)
        printed, output.held = "".join(output.held), None
        if listed is None:
            self.stop()
            message = _("{path} could not be loaded as a library of kernels.").format(path=path)
            raise BackendError(f"{message}\n{printed}".strip())
        print(end=printed)
        self.declarations = {
            name: Declaration(name, running.parameters(names, types), *rest)
            for types, name, names, *rest in reversed(listed[0])
        }


def _stop(process: subprocess.Popen[bytes], control: socket.socket, parent: int) -> None:
    control.close()
    if os.getpid() == parent:  # and not a forked copy
        with process:
            process.kill()


class _Output:
    """What the runner prints goes to `sys.stdout`, and so under the cell that is running."""

    def __init__(self, pipe: int) -> None:
        self.held: list[str] | None = None
        self._pipe = pipe
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def forward_until(self, channel: socket.socket) -> None:
        both = select.poll()
        both.register(channel, select.POLLIN)
        both.register(self._pipe, select.POLLIN)
        while self._pipe in dict(both.poll()):
            data = os.read(self._pipe, 1 << 16)
            if not data:
                break
            (sys.stdout.write if self.held is None else self.held.append)(self._decode(data))


class Library:
    """A shared library whose source names its kernels with ASCEND_LAB_EXPORT_KERNEL."""

    def __init__(self, path: str | os.PathLike[str], source: str = "") -> None:
        self.path, self.source = Path(path).absolute(), source
        self._runner: _Runner | None = None
        self._lock = threading.RLock()

    def kernels(self) -> dict[str, Kernel]:
        with self._running() as runner:
            return {name: Kernel(self, each) for name, each in runner.declarations.items()}

    def __getitem__(self, name: str) -> Kernel:
        kernels = self.kernels()
        if name not in kernels:
            message = _("{path} has no kernel {name}. It has: {known}.")
            raise KeyError(message.format(path=self.path, name=name, known=", ".join(kernels)))
        return kernels[name]

    def call(self, symbol: str, data: bytes) -> bytes:
        """Call `symbol(data, size, reply)` in the runner, and join what it gives to `reply`."""
        with self._running() as runner, runner.device.running(0, _named(symbol, data), []):
            function = _Function()
            with runner.device.start_core([0] * 10) as channel:
                if records.follow(runner.device, channel, function, function):
                    return bytes(function.replies)
        raise Crash(_("It ends its process."))

    @contextlib.contextmanager
    def _running(self) -> Iterator[_Runner]:
        with self._lock:
            runner = self._runner
            if runner is None or not runner.stop.alive or runner.parent != os.getpid():
                _make_room()
                runner = self._runner = _Runner(self.path)
            _runners.pop(runner, None)
            _runners[runner] = None
            with runner.lock:
                try:
                    yield runner
                except KeyboardInterrupt:
                    runner.device.is_sound = False
                    raise
                finally:
                    if not runner.device.is_sound:
                        runner.stop()


class _Function:
    """A `records.Reader` for host code, which has no core."""

    def __init__(self) -> None:
        self.by_handle: list[Any] = [None]
        self.site: sites.Site | None = None
        self.replies = bytearray()

    def local(self, *tensor: object) -> None:
        """Host code has no core, and so no tensors to look up."""

    in_global = local

    def calls(self, name: str, operands: Sequence[Iterator[Any]], types: object) -> Iterator[None]:
        return map(self._call, repeat(name), *operands)

    def method(self, name: str) -> None:
        """Nor has it queues."""

    def _call(self, name: str, *operands: Any) -> None:
        if name == "@reply":
            self.replies += operands[0]
        elif name == "@crash":
            raise Crash(describe_crash(*operands), self.site)
        elif name == "Assert":
            raise Crash(_("An assertion fails: {text}").format(text=operands[0]), self.site)
        elif name not in ("@flush", "@end"):
            called = operands[0] if name == "@refuse" else name
            raise Crash(_("{name} is not available here.").format(name=called), self.site)


def _make_room() -> None:
    for runner in [each for each in list(_runners) if each.stop.alive][:-_MOST_RUNNERS]:
        if runner.lock.acquire(blocking=False):
            runner.stop()
            runner.lock.release()


def _named(name: str, data: bytes) -> bytes:
    return name.encode() + b"\0" + data


class Kernel:
    """A compiled kernel. Launch it with `kernel[cores](arguments)`.

    On NumPy arrays it runs at once. On `acl` pointers or PyTorch's npu tensors,
    `kernel[cores, stream]` queues a task.
    """

    def __init__(self, library: Library, declaration: Declaration) -> None:
        self.library, self._declaration = library, declaration
        self.name = declaration.name
        self.source = library.source  # of its cell, if it came from one
        self.parameters = tuple(parameter.name for parameter in declaration.parameters)

    def __getitem__(self, launch: object) -> Callable[..., KernelRun]:
        cores = core_count(launch)

        def start(*args: object, **kwargs: object) -> KernelRun:
            announce_model()
            bound = self._bound(args, kwargs)
            has_pointer = any(isinstance(value, Pointer) for value in bound)
            if not has_pointer and not queued.has_device_tensor(*bound):
                return self.launch(cores, args, kwargs)
            self._declaration.require_chip(config.chip())
            given, run = dict(zip(self.parameters, bound)), partial(self.launch, cores, ())
            return queued.enqueue(self.name, launch, given, run, self._accept)

        return start

    def _accept(self, name: str, value: object) -> object:
        parameter = self._declaration.parameters[self.parameters.index(name)]
        if isinstance(value, Pointer) and parameter.kind == running.POINTER:
            return queued.OnDevice(value, np.dtype(parameter.type or "uint8"))
        sample = value.sample if isinstance(value, queued.OnDevice) else value
        passed = arguments.convert(parameter, sample)
        return passed if parameter.kind == running.STRUCT else value  # a launch copies it

    def __call__(self, *args: object, **kwargs: object) -> None:
        message = _("Say how many cores run it: {name}[cores](arguments).")
        raise TypeError(message.format(name=self.name))

    def launch(
        self,
        cores: int,
        args: Sequence[object],
        kwargs: Mapping[str, object] | None = None,
        make: Callable[..., Launch] = Launch,
        *,
        tiling_key: int = 0,
        workspace: np.ndarray | str | int | None = None,
        cores_per_block: tuple[int, int] | None = None,
    ) -> KernelRun:
        """Run on the model. A custom operator passes its own `make` and the keywords.

        The system's `workspace` is an array, or the name or index of an argument.
        `cores_per_block` is (cubes, vectors), in place of what the source says.
        """
        declaration = self._declaration
        declaration.require_chip(config.chip())
        if cores_per_block is not None:
            declaration = declaration._replace(cubes=cores_per_block[0], vectors=cores_per_block[1])
        given = list(zip(declaration.parameters, self._bound(args, kwargs or {})))
        if isinstance(workspace, np.ndarray):
            given.append((running.Parameter("workspace", running.POINTER, "", 8), workspace))
            workspace = -1
        elif isinstance(workspace, str):
            workspace = self.parameters.index(workspace)
        values = [arguments.convert(*each) for each in given]
        arrays = [value for value in values if isinstance(value, np.ndarray)]
        launch, passed = make(self.name, cores, sites.caller(), True), []

        with (
            self.library._running() as runner,
            contextlib.closing(StagedArrays(runner.device.memory, arrays)) as pointers,
        ):
            for (parameter, _given), value in zip(given, values):
                if isinstance(value, np.ndarray):
                    address = pointers.add_next(launch, parameter.name)
                    value = address.to_bytes(parameter.size, "little")
                else:
                    launch.run.arguments.append(parameter.recorded(value))
                passed.append(value)
            system = 0 if workspace is None else int.from_bytes(passed[workspace], "little")
            job = Job(declaration, 0, _named(self.name, b"".join(passed)), tiling_key, system)
            return running.execute(runner.device, launch, job, pointers)

    def _bound(self, args: Sequence[object], kwargs: Mapping[str, object]) -> list[object]:
        """The arguments, in the order of the parameters."""
        rest = self.parameters[len(args) :]
        if len(args) > len(self.parameters) or set(kwargs) != set(rest):
            message = _("{name} takes these arguments: {parameters}. It was given {count}.")
            raise TypeError(
                message.format(
                    name=self.name,
                    parameters=", ".join(self.parameters),
                    count=", ".join([str(len(args)), *kwargs]),
                )
            )
        return [*args, *(kwargs[name] for name in rest)]

    def __repr__(self) -> str:
        return _("<kernel {name}, which runs on the model>").format(name=self.name)
