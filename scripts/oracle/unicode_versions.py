"""Prints lib/text/versions.def: where `tokenizers` departs from Unicode 14, found by asking it."""

import bisect
import sys
import unicodedata
from collections.abc import Iterator

from tokenizers import Regex, normalizers

CATEGORIES = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Cf"
CHARACTERS = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
LOWEST_MARK, HIGHEST_MARK = "\u0334", "\u0345"


def runs(codes: list[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for index, code in enumerate(codes):
        if index + 1 == len(codes) or codes[index + 1] != code + 1:
            yield codes[start], code
            start = index + 1


def recent_rows() -> Iterator[tuple[int, int, int]]:
    """Each run of newer characters, with an old one nearby of the same category and length."""
    everything = "".join(CHARACTERS)
    for category in CATEGORIES.split():
        kept = normalizers.Replace(Regex(rf"\P{{{category}}}+"), "").normalize_str(everything)
        old = [ord(each) for each in kept if unicodedata.category(each) == category]
        for first, last in runs(sorted({ord(each) for each in kept} - set(old))):
            at = bisect.bisect(old, first)
            length = len(chr(first).encode())
            near = [
                code for code in old[max(at - 1, 0) : at + 1] if len(chr(code).encode()) == length
            ]
            if near:
                yield first, last, near[0]


def unnormalized() -> list[int]:
    """The characters that its older normalization tables leave alone."""
    reference = normalizers.NFKD()
    codes = set()
    for character in CHARACTERS:
        if not unicodedata.combining(character) and not unicodedata.decomposition(character):
            continue
        probe = f"a{HIGHEST_MARK}{character}{LOWEST_MARK}"
        if reference.normalize_str(probe) != unicodedata.normalize("NFKD", probe):
            parts = unicodedata.normalize("NFD", character)
            codes |= {ord(character), ord(parts[-1])}
    return sorted(codes)


def main() -> None:
    if unicodedata.unidata_version != "14.0.0":
        sys.exit("this needs Python 3.11, whose tables are those of Unicode 14")
    print("/* Written by scripts/oracle/unicode_versions.py. */")
    for first, last, stand_in in sorted(recent_rows()):
        print(f"RECENT(0x{first:04X}, 0x{last:04X}, 0x{stand_in:04X})")
    for first, last in runs(unnormalized()):
        print(f"UNNORMALIZED(0x{first:04X}, 0x{last:04X})")


if __name__ == "__main__":
    main()
