"""printf, DumpTensor and assertions. The text has the layout that Ascend C's manual shows."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from ascend_lab.messages import _

from .. import bounds, rules
from ..core import Core
from ..global_memory import Global
from ..memory import Local
from ..operands import use_local
from ..pipes import S
from ..table import instruction
from ..work import Work

MAX_DUMP_BYTES = 30 * 1024

_CONVERSION = re.compile(r"%([-+ #0]*\d{0,3}(?:\.\d{1,3})?)(?:hh|ll|[hlzjtL])?([a-zA-Z%])")
# The letters that an NPU knows, and what each prints.
_TAKES: dict[str, type] = {**dict.fromkeys("diuxp", int), "f": float, "s": str}


@instruction("Printf", "printf", pipe=S)
def printf(work: Work, text: str, values: Sequence[Any] = ()) -> None:
    core, left = work.core, list(values)

    def convert(found: re.Match[str]) -> str:
        flags, letter = found.groups()
        if letter == "%":
            return "%"
        value: Any = left.pop(0) if left else None
        fits = isinstance(value, _TAKES.get(letter, ()))
        if not fits:
            _report_conversion(core, found[0], value)
            return found[0] if value is None else str(value)
        if letter in "uxp":
            value %= 1 << 64  # the core passes every integer in 64 bits
        return hex(value) if letter == "p" else f"%{flags}{letter}" % value

    core.launch.print(_CONVERSION.sub(convert, text))
    if left:
        what = _("printf has {count} more values than its format uses.").format(count=len(left))
        core.report(rules.UNDEFINED, what, fix=_("Give it one value for each % in the format."))


def _report_conversion(core: Core, conversion: str, value: Any) -> None:
    what = _("printf has no value for {conversion}.")
    if value is not None:
        what = _("On an NPU, printf cannot print {value!r} with {conversion}.")
    fix = _("Use %d, %u or %x for an integer, %f for a float, and %s for text.")
    core.report(rules.UNDEFINED, what.format(conversion=conversion, value=value), fix=fix)


@instruction("DumpTensor", "dump_tensor", pipe=S)
def dump_tensor(
    work: Work, tensor: Local | Global, desc: int, count: int, shape: Sequence[int] = ()
) -> None:
    """Print the first `count` elements. As on an NPU, it first lets every pipe finish."""
    core, dtype = work.core, tensor.dtype
    core.require_range("dump_size", count, 0, (1 << 32) - 1)
    if max(count, math.prod(shape)) * dtype.size > MAX_DUMP_BYTES:
        what = _("dump_tensor prints nothing when it is given more than 30 KiB.")
        core.report(rules.UNDEFINED, what, fix=_("Dump the tensor in parts."))
        return
    core.settle()
    if isinstance(tensor, Global):
        position, address = "GM", tensor.array.skew + tensor.offset
        if not 0 <= tensor.offset <= tensor.stop - count * dtype.size:
            bounds.outside_array(core, tensor, count)
        values = tensor.read(count)
    else:
        position, address = tensor.buffer.memory.name, tensor.address
        if core.absent_unit and (position == "UB") == core.is_cube:
            return
        use_local(core, tensor, count, S, False)
        values = tensor.values(count)
    cells = [f"{v:f}" if dtype.is_float() else str(int(v)) for v in values.tolist()]
    head = f"DumpTensor: desc={desc}, addr={address:#x}, data_type={dtype}, position={position}"
    core.launch.print(f"{head}, dump_size={count}\n{_laid_out(cells, shape)}\n")


def _laid_out(cells: list[str], shape: Sequence[int]) -> str:
    size = math.prod(shape)
    if not shape or not size:
        return f"[{', '.join(cells)}]"
    note = ""
    if size != len(cells):
        verdict = (
            "data is not enough" if size > len(cells) else "dumpSize is greater than shapeSize"
        )
        note = f"shape is {list(shape)}, dumpSize is {len(cells)}, {verdict}.\n"
    cells, comma = (cells + ["-"] * size)[:size], ","
    for side in reversed(shape):
        cells = [f"[{comma.join(cells[at : at + side])}]" for at in range(0, len(cells), side)]
        comma = ",\n"
    return note + cells[0]


@instruction("Assert", "trap", pipe=S)
def fail(work: Work, text: str) -> None:
    """The kernel has found that something it asserts is false."""
    what = _("The kernel stops itself here: {text}").format(text=text)
    work.core.halt(rules.KERNEL_ASSERTION, what)


@instruction("GetSystemCycle", "get_system_cycle", pipe=S)
def get_system_cycle(work: Work) -> int:
    """Times are worked out after a run, so this only counts the core's instructions."""
    return work.core.count
