"""How long Python takes to redraw a picture when its control moves."""

from __future__ import annotations

from operator import attrgetter

import numpy as np

import ascend_lab as lab
from ascend_lab import tiling, viz
from tests.support import drawn_programs as programs
from tests.support.lesson_controls import Control, survey
from tests.support.matmul_kernels import make_tiling, multiply
from tests.support.pyasc_kernels import QUEUE_ADD, run_add

from .timing import Result, best_seconds


def measure() -> list[Result]:
    lesson = programs.pipeline(4)
    long = programs.pipeline(1000, nbytes=256)
    large = np.zeros((512, 512), np.float32)
    add = run_add(QUEUE_ADD, size=1 << 20, cores=32, tile=1024)[0]
    square = np.ones((512, 512), np.float16)
    product = multiply(square, square, large.copy(), make_tiling(512, 512, 512, base=(64, 64, 64)))
    redraws = {
        "stride slider": lambda: viz.view([4, 6], [6, 1], storage=24),
        "view of 512 x 512": lambda: viz.view(large.T),
        f"timeline step, {len(lesson.tasks)} tasks": lambda: viz.timeline(lesson, -1),
        f"timeline step, {len(long.tasks)} tasks": lambda: viz.timeline(long, -1),
        "owners step": lambda: viz.owners(lesson, -1),
        "bits": lambda: viz.bits(0.1),
        "tiling of 10,000,003 elements": lambda: viz.tiling(tiling.plan(10_000_003)),
        "writers of 1,048,576 elements": lambda: viz.writers(add),
        "buffers step": lambda: viz.buffers(add, -1),
        "pipes, once timed": lambda: viz.pipes(add),
        "blocks step": lambda: viz.blocks(product, -1),
        "fractals": lambda: viz.fractals((64, 64), element=(17, 20)),
    }
    results = [
        Result(f"Redraw: {name}", 1e3 * best_seconds(lambda d=draw: d().svg), "ms", at_most=50)
        for name, draw in redraws.items()
    ]
    lab.reset()
    return results + _lessons()


def _lessons() -> list[Result]:
    """The lessons' own controls. Many run a program again, which counts as part of the redraw."""
    # A shared machine is slow for many seconds at a time, so the tries lie a minute apart.
    by_time = attrgetter("seconds")
    best = [min(tries, key=by_time) for tries in zip(*(survey(repeat=2) for _ in range(4)))]
    slowest: dict[str, Control] = {}
    for control in sorted(best, key=by_time):
        slowest[control.lesson] = control
    return [
        Result(f"Redraw: lesson {lesson}, {control.name}", 1e3 * control.seconds, "ms", at_most=50)
        for lesson, control in sorted(slowest.items())
    ]
