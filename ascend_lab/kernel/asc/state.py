"""The core on which this thread's kernel is running."""

from __future__ import annotations

import threading
from collections import defaultdict
from sys import _getframe
from types import CodeType

from ascend_lab.messages import _
from ascend_lab.sites import Line, PythonSite, Site

from ..aicore.core import Core


class _Running(threading.local):
    core: Core | None = None


running = _Running()
_NOWHERE = Line("", 0, "")
# The latest code and site at each bytecode offset, so that a loop makes no new objects.
_sites: defaultdict[int, tuple[CodeType | None, Site]] = defaultdict(lambda: (None, _NOWHERE))
_all_sites: dict[tuple[int, int], tuple[CodeType, Site]] = {}
_MOST_SITES = 4096


def enter() -> Core:
    """The running core, set to the kernel's line. Call it straight from a public function."""
    core = running.core
    if core is None:
        raise RuntimeError(
            _("This works only inside a kernel: an @asc.jit function run as kernel[cores](...).")
        )
    frame = _getframe(2)
    code, core.site = _sites[frame.f_lasti]
    if code is not frame.f_code:
        _sites[frame.f_lasti] = latest = _look_up(frame.f_code, frame.f_lasti)
        core.site = latest[1]
    return core


def _look_up(code: CodeType, offset: int) -> tuple[CodeType, Site]:
    """Two helpers often make a call at the same offset. Each must keep its one site."""
    key = id(code), offset  # hashing the code itself is slow, and the value keeps it alive
    if key not in _all_sites:
        if len(_all_sites) >= _MOST_SITES:
            _all_sites.clear()
        _all_sites[key] = code, PythonSite(code, offset)
    return _all_sites[key]
