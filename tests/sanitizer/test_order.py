"""Right programs that look wrong, and what is left after a finding."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ascend_lab as lab
from ascend_lab import acl
from ascend_lab.host import patience
from tests.support.program import (
    D2D,
    D2H,
    H2D,
    add,
    describe,
    download,
    hand_over,
    launch,
    malloc,
    plan_negation,
    queue_doubling,
    slot_event,
    start,
    status,
    upload,
    vector,
)

EQ, GEQ = acl.ACL_STREAM_WAIT_VALUE_EQ, acl.ACL_STREAM_WAIT_VALUE_GEQ


@pytest.fixture
def stream(backend):
    return start()


def test_order_carries_through_a_chain_of_events(stream):
    pointer, x = vector()
    streams = [stream, acl.aclrtCreateStream(), None, acl.aclrtCreateStream()]
    add(stream, x, x, x)
    for giver, taker in zip(streams, streams[1:]):
        hand_over(giver, taker)
    add(streams[-1], x, x, x)
    acl.aclrtSynchronizeStream(streams[-1])
    assert download(pointer, 4) == [0, 4, 8, 12]


def test_a_race_through_an_event_that_was_left_set_says_so(stream):
    other, event = acl.aclrtCreateStream(), acl.aclrtCreateEventWithFlag(acl.ACL_EVENT_SYNC)
    waited_for, later = malloc(4), malloc(4)
    for _round in range(2):
        acl.aclrtMemsetAsync(waited_for, 4, 0, 4, stream)
        acl.aclrtRecordEvent(event, stream)
        acl.aclrtStreamWaitEvent(other, event)
    acl.aclrtMemsetAsync(later, 4, 0, 4, stream)
    with pytest.raises(lab.Hazard, match="event#1 was still set"):
        acl.aclrtMemsetAsync(waited_for, 4, 0, 4, other)
    with pytest.raises(lab.Hazard, match="Put both tasks in one stream"):
        acl.aclrtMemsetAsync(later, 4, 0, 4, other)


def test_two_streams_may_share_a_matrix_by_columns(stream):
    pointer = upload(np.arange(6))
    for column, queue in enumerate([stream, None]):
        x = describe(pointer, [3], [2], column, storage=[6])
        launch("aclnnInplaceNeg", queue, x)
        acl.aclDestroyTensor(x)  # the launch has read it
    acl.aclrtSynchronizeDevice()
    assert download(pointer, 6) == [0, -1, -2, -3, -4, -5]


def test_an_axis_of_one_element_may_have_any_stride(stream):
    pointer = upload([1, 2])
    launch("aclnnInplaceNeg", stream, describe(pointer, [1, 2], [1 << 62, 1]))
    acl.aclrtSynchronizeStream(stream)
    assert download(pointer, 2) == [-1, -2]


def test_a_round_trip_through_one_pinned_buffer_changes_no_source(stream):
    pinned, (pointer, x) = acl.aclrtMallocHost(16), vector()
    pinned.view(np.float32)[:] = 1
    for _ in range(3):
        acl.aclrtMemcpyAsync(pointer, 16, pinned, 16, H2D, stream)
        add(stream, x, x, x)
        acl.aclrtMemcpyAsync(pinned, 16, pointer, 16, D2H, stream)
    acl.aclrtSynchronizeStream(stream)
    assert pinned.view(np.float32).tolist() == [8] * 4


def test_a_download_that_is_held_behind_an_upload_changes_no_source(stream):
    pinned, pointer, event = acl.aclrtMallocHost(8), upload([1, 2]), slot_event()
    pinned.view(np.float32)[:] = 0
    acl.aclrtStreamWaitEvent(None, event)
    acl.aclrtMemcpyAsync(pinned, 8, pointer, 8, D2H, None)
    acl.aclrtMemcpyAsync(malloc(8), 8, pinned, 8, H2D, stream)
    acl.aclrtRecordEvent(event, stream)
    acl.aclrtSynchronizeStream(None)
    assert pinned.view(np.float32).tolist() == [1, 2]


def test_changed_sources_are_reported_once(stream):
    buffers = [acl.aclrtMallocHost(8) for _ in range(2)]
    for pinned in buffers:
        view = pinned.view()
        acl.aclrtMemcpyAsync(malloc(8), 8, pinned, 8, H2D, stream)
        view[:] = 1
    with lab.raises("source-changed"):
        acl.aclrtSynchronizeStream(stream)
    acl.aclrtSynchronizeStream(stream)


def test_values_order_a_ping_pong_that_is_queued_one_stream_at_a_time(stream):
    (pointer, x), ping, pong = vector(), upload([0], np.uint64), upload([0], np.uint64)
    for turn in (1, 2):
        add(stream, x, x, x)
        acl.aclrtValueWrite(ping, turn, 0, stream)
        acl.aclrtValueWait(pong, turn, GEQ, stream)
    for turn in (1, 2):
        acl.aclrtValueWait(ping, turn, GEQ, None)
        add(None, x, x, x)
        acl.aclrtValueWrite(pong, turn, 0, None)
    acl.aclrtSynchronizeStream(stream)
    assert download(pointer, 4) == [0, 16, 32, 48]


def test_a_flag_that_the_host_clears_can_be_used_again(stream):
    (pointer, x), flag = vector(), malloc(8)
    for _ in range(2):
        acl.aclrtMemset(flag, 8, 0, 8)
        acl.aclrtValueWait(flag, 1, EQ, None)
        add(None, x, x, x)
        add(stream, x, x, x)
        acl.aclrtValueWrite(flag, 1, 0, stream)
        acl.aclrtSynchronizeStream(None)
    assert download(pointer, 4) == [0, 16, 32, 48]


def test_a_copy_may_write_the_awaited_value(stream):
    (pointer, x), flag = vector(), upload([0], np.uint64)
    acl.aclrtValueWait(flag, 1, EQ, None)
    add(None, x, x, x)
    add(stream, x, x, x)
    acl.aclrtMemcpyAsync(flag, 8, upload([1], np.uint64), 8, D2D, stream)
    acl.aclrtSynchronizeStream(None)
    assert download(pointer, 4) == [0, 4, 8, 12]


def test_a_held_stream_destroyed_by_force_holds_no_other(stream):
    pointer, done = upload([1, 2]), acl.aclrtCreateEvent()
    acl.aclrtStreamWaitEvent(stream, slot_event())
    acl.aclrtMemsetAsync(pointer, 8, 0, 8, stream)
    acl.aclrtRecordEvent(done, stream)
    acl.aclrtStreamWaitEvent(None, done)
    acl.aclrtDestroyStreamForce(stream)
    acl.aclrtSynchronizeEvent(done)
    acl.aclrtSynchronizeDevice()
    assert download(pointer, 2) == [1, 2]
    acl.aclrtFree(pointer)


def test_another_thread_may_queue_the_record(stream):
    event, context = slot_event(), acl.aclrtGetCurrentContext()
    acl.aclrtStreamWaitEvent(stream, event)
    pointer = queue_doubling(stream)

    def record():
        acl.aclrtSetCurrentContext(context)
        acl.aclrtRecordEvent(event, None)

    timer = threading.Timer(0.05, record)
    timer.start()
    acl.aclrtSynchronizeStream(stream)
    timer.join()
    assert download(pointer, 3) == [2, 4, 6]


@pytest.mark.parametrize("awaited", ["event", "value"])
def test_an_older_thread_is_waited_for_once_it_has_made_any_call(awaited):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threading.get_ident).result()  # so far it could be one of Jupyter's
        with lab.sandbox():
            stream, event, flag = start(), slot_event(), upload([0], np.uint64)
            context = acl.aclrtGetCurrentContext()
            pool.submit(acl.aclCreateScalar, 1, acl.ACL_FLOAT).result()  # this needs no context
            if awaited == "event":
                acl.aclrtStreamWaitEvent(stream, event)
            else:
                acl.aclrtValueWait(flag, 1, EQ, stream)
            pointer = queue_doubling(stream)

            def release():
                time.sleep(0.05)
                acl.aclrtSetCurrentContext(context)
                acl.aclrtRecordEvent(event, None)
                acl.aclrtValueWrite(flag, 1, 0, None)

            released = pool.submit(release)
            acl.aclrtSynchronizeStream(stream)
            released.result()
            assert download(pointer, 3) == [2, 4, 6]


def test_a_wait_is_endless_when_other_threads_do_not_end_it(stream, monkeypatch):
    monkeypatch.setattr(patience, "GRACE_SECONDS", 0.05)
    acl.aclrtStreamWaitEvent(stream, slot_event())
    stop = threading.Event()
    threading.Thread(target=stop.wait, args=[5]).start()
    with lab.raises("endless-wait"):
        acl.aclrtSynchronizeStream(stream)
    stop.set()


def test_threads_with_streams_of_their_own_do_not_disturb_each_other(stream):
    results = []

    def work():
        acl.aclrtSetDevice(0)
        own = acl.aclrtCreateStream()
        for _ in range(20):
            pointer = queue_doubling(own)
            acl.aclrtSynchronizeStream(own)
            results.append(download(pointer, 3))
            acl.aclrtFree(pointer)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [[2, 4, 6]] * 80


def test_a_refused_launch_keeps_its_executor_and_can_be_repaired(stream):
    pointer, x = vector()
    add(stream, x, x, x)
    executor = plan_negation(x)
    with lab.raises("stream-race"):
        acl.aclnnInplaceNeg(None, 0, executor, None)
    hand_over(stream, None)
    acl.aclnnInplaceNeg(None, 0, executor, None)
    acl.aclrtSynchronizeStream(None)
    assert download(pointer, 4) == [0, -2, -4, -6]


def test_tasks_behind_a_late_finding_are_still_watched(stream):
    first, second, event = malloc(8), upload([1, 2]), slot_event()
    acl.aclrtStreamWaitEvent(stream, event)
    acl.aclrtMemcpyAsync(malloc(8), 8, first, 8, D2D, stream)
    acl.aclrtMemsetAsync(second, 8, 0, 8, stream)
    with lab.raises("uninitialised-read"):
        acl.aclrtRecordEvent(event, None)
    with lab.raises("read-before-wait"):
        download(second, 2)


def test_under_warn_the_mistake_then_happens():
    lab.configure(checks="warn")
    stream = start()
    pointer = queue_doubling(stream)
    with lab.raises("read-before-wait"):
        assert download(pointer, 3) == [1, 2, 3]
    with lab.raises("uninitialised-read"):
        assert np.isnan(download(malloc(8), 2)).all()
    with lab.raises("host-overrun"):
        acl.aclrtMemcpy(padded := malloc(8), 8, np.ones(1, np.float32), 8, H2D)
    np.testing.assert_equal(download(padded, 2), [1, np.nan])
    with lab.raises("free-before-wait"):
        acl.aclrtFree(pointer)
    with status(507035):
        acl.aclrtSynchronizeStream(stream)
    with lab.raises("double-free"), status(507899):
        acl.aclrtFree(pointer)


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (lambda x, pointer: acl.aclrtFree(pointer), "use-after-free"),
        (lambda x, pointer: acl.aclDestroyTensor(x), "use-after-destroy"),
        (lambda x, pointer: acl.aclSetRawTensorAddr(x, pointer + 4), "tensor-overrun"),
    ],
)
def test_a_launch_that_was_sound_once_is_checked_again_after_a_change(change, rule):
    stream, pointer = start(), upload([1, 2])
    x, one = describe(pointer, [2]), acl.aclCreateScalar(1, acl.ACL_FLOAT)
    size, executor = acl.aclnnInplaceAddGetWorkspaceSize(x, x, one)
    acl.aclSetAclOpExecutorRepeatable(executor)
    acl.aclnnInplaceAdd(None, size, executor, stream)
    acl.aclrtSynchronizeStream(stream)
    change(x, pointer)
    with pytest.raises(lab.Hazard) as caught:
        acl.aclnnInplaceAdd(None, size, executor, stream)
    assert caught.value.rule == rule
