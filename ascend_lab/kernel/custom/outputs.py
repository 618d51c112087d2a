"""After an operator's kernel has run: did it write all of its outputs, and nothing else?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ascend_lab.messages import _
from ascend_lab.spec.units import POISON

from ..aicore.global_memory import GlobalArray
from . import rules
from .launching import TaskLaunch
from .slots import Slot


def check(launch: TaskLaunch, before: Mapping[Slot, Sequence[np.ndarray]]) -> None:
    """`before` has each slot's tensors as they were when the kernel started."""
    for slot, array in launch.slots.items():
        if slot.role == "input" and (use := next(array.uses(writes=True), None)):
            what = _("The kernel writes to {name}, which is an input.").format(name=slot.name)
            launch.report(rules.INPUT_WRITTEN, what, use.site)
        elif slot.role == "output":
            _check_output(launch, slot, array, before[slot])


def _check_output(
    launch: TaskLaunch, slot: Slot, array: GlobalArray, before: Sequence[np.ndarray]
) -> None:
    size = slot.dtype.itemsize
    stored, combined = np.zeros(array.nbytes, bool), np.zeros(array.nbytes, bool)
    for each, _shift in array.aliases():  # the caller may pass one tensor twice
        for mask, uses in (stored, each.stores), (combined, each.atomics):
            for use in uses:
                use.mark(mask)
    atomic = next(iter(array.atomics), None)
    for member, (start, tensor) in enumerate(zip(slot.starts(), before)):
        own = slice(start * size, (start + tensor.size) * size)
        if stored[own].all():
            continue
        name = f"{slot.name}[{member}]" if len(before) > 1 else slot.name
        missed = ~np.asarray(stored[own].reshape(-1, size).all(axis=1))
        if atomic:  # then the caller may have cleared it
            missed &= (tensor.reshape(-1).view(np.uint8) == POISON).reshape(-1, size).all(axis=1)
        onto_leftovers = missed & combined[own][::size]
        if atomic and onto_leftovers.any():
            what = _("An atomic store goes to element {first:,} of {name}, which has no value yet.")
            fix = _(
                "Clear the output first: with InitValue(0) in its OpDef, with aclrtMemset in the "
                "caller, or in the kernel before a SyncAll."
            )
            what = what.format(first=onto_leftovers.argmax(), name=name)
            launch.report(rules.UNWRITTEN_OUTPUT, what, atomic.site, fix=fix)
        elif missed.any():
            first = int(missed.argmax())
            length = int(np.append(missed[first:], False).argmin())
            what = _(
                "{kernel} never writes {count:,} of the {total:,} elements of {name}. "
                "The first gap is from element {first:,} to {last:,}."
            ).format(
                kernel=launch.run.name, count=missed.sum(), total=tensor.size, name=name,
                first=first, last=first + length - 1,
            )  # fmt: skip
            launch.report(rules.UNWRITTEN_OUTPUT, what, launch.run.site)
