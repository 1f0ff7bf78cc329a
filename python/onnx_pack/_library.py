"""pack.h through ctypes, which releases the GIL for every call."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from .errors import BY_STATUS

EVENT_NOTE, EVENT_TEXT, EVENT_END = 1, 2, 3


class Error(ctypes.Structure):
    _fields_ = [("message", ctypes.c_char * 1024)]

    def __str__(self) -> str:
        return bytes(self.message).decode(errors="backslashreplace")


class Event(ctypes.Structure):
    _fields_ = [("kind", c_int), ("text", c_void_p), ("length", c_size_t)]


Listener = ctypes.CFUNCTYPE(c_int, POINTER(Event), c_void_p)

_OUT, _ERROR = POINTER(c_void_p), POINTER(Error)
_QUESTION = (c_int, c_void_p, c_void_p, _OUT, _ERROR)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "options_create": (c_void_p,),
    "options_free": (None, c_void_p),
    "options_name": (c_char_p, c_size_t),
    "options_set": (c_int, c_void_p, c_char_p, c_char_p, _ERROR),
    "options_set_bytes": (c_int, c_void_p, c_char_p, c_char_p, c_size_t, _ERROR),
    "options_load": (c_int, c_void_p, c_char_p, _ERROR),
    "options_listen": (None, c_void_p, Listener, c_void_p),
    "options_cancel": (None, c_void_p),
    "answer_free": (None, c_void_p),
    "answer_render": (c_int, c_void_p, c_char_p, c_uint, _OUT, POINTER(c_size_t), _ERROR),
    "handle_open": (c_int, c_char_p, _OUT, _ERROR),
    "handle_free": (None, c_void_p),
    "handle_components": _QUESTION,
    "handle_validate": _QUESTION,
    "handle_inspect": _QUESTION,
    "handle_tokenize": _QUESTION,
    "handle_diff": (c_int, c_void_p, c_void_p, c_void_p, _OUT, _ERROR),
    "handle_fix": _QUESTION,
    "handle_run": _QUESTION,
    "session_open": _QUESTION,
    "session_run": _QUESTION,
    "session_free": (None, c_void_p),
    "explain": (c_int, c_char_p, c_void_p, _OUT, _ERROR),
}


def _load() -> ctypes.CDLL:
    """The library lies under the installation's prefix, where the command finds what it needs."""
    for prefix in Path(__file__).absolute().parents:
        path = prefix / "libexec/onnx-pack/libpack.so"
        if path.exists():
            library = ctypes.CDLL(str(path))
            break
    else:
        raise ImportError("libpack.so is missing; install onnx-pack again")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"pack_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()


def checked(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last parameter is an error, and raises that."""
    error = Error()
    if status := function(*arguments, error):
        raise BY_STATUS[status](str(error))
