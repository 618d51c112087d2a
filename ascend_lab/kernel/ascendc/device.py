"""The process in which kernels run. native/ascendc/src/device.cpp is its side of this."""

from __future__ import annotations

import contextlib
import json
import signal
import socket
import struct
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ascend_lab.messages import _
from ascend_lab.sites import Line, Site

from .shared import LOCAL_ADDRESSES, SharedMemory

SHARE, BEGIN, START_CORE, END, PRINT = range(5)

_ANSWER_NUMBERS = 8
_ANSWER = struct.Struct(f"{_ANSWER_NUMBERS}Q{_ANSWER_NUMBERS}d")
_WORD = (1 << 64) - 1
_FIRST_PAGE = 4096
# The cores of a launch mostly send the same text. Nothing changes the values that it gives.
_decode_json = lru_cache(maxsize=16)(json.JSONDecoder(strict=False).decode)


class Crash(RuntimeError):
    """Compiled code crashed, or ended its process. `.site` is its line, where that is known."""

    def __init__(self, what: str, site: Site | None = None) -> None:
        super().__init__(what)
        self.site = site


def describe_crash(number: int, address: int) -> str:
    """What the signal `number` says of the code that got it. 0 stands for a C++ exception."""
    if number in (signal.SIGSEGV, signal.SIGBUS):
        if address < _FIRST_PAGE:
            return _("It follows a null pointer.")
        return _("It touches address {address:#x}, where there is no memory.").format(
            address=address
        )
    return {
        0: _("It throws a C++ exception."),
        signal.SIGFPE: _("It divides an integer by zero."),
        signal.SIGABRT: _("It calls abort(), as a failed assert does."),
    }.get(number) or _("It runs into an illegal instruction, as a missing return can cause.")


class Device:
    """`locate` turns return addresses into a site. `wait` returns when a socket can be read."""

    def __init__(
        self,
        control: socket.socket,
        locate: Callable[[bytes], Site] = lambda addresses: Line("?", 0, ""),
        wait: Callable[[socket.socket], None] = lambda channel: None,
    ) -> None:
        self.control, self.locate, self._wait = control, locate, wait
        self.memory = SharedMemory()
        self._locals = self.memory.window(LOCAL_ADDRESSES.start, 1)  # stay mapped between cores
        self.is_sound = True  # false once the process has ended, or a core could not be stopped
        self._order(SHARE, passed=self.memory.file.fileno())

    @contextlib.contextmanager
    def running(self, body: int, data: bytes, regions: Sequence[tuple[int, int]]) -> Iterator[None]:
        """Get ready for cores to run `body`; or if that is 0, what `data` names and passes.

        The (address, size) `regions` of global memory are mapped for this long.
        """
        self._order(BEGIN, [body, *(word for region in regions for word in region)], data)
        try:
            yield
        except KeyboardInterrupt:
            self.is_sound = False
            raise
        finally:
            if self.is_sound:
                self._order(END)
                reply = self.receive(self.control)
                self.is_sound = reply is not None and reply[0] == [True]

    def start_core(self, words: Sequence[int]) -> socket.socket:
        """The socket to a new thread, which ends at its next call once that is closed."""
        ours, theirs = socket.socketpair()
        with theirs:
            self._order(START_CORE, words, passed=theirs.fileno())
        return ours

    def print(self, text: str) -> None:
        self._order(PRINT, data=text.encode("utf-8", "surrogateescape"))
        self.receive(self.control)

    def receive(self, channel: socket.socket) -> tuple[list[Any], array[int]] | None:
        """The JSON values and the numbers of the next batch, or None if the process has ended."""
        self._wait(channel)  # the rest of a batch follows its first byte at once
        sizes = array("Q", self._read(channel, 16))
        data = self._read(channel, sum(sizes))
        if not data:
            self.is_sound = False
            return None
        text = data[: sizes[0]].decode("utf-8", "replace")
        return _decode_json(text), array("q", data[sizes[0] :])

    def _read(self, channel: socket.socket, size: int) -> bytes:
        data = b""
        with contextlib.suppress(ConnectionError):
            while len(data) < size:
                if not (more := channel.recv(size - len(data))):
                    break
                data += more
        return data if len(data) == size else b""

    def _order(
        self, kind: int, words: Sequence[int] = (), data: bytes = b"", passed: int | None = None
    ) -> None:
        message = array("Q", [kind, len(words), len(data), *words]).tobytes() + data
        with contextlib.suppress(ConnectionError):  # the next `receive` finds out
            sent = 0 if passed is None else socket.send_fds(self.control, [message], [passed])
            if sent < len(message):
                self.control.sendall(message[sent:])


def answer(channel: socket.socket, result: object) -> None:
    """Send a waiting core a number, or a tuple of them, each as an integer and as a real."""
    given = result if isinstance(result, (tuple, list)) else [result or 0]
    numbers = [*given, *[0] * (_ANSWER_NUMBERS - len(given))]
    # x - x is 0 unless x is infinite or NaN, which have no integer value.
    wholes = [int(each) & _WORD if each - each == 0 else 0 for each in numbers]
    with contextlib.suppress(ConnectionError):
        channel.sendall(_ANSWER.pack(*wholes, *numbers))
