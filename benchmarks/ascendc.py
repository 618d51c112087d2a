"""Kernels in C++ against their twins in `asc` and Triton, with checks and trace on."""

from __future__ import annotations

import numpy as np

import ascend_lab as lab
from ascend_lab import asc
from ascend_lab.kernel import ascendc
from ascend_lab.standin.builder import layout
from benchmarks import peers
from benchmarks.kernels import CORES, checked, model_add
from benchmarks.timing import Result, best_seconds, times_as_long

PAIRS, ROW = 1_000_000, 1000

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

__global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t share, uint32_t tile) {
    GlobalTensor<float> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + share * GetBlockIdx(), share);
    yGm.SetGlobalBuffer((__gm__ float*)y + share * GetBlockIdx(), share);
    zGm.SetGlobalBuffer((__gm__ float*)z + share * GetBlockIdx(), share);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(yQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(zQueue, 2, tile * sizeof(float));
    for (uint32_t start = 0; start < share; start += tile) {
        auto xLocal = xQueue.AllocTensor<float>();
        auto yLocal = yQueue.AllocTensor<float>();
        DataCopy(xLocal, xGm[start], tile);
        DataCopy(yLocal, yGm[start], tile);
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);

        xLocal = xQueue.DeQue<float>();
        yLocal = yQueue.DeQue<float>();
        auto zLocal = zQueue.AllocTensor<float>();
        Add(zLocal, xLocal, yLocal, tile);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);

        zLocal = zQueue.DeQue<float>();
        DataCopy(zGm[start], zLocal, tile);
        zQueue.FreeTensor(zLocal);
    }
}

__global__ __aicore__ void count_up(GM_ADDR x, int32_t rounds, int32_t length) {
    GlobalTensor<float> xGm;
    xGm.SetGlobalBuffer((__gm__ float*)x, length);
    LocalTensor<float> row(TPosition::VECCALC, 0, length);
    DataCopy(row, xGm, length);
    PipeBarrier<PIPE_ALL>();
    for (int32_t round = 0; round < rounds; ++round) {
        for (int32_t i = 0; i < length; ++i) row.SetValue(i, row.GetValue(i) + 1);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(xGm, row, length);
}
"""


@asc.jit
def count_up(x, rounds: int, length: asc.ConstExpr[int]):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x, length)
    row = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, length)
    asc.data_copy(row, x_gm, length)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    for _round in range(rounds):
        for i in range(length):
            row.set_value(i, row.get_value(i) + 1)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(x_gm, row, length)


def pairs(kernel) -> None:
    x = np.zeros(ROW, np.float32)
    with lab.trace():
        kernel[1](x, PAIRS // ROW, ROW)
    assert (x == PAIRS // ROW).all()


def measure() -> list[Result]:
    compiled = ascendc.define(SOURCE, layout.cached())

    def compiled_add(x: np.ndarray, y: np.ndarray, z: np.ndarray, tile: int) -> None:
        with lab.trace():
            compiled["add"][CORES](x, y, z, x.size // CORES, tile)

    size, tile = 1 << 20, 1024
    ours, triton = checked(compiled_add, size, tile), peers.triton_add()
    add = times_as_long(checked(model_add, size, tile), ours, 75)
    over_triton = times_as_long(checked(triton, size, tile), ours, 9) if triton else None
    in_cpp = best_seconds(lambda: pairs(compiled["count_up"]), 3)
    in_python = best_seconds(lambda: pairs(count_up), 1)
    added = f"C++ kernel add of {size:,} float32 in tiles of {tile:,}"
    counted = f"{PAIRS:,} GetValue and SetValue pairs in C++"
    return [
        Result(added, add, "x as fast as asc", at_least=1),
        Result(added, over_triton, "x as fast as Triton's interpreter", at_least=15),
        Result(counted, in_python / in_cpp, "x as fast as asc", at_least=10),
    ]
