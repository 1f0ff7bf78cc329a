"""One call of the library. It runs on a thread of its own, so that Ctrl-C reaches the caller."""

import contextlib
import ctypes
import json
import logging
import numbers
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ._library import EVENT_END, EVENT_NOTE, EVENT_TEXT, Error, Listener, checked, lib
from .errors import BY_STATUS, CallError, PackError
from .options import StrPath
from .results import Record

Result = TypeVar("Result")

log = logging.getLogger("onnx_pack")

WRITE_VERBOSE = 4
SECONDS_TO_WIND_DOWN = 1.0
LISTS = {"prompt", "tokens", "select", "ignore", "target", "adapter"}
OWN_KEYWORDS = {"no_config", "timeout", "verbose"}


@dataclass
class Answer:
    status: int
    error: str
    data: Any
    report: str

    def failure(self, result: Record | None = None) -> PackError:
        error = BY_STATUS[self.status](self.error or self.report.rstrip())
        error.result = result
        return error


def encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise CallError(f"{text!r} holds a NUL")
    return encoded


def each_value(name: str, value: Any) -> Iterable[Any]:
    if name not in LISTS or isinstance(value, str | bytes | os.PathLike):
        return [value]
    items = list(value)
    if name != "tokens":
        return items
    rows = items if items and isinstance(items[0], Iterable) else [items]
    return [",".join(map(str, row)) for row in rows]


@contextlib.contextmanager
def opened(path: StrPath) -> Iterator[ctypes.c_void_p]:
    pack = ctypes.c_void_p()
    checked(lib.pack_handle_open, encode(path), pack)
    try:
        yield pack
    finally:
        lib.pack_handle_free(pack)


class Call:
    """`allowed` is the TypedDict of the keywords that the function takes; `more` are its own."""

    def __init__(self, allowed: Any, keywords: Mapping[str, Any], **more: object) -> None:
        for name in keywords.keys() - allowed.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        self.options = lib.pack_options_create()
        weakref.finalize(self, lib.pack_options_free, self.options).atexit = False
        self._keywords = keywords
        for name, value in {**more, **keywords}.items():
            if value is not None and name not in OWN_KEYWORDS:
                for item in each_value(name, value):
                    self._set(name, item)
        if "no_config" in allowed.__annotations__ and not keywords.get("no_config"):
            checked(lib.pack_options_load, self.options, b".pack.yaml")
        self._set("option_prefix", "--")  # from here on, answers read as the command's do

    def _set(self, name: str, value: object) -> None:
        if isinstance(value, Mapping):
            value = json.dumps(value).encode()
        elif name == "prompt" and isinstance(value, str):
            value = value.encode(errors="surrogatepass")
        elif name == "prompt" and not isinstance(value, bytes):
            raise TypeError(f"a prompt is text, not {type(value).__name__}")
        elif isinstance(value, numbers.Number):
            value = str(value).lower()
        if isinstance(value, bytes):
            checked(lib.pack_options_set_bytes, self.options, name.encode(), value, len(value))
        elif isinstance(value, str | os.PathLike):
            checked(lib.pack_options_set, self.options, name.encode(), encode(value))
        else:
            raise TypeError(f"{name} cannot be a {type(value).__name__}")

    def _render(self, answer: ctypes.c_void_p, form: bytes) -> str:
        text, length = ctypes.c_void_p(), ctypes.c_size_t()
        flags = WRITE_VERBOSE if self._keywords.get("verbose") else 0
        checked(lib.pack_answer_render, answer, form, flags, text, length)
        return ctypes.string_at(text, length.value).decode(errors="surrogateescape")

    def ask(self, function: Callable[..., int], *subjects: object) -> Answer:
        """Raises unless the function leaves an answer."""
        answer, error = ctypes.c_void_p(), Error()
        status = function(*subjects, self.options, answer, error)
        if not answer:
            raise BY_STATUS[status](str(error))
        try:
            if remarks := self._render(answer, b"remarks"):
                log.info("%s", remarks.rstrip())
            data = json.loads(self._render(answer, b"json"))
            return Answer(status, str(error), data, self._render(answer, b"text"))
        finally:
            lib.pack_answer_free(answer)

    def ask_pack(self, function: Callable[..., int], *paths: StrPath) -> Answer:
        with contextlib.ExitStack() as stack:
            return self.ask(function, *(stack.enter_context(opened(path)) for path in paths))

    def _serve(self, work: Callable[[], Result], out: "queue.SimpleQueue[Any]") -> None:
        """Queues pieces of text, and last a pair of the result and the exception."""
        ended = False

        def listen(pointer: Any, _payload: int) -> int:
            nonlocal ended
            event = pointer.contents
            text = ctypes.string_at(event.text, event.length).decode(errors="replace")
            if event.kind == EVENT_NOTE:
                log.warning("note: %s", text)
            elif event.kind in (EVENT_TEXT, EVENT_END):
                if text := ("\n" if ended else "") + text:
                    out.put(text)
                ended = event.kind == EVENT_END
            return 0

        listener = Listener(listen)
        lib.pack_options_listen(self.options, listener, None)
        try:
            out.put((work(), None))
        except BaseException as error:
            out.put((None, error))

    def stream(self, work: Callable[[], Result]) -> Generator[str, None, Result]:
        """Leaving early, for whatever reason, cancels the work."""
        timeout = self._keywords.get("timeout")
        deadline = None if timeout is None else time.monotonic() + timeout
        items: queue.SimpleQueue[Any] = queue.SimpleQueue()
        worker = threading.Thread(target=self._serve, args=(work, items), daemon=True)
        try:
            worker.start()
            while True:
                left = None if deadline is None else deadline - time.monotonic()
                if left is not None and left <= 0:
                    raise TimeoutError(f"timed out after {timeout:g} s")
                try:
                    item = items.get(timeout=left)
                except queue.Empty:
                    continue
                if not isinstance(item, str):
                    break
                yield item
        finally:
            lib.pack_options_cancel(self.options)
            if worker.is_alive():
                worker.join(SECONDS_TO_WIND_DOWN)
        result: Result
        result, error = item
        if error:
            raise error
        return result

    def wait(self, work: Callable[[], Result]) -> Result:
        with contextlib.closing(Stream(self.stream(work))) as pieces:
            for _ in pieces:
                pass
        return pieces.result

    def answer(self, function: Callable[..., int], *paths: StrPath) -> Answer:
        return self.wait(lambda: self.ask_pack(function, *paths))


class Stream(Generic[Result]):
    """Text as it is generated, with a line feed between requests. At its end, `result` is set."""

    result: Result

    def __init__(self, pieces: Generator[str, None, Result]) -> None:
        self._pieces = pieces

    def __iter__(self) -> "Stream[Result]":
        return self

    def __next__(self) -> str:
        try:
            return next(self._pieces)
        except StopIteration as end:
            self.__dict__.setdefault("result", end.value)
            raise

    def close(self) -> None:
        """Cancels the run, as dropping the stream does."""
        self._pieces.close()
