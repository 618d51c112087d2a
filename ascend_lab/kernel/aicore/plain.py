"""The short way through the commonest instructions: a copy in, a copy out, and arithmetic.

A loop gives an instruction the same few local operands for every tile. Whether an operand is
aligned and inside its buffer depends only on where it lies, so that is worked out once, and kept
as a `Run`. What changes from tile to tile is checked every time: freed tensors, garbage, races
and global memory.

Nothing here explains a bad operand. A function that meets one returns false before it has changed
anything, and the instruction then goes the long way, through `work.Work`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_lab.spec.units import BLOCK_BYTES

from ..runs.record import LOAD, STORE, LocalRange
from . import races, sharing
from .core import Core, Kind
from .global_memory import Global
from .memory import Local, Run
from .operands import use_global
from .pipes import MTE2, MTE3, V

_COPY_IN, _COPY_OUT = Kind("data_copy", MTE2, LOAD), Kind("data_copy", MTE3, STORE)
_MOST_RUNS = 256  # for each buffer


def copy(core: Core, dst: Local | Global, src: Local | Global, count: int) -> bool:
    """Copy whole blocks between global memory and the Unified Buffer."""
    if isinstance(dst, Local):
        return isinstance(src, Global) and copy_in(core, dst, src, count)
    return isinstance(src, Local) and copy_out(core, dst, src, count)


def copy_in(core: Core, dst: Local, src: Global, count: int) -> bool:
    dtype, start = src.dtype, src.offset
    nbytes = count * dtype.size
    stop = start + nbytes
    if dst.dtype is not dtype or nbytes % BLOCK_BYTES or start < 0 or stop > src.stop:
        return False
    run = _run_of(core, dst, count, MTE2, True)
    if run is None:
        return False
    core.fill(dst.buffer.owner)
    races.check_run(core, run)
    array = src.array
    _use_global(core, src, stop, run)
    run.bytes[:] = array.bytes[start:stop]
    run.state[run.place] = run.valid
    if core.steps_left:
        core.show(_COPY_IN.name, dst, count)
    if run.form is None:
        run.form = _COPY_IN.form(dtype.name, nbytes, count, 1, (), run.ranges)
    unit = array.unit
    core.issue(MTE2, run.form, array.name, start // unit, -(-stop // unit))
    return True


def copy_out(core: Core, dst: Global, src: Local, count: int) -> bool:
    dtype, start = dst.dtype, dst.offset
    nbytes = count * dtype.size
    stop = start + nbytes
    if src.dtype is not dtype or nbytes % BLOCK_BYTES or start < 0 or stop > dst.stop:
        return False
    run = _run_of(core, src, count, MTE3, False)
    if run is None or core.atomic is not None:
        return False
    races.check_run(core, run)
    array = dst.array
    _use_global(core, dst, stop, run)
    array.note_write(core, start, stop)
    array.bytes[start:stop] = run.bytes
    if core.steps_left:
        core.show(_COPY_OUT.name, src, count)
    if run.form is None:
        run.form = _COPY_OUT.form(dtype.name, nbytes, count, 1, run.ranges, ())
    unit = array.unit
    core.issue(MTE3, run.form, array.name, start // unit, -(-stop // unit))
    return True


def apply(
    core: Core,
    kind: Kind,
    compute: Callable[..., Any],
    dst: Local,
    sources: tuple[Local, ...],
    count: int,
    extra: tuple[object, ...],
) -> bool:
    """dst = compute(*sources, *extra), for `count` elements."""
    pipe, widest = kind.pipe, dst.dtype
    result = _run_of(core, dst, count, pipe, True)
    if result is None:
        return False
    runs: list[Run] = []
    inputs: list[object] = []
    reads: tuple[LocalRange, ...] = ()
    for source in sources:
        run = _run_of(core, source, count, pipe, False)
        if run is None:
            return False
        if run.start < result.stop and result.start < run.stop and run.place != result.place:
            return False  # a repeat may read what an earlier one wrote
        if run.size > widest.size:
            widest = source.dtype
        runs.append(run)
        inputs.append(run.values)
        reads += run.ranges
    for run in runs:
        races.check_run(core, run)
    races.check_run(core, result)
    inputs += extra
    result.values[...] = compute(*inputs)
    result.state[result.place] = result.valid
    core.emit(kind, widest, count, 1, None, None, reads, result.ranges, (dst, count))
    return True


def combine(
    core: Core, kind: Kind, ufunc: np.ufunc, dst: Local, src0: Local, src1: Local, count: int
) -> bool:
    """`apply`, for two sources of the result's own type. NumPy writes straight into `dst`."""
    a, b = _run_of(core, src0, count, V, False), _run_of(core, src1, count, V, False)
    result = _run_of(core, dst, count, V, True)
    if a is None or b is None or result is None:
        return False
    start, nbytes = result.start, result.stop - result.start
    if 0 < abs(a.start - start) < nbytes or 0 < abs(b.start - start) < nbytes:
        return False  # a repeat may read what an earlier one wrote
    races.check_run(core, a)
    races.check_run(core, b)
    races.check_run(core, result)
    ufunc(a.values, b.values, result.values)
    result.state[result.place] = result.valid
    if core.steps_left:
        core.show(kind.name, dst, count)
    if result.form is None or result.recipe != (kind, a, b):
        result.recipe = kind, a, b
        reads = a.ranges + b.ranges
        result.form = kind.form(dst.dtype.name, nbytes, count, 1, reads, result.ranges)
    core.issue(V, result.form)
    return True


def _use_global(core: Core, tensor: Global, stop: int, run: Run) -> None:
    """Check the global side of a copy, which ends at byte `stop`. `run` is its local side.

    A loop sweeps through an array: each copy starts where the last one stopped. While no pipe
    and no core has been further, there is nothing to race with, and the last use only grows.
    """
    array, start = tensor.array, tensor.offset
    if array.sweep is not None:
        use, lane, dtype = array.sweep
        if (
            start == use.stop
            and use.site is core.site
            and use.pipe == run.pipe
            and dtype is tensor.dtype
            and not array.caches
        ):
            use.instruction = lane.latest = core.count
            use.stop = lane.high = stop
            lane.accesses.append((core.count, start, stop, None, run.size, core.site))
            return
    stores = not run.writes
    manner = sharing.manner_of(tensor, run.values, None) if stores else ""
    use_global(core, tensor, len(run.values), run.pipe, stores, None, manner)
    lanes = array.lanes[core.index].all
    if len(lanes) == 1 and not array.overlaps and stop == lanes[0].high >= array.high:
        uses = array.stores if stores else array.loads
        array.sweep = uses.current[-1], lanes[0], tensor.dtype


def _run_of(core: Core, tensor: Local, count: int, pipe: int, writes: bool) -> Run | None:
    """The first `count` elements of `tensor`, or None if they need a closer look."""
    buffer = tensor.buffer
    key = (tensor.address, count, tensor.dtype, pipe, writes)
    run = buffer.runs.get(key)
    if run is None:
        start, stop = tensor.address, tensor.address + count * tensor.dtype.size
        inside = buffer.fits and buffer.start <= start < stop <= buffer.stop
        if not inside or start % BLOCK_BYTES or buffer.memory.name != "UB" or core.is_cube:
            return None
        if len(buffer.runs) >= _MOST_RUNS:
            buffer.runs.clear()
        run = buffer.runs[key] = Run(tensor, count, pipe, writes, core.order.clocks[pipe])
    if tensor.lease != buffer.lease or run.stop > tensor.stop:
        return None
    return run if writes or run.state.startswith(run.valid, run.start) else None
