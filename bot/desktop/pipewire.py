"""The pictures of a shared monitor, and the place of the pointer that comes with them.

Ready-made bindings drop that place. It is all that Wayland tells of the mouse, and without it the bot
could neither see its pointer arrive nor notice the person's hand. So libpipewire is called directly.
Names, numbers and layouts are those of its headers, which are stable throughout the 0.3 and 1.x series.
"""

from __future__ import annotations

import ctypes
import struct
import threading
import time
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

import cv2
import numpy as np

from bot.desktop.native import Call, Library
from bot.errors import NoDisplay
from bot.ports import Point
from vision.grid import Picture

TYPE_ID, TYPE_OBJECT, TYPE_CHOICE, CHOICE_ENUM = 3, 15, 19, 3
OBJECT_FORMAT, OBJECT_META = 0x40003, 0x40005
PARAM_ENUM_FORMAT, PARAM_FORMAT, PARAM_META = 3, 4, 6
MEDIA_TYPE, MEDIA_SUBTYPE, VIDEO_FORMAT, VIDEO_SIZE, META_TYPE = 1, 2, 0x20001, 0x20003, 1
VIDEO, RAW, META_CURSOR = 2, 1, 5
RGBX, BGRX, RGBA, BGRA, RGB, BGR = 7, 8, 11, 12, 15, 16
DIRECTION_INPUT, AUTOCONNECT, MAP_BUFFERS, DONT_RECONNECT = 0, 0x1, 0x4, 0x80
STATE_UNCONNECTED = 0  # The error state is lower still.
CHUNK_CORRUPTED = 1
FORMATS = {
    BGRX: (4, None),
    BGRA: (4, None),
    RGBX: (4, cv2.COLOR_RGBA2BGRA),
    RGBA: (4, cv2.COLOR_RGBA2BGRA),
    BGR: (3, cv2.COLOR_BGR2BGRA),
    RGB: (3, cv2.COLOR_RGB2BGRA),
}
"""The bytes to a pixel, and the conversion to BGRA. wlroots offers just the format of its graphics driver."""
HOOK_WORDS = 6
CURSOR = struct.Struct("=I4xii")  # its id, which is 0 if it has no place, and x and y


class Chunk(Structure):
    _fields_ = (("offset", c_uint32), ("size", c_uint32), ("stride", c_int), ("flags", c_int))


class Data(Structure):
    _fields_ = (
        ("type", c_uint32), ("flags", c_uint32), ("fd", c_int64), ("mapoffset", c_uint32),
        ("maxsize", c_uint32), ("data", c_void_p), ("chunk", POINTER(Chunk)),
    )  # fmt: skip


class Meta(Structure):
    _fields_ = (("type", c_uint32), ("size", c_uint32), ("data", c_void_p))


class Buffer(Structure):
    _fields_ = (
        ("n_metas", c_uint32),
        ("n_datas", c_uint32),
        ("metas", POINTER(Meta)),
        ("datas", POINTER(Data)),
    )


StateChanged = CFUNCTYPE(None, c_void_p, c_int, c_int, c_char_p)
ParamChanged = CFUNCTYPE(None, c_void_p, c_uint32, POINTER(c_uint32))
Process = CFUNCTYPE(None, c_void_p)


class Events(Structure):
    _fields_ = (
        ("version", c_uint32), ("destroy", c_void_p), ("state_changed", StateChanged),
        ("control_info", c_void_p), ("io_changed", c_void_p), ("param_changed", ParamChanged),
        ("add_buffer", c_void_p), ("remove_buffer", c_void_p), ("process", Process), ("drained", c_void_p),
    )  # fmt: skip


def _succeeded(result: Any, function: Any, _: Any) -> Any:
    if result is None or result < 0:
        raise NoDisplay(f"PipeWire does not answer ({function.__name__} failed). Log in again.")
    return result


CALLS = {
    "pw_init": Call([c_void_p, c_void_p], None),
    "pw_thread_loop_new": Call([c_char_p, c_void_p], c_void_p, _succeeded),
    "pw_thread_loop_get_loop": Call([c_void_p], c_void_p),
    "pw_thread_loop_start": Call([c_void_p], c_int, _succeeded),
    "pw_thread_loop_stop": Call([c_void_p], None),
    "pw_thread_loop_destroy": Call([c_void_p], None),
    "pw_context_new": Call([c_void_p, c_void_p, c_size_t], c_void_p, _succeeded),
    "pw_context_connect_fd": Call([c_void_p, c_int, c_void_p, c_size_t], c_void_p, _succeeded),
    "pw_context_destroy": Call([c_void_p], None),
    "pw_properties_new_string": Call([c_char_p], c_void_p, _succeeded),
    "pw_stream_new": Call([c_void_p, c_char_p, c_void_p], c_void_p, _succeeded),
    "pw_stream_add_listener": Call([c_void_p, c_void_p, POINTER(Events), c_void_p], None),
    "pw_stream_connect": Call([c_void_p, c_int, c_uint32, c_int, c_void_p, c_uint32], c_int, _succeeded),
    "pw_stream_update_params": Call([c_void_p, c_void_p, c_uint32], c_int),
    "pw_stream_dequeue_buffer": Call([c_void_p], POINTER(POINTER(Buffer))),  # the first field of a pw_buffer
    "pw_stream_queue_buffer": Call([c_void_p, c_void_p], c_int),
}


class Stream:
    """A thread of PipeWire's keeps its attributes up to date, and notifies `news` each time."""

    def __init__(self, remote: int, node: int, on_cursor: Callable[[], None]) -> None:
        """Takes over the descriptor `remote`. `on_cursor` is called whenever `cursor` has changed."""
        try:
            pw = self._pw = Library(ctypes.CDLL("libpipewire-0.3.so.0"), CALLS)
        except OSError as error:
            raise NoDisplay(f"PipeWire's library does not load ({error}). Install pipewire.") from error
        self.news = threading.Condition()
        self.frame: Picture | None = None
        """The latest picture, in blue, green, red and a fourth byte. It is replaced, never changed."""
        self.painted_at = time.perf_counter()
        self.cursor: Point = (0, 0)
        """The last place of the pointer, in the picture's pixels."""
        self.shows_cursor = False
        """Whether the latest news had the pointer on this monitor."""
        self.ended = False
        self._on_cursor, self._size, self._format = on_cursor, (0, 0), BGRX
        # PipeWire holds on to these two.
        self._hook = (c_void_p * HOOK_WORDS)()
        self._events = Events(
            state_changed=StateChanged(self._state_changed),
            param_changed=ParamChanged(self._param_changed),
            process=Process(self._process),
        )
        pw.pw_init(None, None)
        self._loop = pw.pw_thread_loop_new(b"screen", None)
        self._context = pw.pw_context_new(pw.pw_thread_loop_get_loop(self._loop), None, 0)
        core = pw.pw_context_connect_fd(self._context, remote, None, 0)
        role = pw.pw_properties_new_string(b"media.type=Video media.category=Capture media.role=Screen")
        self._stream = pw.pw_stream_new(core, b"minesweeper-bot", role)
        pw.pw_stream_add_listener(self._stream, self._hook, self._events, None)
        wanted = {MEDIA_TYPE: _id(VIDEO), MEDIA_SUBTYPE: _id(RAW), VIDEO_FORMAT: _one_of(*FORMATS)}
        formats = _parameter(OBJECT_FORMAT, PARAM_ENUM_FORMAT, wanted)
        flags = AUTOCONNECT | MAP_BUFFERS | DONT_RECONNECT
        pw.pw_stream_connect(self._stream, DIRECTION_INPUT, node, flags, formats, 1)
        pw.pw_thread_loop_start(self._loop)

    def close(self) -> None:
        self._pw.pw_thread_loop_stop(self._loop)
        self._pw.pw_context_destroy(self._context)  # This ends the connection and the stream too.
        self._pw.pw_thread_loop_destroy(self._loop)
        self.ended = True

    def _state_changed(self, _: int, old: int, new: int, error: bytes | None) -> None:
        with self.news:
            self.ended |= new <= STATE_UNCONNECTED
            self.news.notify_all()

    def _param_changed(self, _: int, kind: int, pod: Any) -> None:
        if kind == PARAM_FORMAT and pod:
            agreed = ctypes.string_at(pod, 8 + pod[0])
            self._size = struct.unpack_from("=II", _value(agreed, VIDEO_SIZE))
            (self._format,) = struct.unpack_from("=I", _value(agreed, VIDEO_FORMAT))
            cursor = _parameter(OBJECT_META, PARAM_META, {META_TYPE: _id(META_CURSOR)})
            self._pw.pw_stream_update_params(self._stream, cursor, 1)

    def _process(self, _: int) -> None:
        while held := self._pw.pw_stream_dequeue_buffer(self._stream):
            buffer = held[0][0]
            self._take_picture(buffer.datas[0])
            for meta in buffer.metas[: buffer.n_metas]:
                if meta.type == META_CURSOR:
                    known, x, y = CURSOR.unpack(ctypes.string_at(meta.data, CURSOR.size))
                    if known and (x, y) != self.cursor:
                        self.cursor = x, y
                        self._on_cursor()
                    self.shows_cursor = bool(known)
            self._pw.pw_stream_queue_buffer(self._stream, held)
        with self.news:
            self.news.notify_all()

    def _take_picture(self, data: Data) -> None:
        """A buffer that only moves the pointer is empty, or is marked as corrupted."""
        chunk, (width, height) = data.chunk[0], self._size
        if data.data and chunk.size and not chunk.flags & CHUNK_CORRUPTED:
            memory = (ctypes.c_uint8 * data.maxsize).from_address(data.data)
            depth, conversion = FORMATS[self._format]
            shown = np.ndarray(
                (height, width, depth), np.uint8, memory, chunk.offset, (chunk.stride, depth, 1)
            )
            self.frame = shown.copy() if conversion is None else np.asarray(cv2.cvtColor(shown, conversion))
            self.painted_at = time.perf_counter()


# Parameters travel as "pods": a size, a type and a body, padded to 8 bytes. The body of an object is its
# kind, its purpose and its properties, each a key, flags and a pod.


def _pod(kind: int, body: bytes) -> bytes:
    return struct.pack("=II", len(body), kind) + body + bytes(-len(body) % 8)


def _id(value: int) -> bytes:
    return _pod(TYPE_ID, struct.pack("=I", value))


def _one_of(*ids: int) -> bytes:
    """The first is preferred."""
    return _pod(TYPE_CHOICE, struct.pack(f"={5 + len(ids)}I", CHOICE_ENUM, 0, 4, TYPE_ID, ids[0], *ids))


def _parameter(kind: int, purpose: int, properties: dict[int, bytes]) -> Any:
    """An array that holds one object."""
    body = b"".join(struct.pack("=II", key, 0) + value for key, value in properties.items())
    return (c_char_p * 1)(_pod(TYPE_OBJECT, struct.pack("=II", kind, purpose) + body))


def _value(agreed: bytes, wanted: int) -> bytes:
    """A format's bytes from the value of one property on. A value may still be wrapped in a choice of one."""
    at = 16
    while at < len(agreed):
        key, _, size, kind = struct.unpack_from("=4I", agreed, at)
        if key == wanted:
            return agreed[at + (32 if kind == TYPE_CHOICE else 16) :]
        at += 16 + size + -size % 8
    return bytes(8)
