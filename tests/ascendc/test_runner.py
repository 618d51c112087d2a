"""Compiled kernels, launched from Python."""

import ctypes
import os
import signal
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import ascend_lab as lab
from ascend_lab import acl, viz
from ascend_lab.errors import BackendError
from ascend_lab.kernel import ascendc
from ascend_lab.kernel.ascendc.staging import StagedArrays
from ascend_lab.kernel.runs.run import KernelRun
from ascend_lab.standin import bisheng
from benchmarks.kernels import add_kernel

SOURCE = (Path(__file__).parent / "programs" / "kernels.asc").read_text(encoding="utf-8")


class Tiling(ctypes.Structure):
    _fields_ = [("count", ctypes.c_uint32), ("factor", ctypes.c_float)]


@pytest.fixture(scope="module")
def kernels(home):
    return ascendc.define(SOURCE, home)


def hazard(launch, *args):
    with pytest.raises(lab.Hazard) as caught:
        launch(*args)
    return caught.value.finding


def add_works(kernels):
    x, z = np.arange(128, dtype=np.float32), np.zeros(128, np.float32)
    return kernels["add"][2](x, x, z, 64).finished and (z == 2 * x).all()


def test_the_add_gives_the_values_and_the_record_of_its_python_twin(kernels):
    x, y = np.random.default_rng(0).random((2, 2048), np.float32)
    z, twin_z = np.zeros((2, 2048), np.float32)
    with lab.trace() as trace:
        run = kernels["add"][8](x, y, z, per_core=256)
    twin = add_kernel[8](x, y, twin_z, 256, 64)

    def facts(run):
        work = run.work()
        return [(i.pipe, i.op, i.dtype, i.nbytes, i.gm, i.after, i.tile) for i in work]

    np.testing.assert_array_equal(z, x + y)
    assert facts(run) == facts(twin) and run.duration_us == twin.duration_us
    assert trace.kernels == [run]
    assert [each.name for each in run.budget] == ["xQueue", "yQueue", "zQueue"]
    assert facts(KernelRun.from_json(run.to_json())) == facts(run)
    assert "xQueue" in viz.budget(run)._repr_svg_()


def test_a_finding_names_the_line_and_its_callers(kernels):
    x = np.ones(128, np.float32)
    finding = hazard(kernels["add"][2], x, x, x[:100].copy(), 64)
    assert finding.what.startswith("Core 1")
    assert finding.line.text == "DataCopy(zGm[at], z, kTile);"
    assert [line.text for _label, line in finding.others][:2] == [
        "CopyOut(at);",
        "adder.Process();",
    ]


def test_arrays_may_have_gaps_or_be_the_same(kernels):
    x = np.arange(256, dtype=np.float32)
    z = np.zeros((128, 2), np.float32)
    kernels["add"][2](x[::2], x[::-2], z[:, 1], 64)
    assert (z == [0, 255]).all()
    kernels["add"][2](x, x, x, 128)
    assert (x == 2 * np.arange(256)).all()


@pytest.mark.parametrize("step", [1, 2], ids=["dense", "with gaps"])
def test_writes_before_and_after_an_array_moves_to_the_kernel_are_kept(kernels, step):
    x, z = np.arange(16, dtype=np.float32), np.zeros(16 * step, np.float32)[::step]
    kernels["unannounced"][1](x, x[8:], z, 32)
    assert (z == x).all()


def test_arrays_that_overlap_move_together(kernels):
    x, memory = np.arange(8, dtype=np.float32), np.zeros(20, np.float32)
    kernels["unannounced"][1](x, memory[:12], memory[4:], 32)
    assert memory.tolist() == [0] * 4 + [*range(8)] + [0] * 4 + [*range(4)]


def test_arrays_that_only_instructions_touch_are_not_copied(kernels, monkeypatch):
    monkeypatch.setattr(StagedArrays, "_copy", None)
    assert add_works(kernels)


def test_a_core_sees_memory_as_the_one_before_it_left_it(kernels):
    lab.configure(checks="off")  # it is a race, whose result must still be the same in every run
    rows = np.zeros((9, 16), np.int32)
    kernels["relay"][8](rows)
    assert rows[:, 0].tolist() == [*range(9)]


def test_a_launch_leaves_no_garbage_that_holds_its_arrays(kernels):
    for kernel, *tile in (kernels["add"],), (add_kernel, 64):
        x = np.ones(128, np.float32)
        kernel[2](x, x.copy(), x.copy(), 64, *tile)
        left = weakref.ref(x)
        del x
        assert left() is None


@pytest.fixture
def device():
    """A stream, an input of 128 floats that count up, and room for as many."""
    acl.aclInit(None)
    acl.aclrtSetDevice(0)
    x, z = (acl.aclrtMalloc(512, acl.ACL_MEM_MALLOC_HUGE_FIRST) for _each in range(2))
    acl.aclrtMemcpy(x, 512, np.arange(128, dtype=np.float32), 512, acl.ACL_MEMCPY_HOST_TO_DEVICE)
    return acl.aclrtCreateStream(), x, z


def download(pointer):
    values = np.zeros(128, np.float32)
    acl.aclrtMemcpy(values, 512, pointer, 512, acl.ACL_MEMCPY_DEVICE_TO_HOST)
    return values


def test_on_device_pointers_a_launch_is_a_task(kernels, device):
    stream, x, z = device
    with lab.trace() as trace:
        run = kernels["add"][1, stream](x, x, z, 64)
        kernels["add"][1, stream](x + 256, x, z + 256, 64)
        assert not run.finished
        acl.aclrtSynchronizeStream(stream)
    assert run.finished and run.bytes_moved == 768 and trace.kernels[0] is run
    assert download(z).tolist() == [*range(0, 128, 2), *range(64, 192, 2)]


def test_a_task_from_python_meets_the_host_s_checks(kernels, device):
    stream, x, z = device
    add = kernels["add"][1, stream]
    add(x, x, z, 64)
    assert hazard(download, z).rule == "read-before-wait"
    acl.aclrtSynchronizeStream(stream)
    assert hazard(download, z).rule == "uninitialised-read"
    assert hazard(add, x, np.ones(64, np.float32), z, 64).rule == "host-address"
    add(x, x, z, 192)
    finding = hazard(acl.aclrtSynchronizeStream, stream)
    assert (finding.rule, finding.others[-1][1].text) == ("global-bounds", "add(x, x, z, 192)")


def test_a_read_only_array_is_not_written(kernels):
    x = np.ones(64, np.float32)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        kernels["add"][1](x, x, x, 64)
    assert (x == 1).all()


def test_arguments_take_the_types_of_the_parameters(kernels):
    out, record = np.zeros(7), np.array((4, 0.5), "u4,f4")
    run = kernels["arguments"][1](out, -3, 1 << 63, 2, True, Tiling(3, 1.5), record, None)
    assert out.tolist() == [-3, 2.0**63, 2, 1, 4.5, 2, 1]
    assert (run.argument("a").dtype, run.argument("a").value) == ("int8", "-3")


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"out": np.zeros(7, np.float32)}, TypeError, "points at float64"),
        ({"out": [0.0] * 7}, TypeError, "takes a NumPy array"),
        ({"a": 128}, ValueError, "a is a int8"),
        ({"b": -1}, ValueError, "cannot hold -1"),
        ({"a": 1.5}, TypeError, "cannot hold 1.5"),
        ({"e": b"1234"}, TypeError, "its 8 bytes"),
        ({"extra": 1}, TypeError, "takes these arguments: out, a, b"),
    ],
)
def test_an_argument_that_does_not_fit_is_refused(kernels, change, error, words):
    given = {"out": np.zeros(7), "a": 0, "b": 0, "c": 0, "d": 0, "e": Tiling(), "f": Tiling()}
    with pytest.raises(error, match=words):
        kernels["arguments"][1](**{**given, "absent": None, **change})


def test_a_scalar_loop_is_a_few_records_and_may_read_its_own_writes(kernels):
    x = np.arange(1024, dtype=np.int32)
    run = kernels["running_sum"][1](x, 1024, 1)
    assert (x == np.cumsum(np.arange(1024))).all()
    reads = [i.elements for i in run.work() if i.op == "get_value"]
    assert sum(reads) == 2 * 1023 and len(reads) == 2
    assert hazard(kernels["running_sum"][1], x, 1024, 0).rule == "uninitialised-local"


def test_scalar_accesses_may_come_in_any_order(kernels):
    at = np.random.default_rng(0).integers(0, 100, 500, np.int32)
    x, z = np.arange(100, dtype=np.float32), np.zeros(500, np.float32)
    run = kernels["gather"][1](x, at, z, 500)
    assert (z == at).all() and run.bytes_loaded == 4000 and run.bytes_stored == 2000
    at[250] = 100
    assert "100" in hazard(kernels["gather"][1], x, at, z, 500).what


def test_raw_pointers_are_ordered_with_instructions_and_checked(kernels):
    x = np.ones(16, np.float32)
    kernels["raw"][1](x, 7)
    assert x.tolist() == [1, 5, 1, 1, 1, 1, 1, 12, 2, 10, 11, 12, 2, 2, 2, 2]
    for far in (16, -1, 1 << 20):
        finding = hazard(kernels["raw"][1], x, far)
        assert (finding.rule, finding.line.text) == ("global-bounds", "x[far] = x[11];")
    assert hazard(kernels["raw"][2], x, 7).rule in ("core-overlap", "scalar-cache")


def test_cores_wait_for_each_other(kernels):
    parts, sums = np.zeros(32, np.int32), np.zeros(64, np.int32)
    kernels["meet"][4](parts, sums, -1)
    assert sums[::16].tolist() == [10] * 4


def test_a_deadlock_names_a_core_and_its_line(kernels):
    finding = hazard(kernels["meet"][4], np.zeros(32, np.int32), np.zeros(64, np.int32), 3)
    assert (finding.rule, finding.line.text) == ("core-deadlock", "SyncAll();")
    assert finding.what.startswith("Core 0") and add_works(kernels)


def test_a_core_that_polls_a_word_lets_the_others_run(kernels):
    words = np.zeros(32, np.int32)
    with pytest.warns(lab.HazardWarning, match="core-overlap"):
        lab.configure(checks="warn")
        assert kernels["poll"][3](words, 7).finished
    assert words[16] == 7


def test_a_mixed_kernel_runs_on_both_kinds_of_core_with_fresh_state(kernels):
    for _launch in range(2):
        out = np.zeros((6, 16), np.int32)
        assert kernels["mixed"][2](out).core_type == "mix"
        assert out[:, :3].T.tolist() == [[0, 1, 2, 3, 0, 1], [0, 1, 0, 1, 0, 0], [1] * 6]


def test_what_a_kernel_prints_comes_in_order(kernels, capsys):
    kernels["talk"][2](7)
    assert capsys.readouterr().out.endswith("core 0 has 7\n昇腾\ncore 1 has 7\n昇腾\n")


@pytest.mark.parametrize(
    ("how", "rule", "words", "line"),
    [
        (0, "kernel-crash", "null pointer", "*nowhere = 1"),
        (1, "kernel-crash", "no memory", "recurse(depth + 1)"),
        (2, "kernel-crash", "abort()", "abort()"),
        (3, "kernel-crash", "exception", ""),
        (4, "kernel-crash", "process ended", "_exit(3)"),
        (5, "queue-misuse", "only declared", "declared.SetValue"),
        (6, "global-bounds", "null", "unset"),
        (7, "local-bounds", "16777216", "tile.SetValue"),
        (8, "global-bounds", "16777216", "GetValue"),
        (9, "unmodelled-call", "float128", "emit"),
        (10, "uninitialised-local", "never written", "LocalTensor<bool>"),
    ],
)
def test_a_crash_is_a_finding_and_the_next_launch_works(kernels, how, rule, words, line):
    finding = hazard(kernels["fail"][2], np.zeros(8, np.float32), how)
    assert finding.rule == rule and finding.what.startswith("Core 1") and words in finding.what
    assert line in finding.line.text and len(finding.others) < 5
    assert add_works(kernels)


def test_with_checks_off_a_crash_still_stops_the_launch(kernels):
    lab.configure(checks="off")
    with pytest.warns(RuntimeWarning, match="null pointer"):
        assert not kernels["fail"][2](np.zeros(8, np.float32), 0).finished


@pytest.mark.parametrize("how", [0, 1, 2], ids=["silent", "busy", "beside a paused core"])
def test_an_endless_kernel_can_be_interrupted(kernels, monkeypatch, how):
    class PressesCtrlC:
        def write(self, text):
            if "started" in text:
                os.kill(os.getpid(), signal.SIGINT)

        def flush(self):
            pass

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sys, "stdout", PressesCtrlC())
        kernels["endless"][2](how)
    assert add_works(kernels)


def test_a_template_is_compiled_for_its_arguments(kernels):
    x = np.zeros(1, np.float16)
    kernels["fill"].of(np.float16, 3)[1](x)
    assert x[0] == 3
    with pytest.raises(TypeError, match="template"):
        kernels["fill"][1](x)


def test_a_function_of_the_library_can_be_called(kernels):
    library = kernels["add"].library
    assert library.call("reverse", b"a\0\xffz") == b"z\xff\0a"
    with pytest.raises(ascendc.Crash, match="null pointer") as caught:
        library.call("reverse", b"!")
    assert "reply(" in caught.value.site.line().text
    with pytest.raises(ascendc.Crash, match="absent"):
        library.call("absent", b"")


def test_a_kernel_for_another_chip_is_refused_by_name(kernels):
    lab.configure(chip="Ascend310B4")
    with pytest.raises(ValueError, match=r"dav-2201.*Ascend310B4"):
        kernels["talk"][1](0)


def test_a_compile_error_names_the_cell_s_line(home):
    with pytest.raises(bisheng.BuildFailed, match=r"(?m)^cell\.asc:2:\d+: error") as caught:
        ascendc.define("__global__ __aicore__ void k() {\n    nonsense();\n}\n", home)
    assert "kernels.asc" not in str(caught.value)


def test_a_changed_header_is_noticed(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = '#include "mine.h"\n__global__ __aicore__ void k(__gm__ int* x) { *x = kMine; }\n'
    x = np.zeros(1, np.int32)
    for value in (1, 2):
        Path("mine.h").write_text(f"const int kMine = {value};\n", encoding="utf-8")
        ascendc.define(source, home)["k"][1](x)
        assert x[0] == value


def test_a_file_that_is_no_library_is_refused(tmp_path, home):
    (tmp_path / "text.so").write_text("text", encoding="utf-8")
    with pytest.raises(BackendError, match="could not be loaded"):
        ascendc.Library(tmp_path / "text.so").kernels()
