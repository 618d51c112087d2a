"""Every check on one operand: its lease, its alignment, its bounds, and races."""

from __future__ import annotations

from ascend_lab.messages import _
from ascend_lab.spec.units import BLOCK_BYTES

from ..runs.record import GmRange, LocalRange
from . import bounds, races, rules, sharing
from .core import Core
from .global_memory import Global
from .memory import Local
from .pipes import Access, Offsets

_new = tuple.__new__  # builds a NamedTuple in half the usual time


def use_local(
    core: Core,
    tensor: Local,
    count: int,
    pipe: int,
    writes: bool,
    offsets: Offsets = None,
    aligned: bool = True,
) -> LocalRange:
    """Check an access to `count` elements of `tensor`, or to `offsets` among them."""
    buffer, start, size = tensor.buffer, tensor.address, tensor.dtype.size
    stop = start + count * size
    if tensor.lease != buffer.lease:
        core.report_stale(tensor)
    if start % BLOCK_BYTES and aligned:
        what = _("The tensor starts {extra} bytes past a 32-byte boundary in {buffer}.")
        core.halt(rules.LOCAL_ALIGNMENT, what.format(extra=start % BLOCK_BYTES, buffer=buffer.name))
    if start == buffer.start and stop == buffer.stop and stop <= tensor.stop and buffer.fits:
        used = buffer.whole
    else:
        if not buffer.start <= start <= stop <= tensor.stop or stop > buffer.memory.capacity:
            bounds.outside_buffer(core, tensor, count)
        used = _new(LocalRange, (buffer.name, start - buffer.start, stop - buffer.start))
    access = (core.count, start, stop, offsets, size, core.site)
    races.check(core, buffer.lanes, buffer.name, pipe, writes, access)
    return used


def use_global(
    core: Core,
    tensor: Global,
    count: int,
    pipe: int,
    writes: bool,
    offsets: Offsets = None,
    manner: str = "",
) -> GmRange:
    """The same for global memory. `sharing` has the manners.

    Unless checks raise, the range may lie outside the array.
    """
    array, start, size = tensor.array, tensor.offset, tensor.dtype.size
    stop = start + count * size
    if writes and not array.writeable:
        what = _("The kernel writes to {name}, but that array is read-only.")
        raise ValueError(what.format(name=array.name))
    if (start + array.skew) % size:
        what = _("The tensor starts at byte {start} of {name}, where no {dtype} element can.")
        what = what.format(start=start, name=array.name, dtype=tensor.dtype)
        core.halt(rules.GLOBAL_ALIGNMENT, what)
    if not array.unit:
        array.adopt(tensor.dtype)
    if not 0 <= start <= stop <= tensor.stop:
        bounds.outside_array(core, tensor, count)
    array.sweep = None
    access = (core.count, start, stop, offsets, size, core.site)
    races.check(core, array.lanes[core.index], array.name, pipe, writes, access)
    if array.overlaps:
        races.check_overlaps(core, array, pipe, writes, Access._make(access))
    sharing.check(core, array, access, pipe, writes, manner)
    return _new(GmRange, (array.name, start // array.unit, -(-stop // array.unit)))
