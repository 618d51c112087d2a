"""A custom operator's plan: dense copies of strided tensors, around the learner's kernel."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ascend_lab import interrupts, sites
from ascend_lab.errors import Refusal
from ascend_lab.host import dispatch
from ascend_lab.host.ops import Plan
from ascend_lab.host.ops.graph import Graph, Symbol
from ascend_lab.host.ops.plan import PlannedKernel, Value
from ascend_lab.messages import _
from ascend_lab.recording import record
from ascend_lab.spec import dtypes, statuses
from ascend_lab.spec.units import BLOCK_BYTES, ceil_div, round_up

from ..aicore.dtypes import DataType
from ..aicore.launch import Launch
from ..runs.run import KernelRun
from . import outputs
from .job import Job
from .launching import Origin, Rehearsal, TaskLaunch
from .prototype import Port, Prototype
from .slots import Slot

# A larger launch is timed from its bytes, like a library operator, and not by a rehearsal.
MAX_REHEARSED_BYTES = 32 << 20


def members(given: Any) -> list[Symbol]:
    """The tensors of one argument: none, one, or a dynamic list."""
    return given if isinstance(given, list) else [given] if given else []


class KernelGraph(Graph):
    def __init__(self) -> None:
        super().__init__()
        self.slots: list[Slot] = []
        self.job = Job()
        self.kernel_step: PlannedKernel | None = None

    @property
    def steps(self) -> list[PlannedKernel]:
        return self._steps

    def add_kernel(self, prototype: Prototype, tensors: dict[str, Any], job: Job) -> None:
        values = {}
        for port in prototype.inputs:
            load = self.view if port.name in job.keeps_strides else self.load
            values[port.name] = tuple(map(load, members(tensors[port.name])))
        reads = [value for group in values.values() for value in group]
        fresh = [port.name for port in prototype.outputs if port.name not in values]
        values |= {name: tuple(map(self._target, members(tensors[name]))) for name in fresh}
        written = {port.name for port in prototype.written}
        for port in prototype.ports:
            group, name = values[port.name], port.name
            role = "output" if name in fresh else "both" if name in written else "input"
            if name in job.zeroed:
                role = "both"
                for value in group:
                    zero = self.constant(0, value.dtype)
                    self._steps.append(
                        PlannedKernel("MemSet", np.copy, (zero,), (value,), 0, "vector", ())
                    )
            padded = job.is_compiled and port.kind == "dynamic"
            self.slots.append(Slot(name, role, group, _kernel_dtype(port, group), padded))

        dtype = dtypes.from_any(job.workspace_dtype)
        count = ceil_div(job.workspace, dtype.size)
        own = (self.buffer("workspace", (count,), dtype),) if count else ()
        self.slots.append(Slot("workspace", "workspace", own, dtype.numpy))
        system = self.buffer(_("system workspace"), (job.system_workspace,), dtypes.U8).place
        system.scratch = True

        writes = [value for port in prototype.written for value in values[port.name]]
        self.job = job
        self.kernel_step = PlannedKernel(
            prototype.name, job.launch, tuple(reads), (*writes, *own), 0, "vector",
            (system,) if job.system_workspace else (),
        )  # fmt: skip
        self._steps.append(self.kernel_step)
        for port in prototype.written:
            for value, tensor in zip(values[port.name], members(tensors[port.name])):
                if value.place.in_workspace:
                    self.store(value, tensor)

    def _target(self, tensor: Symbol) -> Value:
        if tensor.spec.is_dense:
            return self.view(tensor)
        return self.buffer(_("{name} (dense)").format(name=tensor.name), tensor.shape, tensor.dtype)


def _kernel_dtype(port: Port, values: Sequence[Value]) -> np.dtype:
    """Kernels see a bool as an int8. A tensor that was left out has no elements, of any type."""
    if not values:
        usable = [dtype for dtype in port.dtypes if dtype.kind == "int" or dtype is dtypes.F16]
        return dtypes.F32.numpy if dtypes.F32 in port.dtypes or not usable else usable[0].numpy
    dtype = dtypes.I8 if values[0].dtype is dtypes.BOOL else values[0].dtype
    try:
        return DataType(dtype.numpy.name).numpy
    except TypeError as error:
        raise Refusal(statuses.ACLNN_ERR_INNER_FIND_KERNEL_ERROR, str(error)) from None


class KernelPlan(Plan):
    fills_outputs = False

    def __init__(self, graph: KernelGraph, names: Sequence[str]) -> None:
        super().__init__(graph.steps, names, repeatable=True)
        self._graph = graph
        if graph.kernel_step and not graph.job.is_compiled and (run := self._rehearse()):
            unit = "vector" if run.core_type == "vector" else "cube"
            self.stages = tuple(
                stage._replace(
                    nbytes=run.bytes_moved, flops=run.flops, unit=unit, duration_us=run.duration_us
                )
                if step is graph.kernel_step
                else stage
                for step, stage in zip(graph.steps, self.stages)
            )

    def _rehearse(self) -> KernelRun | None:
        """A task needs its time when it is queued, before it has data. So time it on zeros."""
        slots = self._graph.slots
        if sum(math.prod(slot.shape) * slot.dtype.itemsize for slot in slots) > MAX_REHEARSED_BYTES:
            return None
        arrays = [np.zeros(math.prod(slot.shape) + 2 * BLOCK_BYTES, slot.dtype) for slot in slots]
        try:
            with interrupts.allowed():
                return self._launch(arrays, partial(Rehearsal, slots))
        except Exception:  # the real run reports it, if it happens with the real data
            return None

    def _launch(self, arguments: Sequence[object], make: Callable[..., Launch]) -> KernelRun:
        # Findings must point at the kernel's lines, even while we serve a C++ program.
        outer, sites.foreign.site = sites.foreign.site, None
        try:
            return self._graph.job.launch(arguments, make)
        finally:
            sites.foreign.site = outer

    def for_launch(
        self, positions: Sequence[int], operands: Sequence[Any], memory: Any
    ) -> Callable[..., float]:
        places = [(trace, len(trace.kernels)) for trace in record.recording]
        origin = Origin(sites.caller(), places)
        room = {at: _room_after(operand, memory) for at, operand in zip(positions, operands)}
        return partial(self._run, origin, room)

    def _run(
        self, origin: Origin, room: dict[int, Room], arrays: Sequence[Any], workspace: Any
    ) -> float:
        """Returns how much longer the kernel took than its task was given when it was queued."""
        late = 0.0
        for step, stage in zip(self._steps, self.stages):
            if step is self._graph.kernel_step:
                launch = self._run_kernel(origin, room, arrays, workspace)
                late = launch.retime(stage) if self._graph.job.is_compiled else 0.0
            else:  # Contiguous, MemSet or ViewCopy
                source, target = (v.array(arrays, workspace) for v in (*step.inputs, *step.outputs))
                target[...] = source
        return late

    def _run_kernel(
        self, origin: Origin, room: dict[int, Room], arrays: Sequence[Any], workspace: Any
    ) -> TaskLaunch:
        job, slots = self._graph.job, self._graph.slots
        views = [slot.views(arrays, workspace) for slot in slots]
        # Arguments that are the same memory must be the same array.
        keys = [
            (slot.dtype, slot.pads_members, *((view.ctypes.data, view.size) for view in group))
            for slot, group in zip(slots, views)
        ]
        written = {key for key, slot in zip(keys, slots) if slot.role != "input"}
        flat: dict[Any, np.ndarray] = {}
        changeable = []
        for key, slot, group in zip(keys, slots, views):
            if key not in flat:
                flat[key] = slot.joined(group, _padding(slot, room, key in written))
                flat[key].flags.writeable = job.is_compiled or key in written
                changeable += [(slot, flat[key], group)] * flat[key].flags.writeable
        own = [flat[key] for key in keys]
        arguments = job.arguments(slots, own)
        passed = [
            slot if argument is array else None
            for slot, array, argument in zip(slots, own, arguments)
            if argument is not None
        ]
        launches: list[TaskLaunch] = []

        def make(*details: Any) -> Launch:
            launches.append(TaskLaunch(origin, job, passed, *details))
            return launches[0]

        try:
            with interrupts.undoing(()):  # the kernel works on copies
                run = self._launch(arguments, make)
            if run.finished:
                outputs.check(launches[0], dict(zip(slots, views)))
        except KeyboardInterrupt:
            changeable.clear()
            raise
        finally:
            for slot, array, group in changeable:
                slot.split(array, group)
        if not run.finished:
            raise Refusal(
                statuses.ACL_ERROR_RT_VECTOR_CORE_EXCEPTION
                if run.core_type == "vector"
                else statuses.ACL_ERROR_RT_AICORE_EXCEPTION,
                _("The kernel {name}, queued earlier, did not finish.").format(name=run.name),
            )
        return launches[0]


class Room(NamedTuple):
    """The bytes of its allocation that follow a tensor."""

    nbytes: int
    is_padding: bool  # or else some of them are the program's other data


def _room_after(operand: Any, memory: Any) -> Room:
    block = memory.blocks.find(operand.address)
    if block is None:
        return Room(0, False)
    end = operand.address - block.address + operand.spec.reach[1] * operand.spec.dtype.size
    asked = dispatch.ledger().pointer_at(operand.address).allocation.nbytes
    return Room(max(block.size - end, 0), end >= asked)


def _padding(slot: Slot, room: dict[int, Room], written: bool) -> int:
    """How many bytes past its end the kernel may use. CANN pads so that whole blocks fit."""
    if len(slot.values) != 1 or slot.pads_members:
        return 0
    place = slot.values[0].place
    if place.argument is None:  # in the workspace
        return BLOCK_BYTES
    after = room[place.argument[0]]
    if after.is_padding:
        return min(after.nbytes, 2 * BLOCK_BYTES)
    return 0 if written else min(after.nbytes, round_up(place.nbytes, BLOCK_BYTES) - place.nbytes)
