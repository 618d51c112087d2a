"""Explaining an access that leaves its tensor."""

from __future__ import annotations

from ascend_lab.messages import _

from . import rules
from .core import Core
from .global_memory import Global
from .memory import Local


def outside_buffer(core: Core, tensor: Local, count: int) -> None:
    buffer, size = tensor.buffer, tensor.dtype.size
    stop = tensor.address + count * size
    core.require_range("count", count, 0, (1 << 32) - 1)
    if tensor.address < buffer.start or stop > tensor.stop:
        first = (tensor.address - buffer.start) // size
        what = _(
            "Elements {first} to {last} of {buffer} are used, but it holds {held} {dtype} "
            "elements ({nbytes} bytes)."
        ).format(
            first=first,
            last=first + count - 1,
            buffer=buffer.name,
            held=(tensor.stop - buffer.start) // size,
            dtype=tensor.dtype,
            nbytes=tensor.stop - buffer.start,
        )
        core.report(rules.LOCAL_BOUNDS, what, [(_("Reserved at"), buffer.site or core.site)])
    if tensor.address < 0 or stop > buffer.memory.capacity:
        raise rules.Halt(_("The address is outside {memory}.").format(memory=buffer.memory.name))


def outside_array(core: Core, tensor: Global, count: int) -> None:
    array, size = tensor.array, tensor.array.nbytes // tensor.dtype.size
    core.require_range("count", count, 0, (1 << 32) - 1)
    if not count:
        return
    if tensor.start < 0 or tensor.start + count > size:
        what = _("Elements {first} to {last} of {name} are used, but it has {size} elements.")
    else:
        what = _(
            "Elements {first} to {last} of {name} are used, but the size given to "
            "set_global_buffer ends this tensor before element {stop}."
        )
    what = what.format(
        first=tensor.start,
        last=tensor.start + count - 1,
        name=array.name,
        size=size,
        stop=tensor.stop // tensor.dtype.size,
    )
    core.report(rules.GLOBAL_BOUNDS, what)
