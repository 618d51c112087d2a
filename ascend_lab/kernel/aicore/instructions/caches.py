"""Cleaning the scalar cache, going past it, and polling global memory in those two ways."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from ascend_lab.kernel.runs.record import CONTROL, LOAD, STORE
from ascend_lab.messages import _
from ascend_lab.spec import rates
from ascend_lab.spec.chips import A310B, A310P

from .. import cache, rules
from ..core import Core
from ..dtypes import int8, int16, int32, int64, uint8, uint16, uint32, uint64
from ..global_memory import Global, GlobalArray
from ..operands import use_global
from ..pipes import S
from ..sharing import BYPASS
from ..table import instruction
from ..work import Work

# A core that polls an unchanged cache line this often, while no other core can run, is reported as
# hanging.
MOST_POLLS = 2000

_BYPASS: dict[str, Any] = {
    "pipe": S,
    "pace": rates.UNCACHED_SCALAR_CYCLES,
    "dtypes": (int8, uint8, int16, uint16, int32, uint32, int64, uint64),
    "missing_on": (A310P, A310B),
}


@instruction(
    "DataCacheCleanAndInvalid",
    "data_cache_clean_and_invalid",
    pipe=S,
    role=CONTROL,
    pace=rates.UNCACHED_SCALAR_CYCLES,
    waits=True,
)
def clean_and_invalidate(work: Work, tensor: Global | None, entire: bool = False) -> None:
    """Write back and drop the line that holds the tensor's first element, or every line."""
    core = work.core
    work.done(None, 0)
    wrote = entire and sum(cache.clean(core, array, None) for array in core.launch.arrays)
    if tensor is not None:
        line = cache.line_of(tensor.array, tensor.offset)
        if cache.clean(core, tensor.array, line) or wrote:
            core.state.pop(_poll, None)
        else:
            _poll(core, tensor.array, line, line)
        cache.of(core, tensor.array).cleaned.add(line)


@instruction("ReadGmByPassDCache", "read_gm_by_pass_dcache", role=LOAD, waits=True, **_BYPASS)
def read_past_cache(work: Work, tensor: Global) -> float:
    core, dtype = work.core, work.require_dtypes(tensor)
    _poll(core, tensor.array, cache.line_of(tensor.array, tensor.offset), tensor.offset)
    work.gm = use_global(core, tensor, 1, S, False, manner=BYPASS)
    work.done(dtype, 1)
    return tensor.read(1).item()


@instruction("WriteGmByPassDCache", "write_gm_by_pass_dcache", role=STORE, **_BYPASS)
def write_past_cache(work: Work, tensor: Global, value: int) -> None:
    core, dtype = work.core, work.require_dtypes(tensor)
    work.gm = use_global(core, tensor, 1, S, True, manner=BYPASS)
    tensor.write(core, np.array([dtype.scalar(value)]))
    work.done(dtype, 1)
    core.state.pop(_poll, None)
    cache.publish(core, tensor.array)


@instruction("DataSyncBarrier", "data_sync_barrier", pipe=S, role=CONTROL, missing_on=(A310P,))
def data_sync_barrier(work: Work) -> None:
    """Wait for the scalar unit's accesses. On the model each has ended before the next starts."""
    work.done(None, 0)


def _poll(core: Core, array: GlobalArray, line: int, place: int) -> None:
    """A core that looks at a place again may be waiting for it to change, so let others run."""
    looks = core.state.setdefault(_poll, Counter())
    looks[array, place] += 1
    if looks[array, place] == 1:
        return
    data = cache.line_bytes(array, line)
    before = data.tobytes()
    if core.launch.pause(core, lambda: data.tobytes() != before, polls=True):
        looks.clear()
    elif looks[array, place] > MOST_POLLS:
        what = _("The core keeps polling {name}, which no other core is going to change.")
        core.halt(rules.CORE_DEADLOCK, what.format(name=array.name))
