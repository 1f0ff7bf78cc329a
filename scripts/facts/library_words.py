"""The words that an x86-64 library may compare its input with. They are only candidates to try."""

from __future__ import annotations

import re
from collections.abc import Iterator

WORD = re.compile(rb"[a-zA-Z][\w-]{1,47}(?=\0)")
ADDRESS_LOAD = re.compile(rb"[\x48\x4c]\x8d[\x05\x0d\x15\x1d\x25\x2d\x35\x3d](....)", re.DOTALL)
JUMP = re.compile(rb"(?:\x0f\x84|\xe9)(....)|[\x74\xeb](.)", re.DOTALL)

# A short text is compared in pieces of 8, 4, 2 and 1 bytes, each an instruction's constant.
PLACE = rb"(?:\x3c\x24|[\x38-\x3f]|\x7c\x24.|[\x78-\x7f].)"
PIECE = re.compile(
    rb"[\x48\x49][\xb8-\xbf]([\w-]{8})|\x66\x41?\x81%s([\w-]{2})|\x81%s([\w-]{4})|\x80%s([\w-])"
    % (PLACE, PLACE, PLACE),
    re.DOTALL,
)
REACH = 24  # bytes from one piece to the next, or to the jump that leads there
LONGEST = 32


def target(match: re.Match[bytes]) -> int:
    return match.end() + int.from_bytes(match[match.lastindex or 0], "little", signed=True)


def joins(before: bytes, text: bytes) -> set[bytes]:
    """A last piece may overlap the one before, and a pair of 8 bytes comes in either order."""
    overlaps = [size for size in range(len(text)) if before.endswith(text[:size])]
    is_pair = len(text) == 8 and len(before) % 16 == 8
    swapped = {before[:-8] + text + before[-8:]} if is_pair else set()
    return swapped | {before + text[size:] for size in overlaps}


def joined(code: bytes, word: bytes, last: re.Match[bytes]) -> Iterator[bytes]:
    """The word so far, and what the pieces that follow its last one make of it."""
    yield word
    size, end = len(last[last.lastindex or 0]), last.end()
    if len(word) > LONGEST or len(word) % size or size == 1:
        return
    jump = JUMP.search(code, end, end + REACH)
    following = PIECE.search(code, end, end + REACH)
    if jump and not (following and following.start() < jump.start()):
        following = PIECE.search(code, target(jump), target(jump) + REACH)
    if following and len(text := following[following.lastindex or 0]) <= size:
        for longer in joins(word, text):
            yield from joined(code, longer, following)


def used(code: bytes) -> Iterator[tuple[int, str]]:
    """Each word that an instruction holds or points to, with that instruction's place."""
    for load in ADDRESS_LOAD.finditer(code):
        if word := WORD.match(code, target(load)):
            yield load.start(), word[0].decode()
    for piece in PIECE.finditer(code):
        words = joined(code, piece[piece.lastindex or 0], piece)
        yield from ((piece.start(), word.decode()) for word in words)


def used_near(code: bytes, anchor: str, distance: int) -> set[str]:
    """Those of the source file that uses `anchor`, and of its neighbours."""
    uses = list(used(code))
    places = [place for place, word in uses if word == anchor]
    near = {word for at, word in uses if any(abs(at - place) < distance for place in places)}
    # Words in a table are named by no instruction, but tend to end like their fellows.
    endings = {word[-8:] for word in near}
    return near | {word for word in stored(code) if word[:8] in near or word[-8:] in endings}


def stored(code: bytes) -> set[str]:
    """The linker stores a text inside another that ends with it, so endings count too."""
    whole = {word.decode() for word in re.findall(rb"(?<=\0)" + WORD.pattern, code)}
    return whole | {word[cut.end() :] for word in whole for cut in re.finditer("[_-]", word)}
