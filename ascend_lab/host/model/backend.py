"""The model's state, and its side of the seam. The other modules add the calls."""

from __future__ import annotations

import itertools
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ascend_lab import variables
from ascend_lab.errors import Refusal
from ascend_lab.messages import _
from ascend_lab.recording.clock import Clock
from ascend_lab.spec import statuses
from ascend_lab.spec.atb import AtbBackend
from ascend_lab.spec.chips import Chip
from ascend_lab.spec.signatures import Call

from .. import ops
from ..patience import Patience
from .memory import Memory
from .objects import Device, DeviceContext, Report, Stream, new_handle

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

VISIBLE_DEVICES = "ASCEND_RT_VISIBLE_DEVICES"
IMPLEMENTATIONS: dict[str, Callable[..., Any]] = {}


def implements(function: F) -> F:
    """Register `function(model, *inputs)` as the C call of the same name."""
    IMPLEMENTATIONS[function.__name__] = function
    return function


class _PerThread(threading.local):
    def __init__(self, patience: Patience) -> None:  # runs once in each thread
        self.context: DeviceContext | None = None
        self.last_error = 0
        patience.note_caller()


class Model:
    def __init__(self, chip: Chip, device_count: int) -> None:
        self.chip = chip
        self.devices = [Device(id) for id in range(_visible(device_count))]
        self.default_device: int | None = None
        self.memory = Memory(chip.memory_bytes)
        self.objects: dict[int, Any] = {}  # by handle
        self.stream_ids = itertools.count()
        self.clock = Clock()
        self.patience = Patience()
        self.thread = _PerThread(self.patience)
        self.lock = threading.RLock()
        self.changed = threading.Condition(self.lock)  # a blocked wait sleeps on this
        self.sleepers = 0
        self.reports: dict[int, dict[Stream, deque[Report]]] = {}  # by the thread that runs them
        self.has_runtime_thread = False
        # Kernels' errors that were raised on a callback thread. The next wait raises them.
        self.untold: list[Exception] = []

    def function(self, call: Call) -> Callable[..., Any]:
        if call.name in IMPLEMENTATIONS:
            return self.entry(IMPLEMENTATIONS[call.name])
        assert isinstance(call, ops.Phase)
        if not call.is_first:
            return self.entry(IMPLEMENTATIONS["phase_two"])
        return partial(self.entry(IMPLEMENTATIONS["phase_one"]), ops.find(call.operator))

    def entry(self, implementation: Callable[..., T]) -> Callable[..., T]:
        """`implementation(model, ...)` as a call into the library."""

        def call(*args: Any) -> T:
            with self.lock:
                try:
                    self.thread.context  # noqa: B018  (a thread's first look tells `patience` of it)
                    return implementation(self, *args)
                except Refusal as refusal:
                    # Only the runtime (x07xxx) keeps a last error; the layers above it do not.
                    if refusal.code // 1000 % 100 == 7:
                        self.thread.last_error = refusal.code
                    raise
                finally:
                    if self.sleepers:
                        self.changed.notify_all()

        return call

    def atb(self) -> AtbBackend:
        from .atb import ModelAtb  # here, so that only a program that uses ATB loads it

        return ModelAtb(self)

    def host_bytes(self, address: int, size: int) -> np.ndarray:
        with self.lock:
            block = self.memory.blocks.find(address)
            assert block is not None, "the ledger asks only for live pinned memory"
            return block.whole()[:size]

    def register(self, thing: Any) -> int:
        handle = getattr(thing, "handle", None) or new_handle()
        self.objects[handle] = thing
        return handle

    def lookup(self, handle: int, kind: type[T], name: str) -> T:
        """The runtime object behind `handle`, the argument called `name`."""
        found = self.objects.get(handle)
        if not isinstance(found, kind):
            require(handle, name)
            raise Refusal(
                statuses.ACL_ERROR_RT_INVALID_HANDLE,
                _("{name} has been destroyed, or never existed.").format(name=name),
            )
        return found

    def device(self, id: int) -> Device:
        if not 0 <= id < len(self.devices):
            raise Refusal(
                statuses.ACL_ERROR_RT_INVALID_DEVICEID,
                _("There is no device {id}: this process sees {count}, numbered from 0.").format(
                    id=id, count=len(self.devices)
                ),
            )
        return self.devices[id]

    def streams(self) -> Iterator[Stream]:
        return (s for d in self.devices for c in d.contexts for s in c.streams.values())

    def context(self) -> DeviceContext:
        """This thread's current context."""
        context = self.thread.context
        if context is not None and context.alive:
            return context
        if self.default_device is not None:
            IMPLEMENTATIONS["aclrtSetDevice"](self, self.default_device)
            return self.context()
        raise Refusal(
            statuses.ACL_ERROR_RT_CONTEXT_NULL,
            _("This thread has no current context.")
            if context is None
            else _("This thread's context is gone: it was destroyed, or its device was reset."),
        )

    def any_stream(self, handle: int) -> Stream:
        """The stream behind `handle`, whatever its context. NULL is the default stream."""
        context = self.context()
        return self.lookup(handle, Stream, "stream") if handle else context.default_stream

    def stream(self, handle: int) -> Stream:
        """As `any_stream`, but it must belong to the current context."""
        stream, context = self.any_stream(handle), self.thread.context
        assert context is not None
        if stream.context is not context:
            owner, current = stream.context.device.id, context.device.id
            cause = _("The stream belongs to another context than this thread's current one.")
            if owner != current:
                cause = _(
                    "The stream belongs to a context on device {owner}, but another context, on "
                    "device {current}, is current in this thread."
                ).format(owner=owner, current=current)
            raise Refusal(statuses.ACL_ERROR_RT_STREAM_CONTEXT, cause)
        return stream


def require(value: object, name: str, code: int = statuses.ACL_ERROR_INVALID_PARAM) -> None:
    """ACL refuses NULL and a size of 0 before it looks at anything else."""
    if value is None or (isinstance(value, int) and value == 0):
        raise Refusal(code, _("{name} is NULL or 0.").format(name=name))


def out_of_range(
    name: str, value: object, allowed: str, code: int = statuses.ACL_ERROR_RT_PARAM_INVALID
) -> Refusal:
    return Refusal(
        code,
        _("{name} is {value!r}. It must be one of: {allowed}.").format(
            name=name, value=value, allowed=allowed
        ),
    )


def _visible(count: int) -> int:
    """How many of `count` devices ASCEND_RT_VISIBLE_DEVICES leaves, renumbered from 0."""
    text = variables.get(VISIBLE_DEVICES) or ""
    # CANN reads up to the first thing that it does not understand, even a space.
    items = re.split(r"[^0-9,]", text)[0].split(",")
    ids = [int(item) for item in itertools.takewhile(bool, items)]
    if not ids or ids[0] >= count:
        # The variable names no modelled device, so it was set for real cards: to hide them, or to
        # pick some on a larger server. The model still offers devices in their place.
        return min(len(ids), count) or count
    ids = list(itertools.takewhile(lambda id: id < count, ids))
    return len(ids) if ids == sorted(set(ids)) else 0
