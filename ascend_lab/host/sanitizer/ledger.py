"""The one ledger: every name, extent and order that the checks and the trace rely on."""

from __future__ import annotations

import contextlib
import threading
from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from ascend_lab.errors import AclError, BackendError, Refusal
from ascend_lab.messages import _
from ascend_lab.recording.clock import Clock
from ascend_lab.recording.record import recording
from ascend_lab.sites import Site, caller, quote
from ascend_lab.spec.advice import advice
from ascend_lab.spec.calls import CALLS
from ascend_lab.spec.chips import Chip
from ascend_lab.spec.seam import Backend, Raw
from ascend_lab.spec.signatures import Call, parse
from ascend_lab.spec.statuses import status_name

from .. import ops
from ..addresses import PINNED_ADDRESSES, AddressMap
from ..patience import Patience
from . import lifetimes, rules
from .handles import (
    Access,
    Allocation,
    ContextHandle,
    Descriptor,
    End,
    Event,
    Handle,
    Pointer,
    Stream,
)
from .order import Lane, Mark, Roster
from .recorder import Recorder
from .request import WATCHERS, Request, Route

H = TypeVar("H", bound=Handle)

# A C++ program names handles by address, and may pass one that it has freed. We remember this many
# freed ones, to say where each was freed.
REMEMBERED_DEAD = 4096
_MAX_ERROR_TEXTS = 64
_VIEW = parse("void* view(void* hostPtr, size_t size)", "", "", "")


class _PerThread(threading.local):
    def __init__(self, patience: Patience) -> None:  # runs once in each thread
        self.context: ContextHandle | None = None
        # While this thread runs a callback that blocks its stream: that callback's point.
        self.holding: Mark | None = None
        self.error_texts: deque[str] = deque(maxlen=_MAX_ERROR_TEXTS)
        patience.note_caller()


class Ledger:
    def __init__(self, backend: Backend, chip: Chip) -> None:
        self.backend = backend
        self.chip = chip
        self.lock = threading.RLock()
        self.changed = threading.Condition(self.lock)
        self.patience = Patience()
        self.thread = _PerThread(self.patience)
        self.recorder = Recorder(chip.name)
        self.clock = Clock()
        self.live: dict[Handle, None] = {}  # in order of creation
        self.contexts: list[ContextHandle] = []
        self.references: Counter[int] = Counter()  # aclrtSetDevice calls not yet undone
        self.peers: set[tuple[int, int]] = set()
        self.roster = Roster()
        self.callbacks: set[Mark] = set()  # queued, and not yet returned
        # Kernels that the model has run, each as a function that records its accesses. They may run
        # while the ledger is unlocked, so they are recorded after the wait.
        self.ran: deque[Callable[[], None]] = deque()
        self.held_lanes: dict[Lane, None] = {}  # a set with an order
        self.may_go_on: deque[Lane] = deque()  # held streams whose awaited record has been queued
        # Launches whose operands passed their checks, so that a loop checks them once. Emptied when
        # memory, a tensor or peer access changes.
        self.sound_launches: dict[tuple[object, ...], list[Access]] = {}
        self.serial = 0
        self.opened_serial = 0  # when the first device was opened
        self.init_count = 0
        self.finalized_at: Site | None = None
        self.finalized_serial = 0
        self.forked = False
        # False for a C++ program, which writes pinned memory directly and not through a view.
        self.sees_host_writes = True
        self.guests: dict[str, object] = {}  # a bridge's state, which ends with this ledger
        self._routes: dict[str, Route] = {}
        self._counts: Counter[str] = Counter()
        self._by_raw: dict[tuple[str, int], Handle] = {}
        self._allocations: AddressMap[Allocation] = AddressMap()
        self._dead: deque[Handle] = deque()

    def call(self, call: Call, args: Sequence[Any]) -> Any:
        """Make one call of the C interface, with arguments of the right Python types."""
        route = self._routes.get(call.name)
        if route is None or route.call is not call:
            route = self._routes[call.name] = Route(call, _watcher(call))
        request, result = Request(self, route, args, caller(ours=1)), None
        if self.forked:  # before the lock, which a thread of the parent may have held
            what = _("{call} runs in a process that was forked after its parent used CANN.")
            rules.FORKED_PROCESS.report(what.format(call=call.name), request.site)
        with self.lock, route.guard():
            try:
                self.thread.context  # noqa: B018  (a thread's first look tells `patience` of it)
                lifetimes.check_arguments(request)
                result = route.watcher(request, *args)
            except Refusal as refusal:
                if recording:
                    self.recorder.step(request, None, refusal.code)
                raise self._error(request, refusal) from None
            if recording:
                self.recorder.step(request, result, 0)
            return result

    def _error(self, request: Request, refusal: Refusal) -> AclError:
        meaning, fix = advice(refusal.code, request.call.name)
        cause = refusal.cause.strip() or meaning
        self.thread.error_texts.append(cause)
        name = status_name(refusal.code)
        line, others = quote(request.site)
        error = AclError(refusal.code, name, str(request), cause, fix, line)
        error.others = others
        return error

    def raw(self, name: str, *args: Raw) -> Any:
        """A call of the ledger's own, unwatched and untraced."""
        return self.backend.function(CALLS[name])(*args)

    def view(self, pointer: Pointer, nbytes: int) -> np.ndarray:
        return self.call(_VIEW, (pointer, nbytes))

    # Names and lifetimes

    def adopt(
        self, handle: H, site: Site, context: ContextHandle | None = None, name: str = ""
    ) -> H:
        """Enter something that CANN has just created."""
        if not name:
            self._counts[handle.kind] += 1
        self.serial += 1
        handle.name = name or f"{handle.kind}#{self._counts[handle.kind]}"
        handle.ledger, handle.site, handle.serial = self, site, self.serial
        handle.context = context
        self.live[handle] = None
        if isinstance(handle, Allocation):
            # + 1, so that a pointer just past the end is still known as this allocation's.
            self._allocations.add(handle.raw, handle.nbytes + 1, handle)
        else:
            self._by_raw[handle.kind, handle.raw] = handle
        if recording:
            self.recorder.created(handle)
        return handle

    def release(self, handle: Handle, end: End) -> None:
        if handle.end is not None:
            return
        handle.end = end
        del self.live[handle]
        if recording:
            self.recorder.released(handle)
        if isinstance(handle, Allocation):
            handle.forget()
        if handle.kind in ("mem", "tensor"):
            self.sound_launches.clear()
        self._dead.append(handle)
        if len(self._dead) > REMEMBERED_DEAD:
            oldest = self._dead.popleft()
            if isinstance(oldest, Allocation):
                self._allocations.remove(oldest.raw, oldest)
            elif self._by_raw.get((oldest.kind, oldest.raw)) is oldest:
                del self._by_raw[oldest.kind, oldest.raw]

    def pointer_at(self, address: int) -> Pointer:
        """The pointer that C++ means by `address`, even a freed or a wild one."""
        with self.lock:
            allocation = self._allocations.find(address)
        if allocation is None:
            kind = "pinned" if address in PINNED_ADDRESSES else "mem"
            allocation = self._bogus(Allocation(kind, address, 0))
        return Pointer(allocation, address - allocation.raw)

    def handle_at(self, kind: str, raw: int) -> Handle:
        """The handle that C++ means by `raw`, even a dead or a made-up one."""
        if found := self._by_raw.get((kind, raw)):
            return found
        makers: dict[str, Callable[[], Handle]] = {
            "stream": lambda: Stream(raw),
            "event": lambda: Event(raw, ""),
            "context": lambda: ContextHandle(raw, -1, is_default=False),
        }
        return self._bogus(makers.get(kind, lambda: Descriptor(kind, raw))())

    def _bogus(self, handle: H) -> H:
        handle.ledger, handle.site, handle.end = self, caller(), End("bogus")
        handle.name = f"{handle.kind}#?"
        return handle

    def report_leaks(self) -> None:
        """Warn of everything that has not been released."""
        with self.lock:
            lifetimes.report_leaks([each for each in self.live if not each.is_default], caller())

    # Contexts and streams

    @property
    def lanes(self) -> list[Lane]:
        return [stream.lane for context in self.contexts for stream in context.streams]

    def context(self, expected: ContextHandle | None = None) -> ContextHandle | None:
        """This thread's context. Another library may have set one, so in doubt we ask CANN."""
        known = self.thread.context
        if known is None or known.end or (expected is not None and expected is not known):
            known = self.refresh_context(caller())
        return known

    def refresh_context(self, site: Site) -> ContextHandle | None:
        had_error = self._last_error("aclrtPeekAtLastError")
        self.thread.context = None
        with contextlib.suppress(Refusal):
            raw = self.raw("aclrtGetCurrentContext")
            known = self._by_raw.get(("context", raw))
            if not isinstance(known, ContextHandle) or known.end:
                known = self.add_context(raw, self.raw("aclrtGetDevice"), site, is_default=True)
            self.thread.context = known
        if self.thread.context is None and not had_error:
            self._last_error("aclrtGetLastError")  # that failure was ours, not the learner's
        return self.thread.context

    def _last_error(self, getter: str) -> int:
        try:
            return self.raw(getter, 0)
        except BackendError:  # early CANN 8.0 keeps none
            return 0

    def add_context(self, raw: int, device: int, site: Site, is_default: bool) -> ContextHandle:
        if not self.contexts:
            self.opened_serial = self.serial
        context = self.adopt(ContextHandle(raw, device, is_default), site)
        self.contexts.append(context)
        default = Stream(0)
        default.is_default = True
        context.default_stream = self.add_stream(default, site, context, f"default@{context}")
        return context

    def add_stream(
        self, stream: Stream, site: Site, context: ContextHandle, name: str = ""
    ) -> Stream:
        self.adopt(stream, site, context, name)
        stream.lane = self.roster.new_lane(stream.name, context.device)
        context.streams.append(stream)
        return stream

    def rename_raw(self, handle: Handle, raw: int) -> None:
        """CANN has told us the real handle of a default stream."""
        handle.raw = raw
        self._by_raw[handle.kind, raw] = handle


def _watcher(call: Call) -> Callable[..., Any]:
    if call.name in WATCHERS:
        return WATCHERS[call.name]
    if isinstance(call, ops.Phase):
        return WATCHERS["phase one" if call.is_first else "phase two"]
    return lambda request, *args: request.send()
