"""Running a pack, once or in a session."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._call import Answer, Call, Stream, opened
from ._library import checked, lib
from .errors import CallError
from .options import RequestOptions, RunOptions, SessionOptions, StrPath
from .results import Run

if TYPE_CHECKING:
    from typing import Unpack

Prompts = str | Sequence[str] | None


def _finish(answer: Answer) -> Run:
    result = Run(answer.data, answer.report)
    if answer.status:
        raise answer.failure(result)
    return result


def run(path: StrPath, prompt: Prompts = None, **options: Unpack[RunOptions]) -> Run:
    """Validates a pack and runs it. A refused or failed run raises."""
    call = Call(RunOptions, options, prompt=prompt)
    return _finish(call.answer(lib.pack_handle_run, path))


def stream(path: StrPath, prompt: Prompts = None, **options: Unpack[RunOptions]) -> Stream[Run]:
    """The same as an iterator over the text. The run starts with the first `next`."""
    call = Call(RunOptions, options, prompt=prompt)
    return Stream(call.stream(lambda: _finish(call.ask_pack(lib.pack_handle_run, path))))


def _free(session: ctypes.c_void_p, lock: threading.Lock) -> None:
    with lock:
        lib.pack_session_free(session)


class Session:
    """A pack whose graphs are loaded once. Requests from several threads take turns."""

    def __init__(self, path: StrPath, **options: Unpack[SessionOptions]) -> None:
        self._session = ctypes.c_void_p()
        self._lock = threading.Lock()
        self._free = weakref.finalize(self, _free, self._session, self._lock)
        call = Call(SessionOptions, options)
        call.wait(lambda: self._open(call, path))

    def _open(self, call: Call, path: StrPath) -> None:
        with opened(path) as pack:
            checked(lib.pack_session_open, pack, call.options, self._session)

    def _serve(self, call: Call) -> Run:
        with self._lock:
            if not self._free.alive:
                raise CallError("the session is closed")
            return _finish(call.ask(lib.pack_session_run, self._session))

    def run(self, prompt: Prompts = None, **options: Unpack[RequestOptions]) -> Run:
        call = Call(RequestOptions, options, prompt=prompt)
        return call.wait(lambda: self._serve(call))

    def stream(self, prompt: Prompts = None, **options: Unpack[RequestOptions]) -> Stream[Run]:
        call = Call(RequestOptions, options, prompt=prompt)
        return Stream(call.stream(lambda: self._serve(call)))

    def close(self) -> None:
        """Unloads the graphs, after any request that is being served."""
        self._free()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
