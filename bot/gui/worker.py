"""The process that plays, coaches and grades for the window.

Compiling the solver and reading words would freeze a window for seconds, and an overlay needs a main
thread of its own. Stop reaches the worker as Ctrl+C does, and ends it; the window starts another.
"""

from __future__ import annotations

import _thread
import contextlib
import multiprocessing
import os
import queue
import signal
import sys
import threading
from multiprocessing.connection import Connection

from bot.desktop.current import open_tk
from bot.desktop.own import OWN_WINDOW
from bot.errors import load_failure
from bot.gui.messages import Answer, Done, Halt, Job, Options, WindowAt

GRACE = 2.0
"""Seconds in which a worker must end, after which it is killed."""


class Worker:
    """The window's end. `inbox` gets each message of the worker, and None once it has gone."""

    def __init__(self, lists_games: bool = True) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, lists_games), daemon=True)
        self._process.start()
        theirs.close()
        self.inbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        for loop in (self._receive, self._send):
            threading.Thread(target=loop, daemon=True).start()

    def send(self, message: Job | Options | Answer | WindowAt | Halt) -> None:
        self._outbox.put(message)

    def halt(self) -> None:
        self.send(Halt())
        timer = threading.Timer(GRACE, self._process.kill)
        timer.daemon = True
        timer.start()

    def close(self) -> None:
        self.halt()
        self._process.join(2 * GRACE)

    def _send(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self._pipe.send(self._outbox.get())

    def _receive(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                self.inbox.put(self._pipe.recv())
        self.inbox.put(None)


def _serve(pipe: Connection, lists_games: bool) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a launcher may have had it ignored
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
    halted = threading.Event()

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError):  # the window has gone, so play must stop
            while not isinstance(message := pipe.recv(), Halt):
                if isinstance(message, WindowAt):
                    OWN_WINDOW.box = message.box
                elif isinstance(message, Answer):
                    answers.put(message.yes)
                elif isinstance(message, Options):
                    work.change(message)
                else:
                    jobs.put(message)
        halted.set()
        _thread.interrupt_main()
        threading.Timer(GRACE, os._exit, [1]).start()

    try:
        from bot.gui.jobs import Jobs  # on Windows, a DLL that loads while a thread reads a pipe can hang

        if sys.platform == "darwin":
            open_tk()  # Tk crashes if AppKit has made the application before it.
        work = Jobs(pipe.send, answers)
        threading.Thread(target=listen, daemon=True).start()
        if lists_games:
            work.list_games()
        while not halted.is_set():
            with contextlib.suppress(queue.Empty):  # a wait without a limit would not hear the interrupt
                pipe.send(Done(work.run(jobs.get(timeout=0.2))))
    except (KeyboardInterrupt, ConnectionError):
        pass
    except ImportError as error:
        pipe.send(Done(load_failure(error)))
    os._exit(0)
