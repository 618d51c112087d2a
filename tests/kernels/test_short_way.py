"""The short way through the core gives the findings, records and values of the long way."""

import random

import numpy as np
import pytest

from ascend_lab import asc
from ascend_lab.kernel.aicore import plain, table
from ascend_lab.kernel.aicore.allocation import place
from ascend_lab.kernel.aicore.dtypes import float16, float32, int32
from ascend_lab.kernel.aicore.enums import PipeID
from ascend_lab.kernel.aicore.global_memory import Global
from ascend_lab.kernel.aicore.launch import Launch
from ascend_lab.kernel.aicore.memory import Local
from ascend_lab.kernel.aicore.queues import Queue
from ascend_lab.sites import Line

ROWS = table.rows()
LINES = [Line("kernel.py", number, "") for number in range(40)]
TILE, TILES, LENGTH = 32, 8, 800


class SloppyKernel:
    """A tiled add on three cores, which now and then slips or leaves a line out."""

    def __init__(self, seed):
        self.random = dice = random.Random(seed)
        self.dtype, self.sloppiness = dice.choice([float32, int32, float16]), seed % 4 * 0.03
        self.share, self.by_hand = dice.choice([256, 256, 224, 0]), dice.random() < 0.3
        self.launch = Launch("sloppy", 3, LINES[0], dice.random() < 0.7, dice.random() < 0.15)
        self.findings = []
        self.launch.report = lambda rule, *rest: self.findings.append((rule.id, *rest))
        self.memory = (np.arange(3 * LENGTH) % dice.choice([1, 7, 7])).astype(self.dtype.numpy)
        starts = 0, LENGTH, dice.choice([2 * LENGTH] * 5 + [0, 64])
        self.arrays = [
            self.launch.add_array(name, self.memory[start : start + LENGTH])
            for name, start in zip("xyz", starts)
        ]

    def outcome(self):
        run = self.launch.execute(self.body)
        record = [(core.instructions, len(core.steps)) for core in run.per_core], run.arguments
        uses = [[*array.uses(False), *array.uses(True)] for array in self.arrays]
        return self.findings, record, uses, self.memory.tobytes()

    def slip(self, right, *wrong):
        return self.random.choice(wrong) if self.random.random() < self.sloppiness else right

    def call(self, core, line, key, *operands):
        core.site = LINES[self.slip(line, line + 20)]
        if self.slip(True, False):
            ROWS[key](core, *operands)

    def body(self, core):
        dtype, slip, nbytes = self.dtype, self.slip, TILE * self.dtype.size
        queues = [Queue(core, "queue", position, 1) for position in ("VECIN", "VECIN", "VECOUT")]
        for queue in [] if self.by_hand else queues:
            queue.init(self.random.choice([1, 2]), nbytes * self.random.choice([1, 2]))

        def local(at):
            return tensors[at].skip(slip(0, 16, 16, 16, -16))

        def in_global(at):
            start = core.index * self.share + tile * TILE + slip(0, -TILE, TILE, 3, 700)
            return Global(self.arrays[at], dtype, start * dtype.size)

        def hand_on(at):
            if self.by_hand:
                self.call(core, 9, "PipeBarrier", PipeID.PIPE_ALL)
            elif slip(True, False):
                queues[at].enque(tensors[at])
                tensors[at] = queues[at].deque(dtype)

        for tile in range(TILES):  # noqa: B007  (in_global reads it)
            tensors = [
                Local(place(core, "tensor", "VECIN", at * nbytes + slip(0, 32), nbytes), dtype)
                if self.by_hand
                else queue.alloc(dtype)
                for at, queue in enumerate(queues)
            ]
            for at in 0, 1:
                self.call(core, 1 + at, "DataCopy", local(at), in_global(at), slip(TILE, 16, 5))
                hand_on(at)
            self.call(core, 3, "Add", local(2), local(0), local(slip(1, 2)), slip(TILE, 16, 48))
            self.call(core, 4, "Adds", local(2), local(2), 1, slip(TILE, 16, 0))
            if slip(False, True):
                self.call(core, 5, "SetValue", self.random.choice([local(0), in_global(2)]), 1)
            hand_on(2)
            self.call(core, 6, "DataCopy", in_global(slip(2, 0)), local(2), slip(TILE, 16, 48))
            if self.by_hand:
                hand_on(2)
            else:
                for queue, tensor in zip(queues, tensors):
                    queue.free(tensor)
                if slip(False, True):
                    self.call(core, 7, "DataCopy", local(0), in_global(0), TILE)


@pytest.mark.filterwarnings("ignore:Kernel sloppy stopped early")
def test_both_ways_agree_on_sloppy_kernels(monkeypatch):
    seeds = range(60)
    short = [SloppyKernel(seed).outcome() for seed in seeds]
    monkeypatch.setattr(plain, "_run_of", lambda *operand: None)
    for seed in seeds:
        assert SloppyKernel(seed).outcome() == short[seed], f"seed {seed}"
    found = [{finding[0] for finding in outcome[0]} for outcome in short]
    assert set() in found
    assert len(set().union(*found)) >= 8


def test_a_tidy_kernel_never_goes_the_long_way(monkeypatch):
    kernel = SloppyKernel(0)
    monkeypatch.setattr("ascend_lab.kernel.aicore.work.use_local", None)
    assert kernel.launch.execute(kernel.body).tiles == 3 * TILES


@asc.jit
def move_one(target, source):
    asc.data_copy(target, source, 8)


@asc.jit
def move_another(target, source):
    asc.data_copy(target, source, 8)


@asc.jit
def through_helpers(x, z):
    x_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    z_gm.set_global_buffer(z)
    tile = asc.LocalTensor(x.dtype, asc.TPosition.VECCALC, 0, 8)
    for i in range(10):
        move_one(tile, x_gm[8 * i :])
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        move_another(z_gm[8 * i :], tile)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def test_helpers_that_look_alike_keep_their_lines_and_their_sweeps(monkeypatch):
    checked, check = [], plain.use_global
    monkeypatch.setattr(plain, "use_global", lambda *args: checked.append(args) or check(*args))
    run = through_helpers[1](np.ones(80, np.float32), np.zeros(80, np.float32))
    lines = [{i.site.line().number for i in run.work() if i.pipe == p} for p in ("MTE2", "MTE3")]
    assert len(lines[0]) == len(lines[1]) == 1 and lines[0] != lines[1]
    assert len(checked) == 2
