"""The text of a file that a user saved, and edits that keep its other bytes."""

import codecs
import re
import unicodedata
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.errors import LeadtechError

MB = 1024 * 1024
DOCUMENT_LIMIT = 2 * MB

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
WINDOWS_LETTERS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
"""For `str.translate`: the Windows-1252 letter of each byte that `surrogateescape` kept."""
NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
"""One word of a name in any case: `parseHTTPBody` has `parse`, `HTTP` and `Body`."""

HTML_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)")
"""One that is never closed runs to the end of the text."""

SAVED_LINE = re.compile(r"[^\r\n]*(?:\r\0?\n|\r|\n)|[^\r\n]+")
"""One line of a saved file, with its own line end."""
# UTF-8's accents, Cyrillic, punctuation, emoji, Asian words and byte order mark. No Windows-1252 word has these bytes.
_UTF8_LETTER = rb"[\xc2\xc3\xd0\xd1][\x80-\xbf]|\xe2[\x80-\x9f]|\xf0\x9f|(?:[\xe3-\xed][\x80-\xbf]{2}){2}|\xef\xbb\xbf"
_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class SavedText(Struct, frozen=True):
    raw: str
    """The text with its own line ends, without the byte order mark."""
    encoding: str = "utf_8"
    bom: bytes = b""
    escaped: str | None = None
    """For UTF-8 with a few bytes of Windows-1252: `raw` with those bytes as surrogates, so that an edit keeps them."""

    @property
    def text(self) -> str:
        # PowerShell's `>>` appends UTF-16 to a UTF-8 file: a NUL follows each letter, and a mark may come first.
        text = unix_lines(self.raw.replace("\r\0\n", "\n")).replace("\0", "")
        return text.replace("\nÿþ", "\n").replace("\n\ufeff", "\n")

    def encode(self, text: str) -> bytes:
        """New text in this file's encoding and line ends."""
        first_end = re.search(r"\r\n|\r|\n", self.raw)
        text = text.replace("\n", first_end[0] if first_end else "\n")
        return text.encode(self.encoding, "xmlcharrefreplace")

    def replace_lines(self, start: int, end: int, text: str) -> bytes:
        """The file with lines `start:end` (from 0) replaced by `text`. Equal bounds insert."""
        lines = SAVED_LINE.findall(self.escaped or self.raw)
        head, tail = "".join(lines[:start]), "".join(lines[end:])
        if text and head and not head.endswith(("\n", "\r")):
            text = "\n" + text
        kept_head = head.encode(self.encoding, "surrogateescape")
        kept_tail = tail.encode(self.encoding, "surrogateescape")
        return self.bom + kept_head + self.encode(text) + kept_tail


def decode(data: bytes, name: object, encodings: list[str] = ENCODINGS) -> SavedText:
    """Read bytes as UTF-8, UTF-16, Windows-1252, or UTF-8 with some Windows-1252. `name` is for the error message."""
    import charset_normalizer

    readings = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=100.0)
    # The library's own ranking takes UTF-8 with arrows and box drawing for Windows-1252.
    best = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    is_unicode = best is not None and best.encoding.startswith("utf")
    if not is_unicode and b"\0" not in data[:32] and re.search(_UTF8_LETTER, data):
        return _mixed_text(data)
    if best is None or "\0" in str(best)[:32]:
        raise LeadtechError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    if data.startswith(codecs.BOM_UTF16_LE) and data.endswith(b"\n"):
        raise LeadtechError(f"{name} is UTF-16, but its last line is in another encoding. Save it as UTF-8.")
    marks = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
    bom = next((mark for mark in marks if data.startswith(mark)), b"")
    return SavedText(str(best), marks.get(bom, best.encoding), bom)


def _mixed_text(data: bytes) -> SavedText:
    """Read UTF-8 to which another program added Windows-1252. Read as either alone, its headings would be garbled."""
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    escaped = data.decode("utf_8_sig", "surrogateescape")
    return SavedText(escaped.translate(WINDOWS_LETTERS), "utf_8", bom, escaped)


def refuse_over(size: int, limit: int, name: object) -> None:
    if size > limit:
        raise LeadtechError(f"{name} is over the limit of {limit // MB} MB. Split it into smaller parts.")


def read_bytes(path: Path, limit: int = DOCUMENT_LIMIT) -> bytes:
    try:
        refuse_over(path.stat().st_size, limit, path)
        with path.open("rb") as file:
            # A pipe has no size, so the read itself is bounded too.
            data = file.read() if path.is_file() else file.read(limit + 1)
    except OSError as error:
        raise LeadtechError(f"Cannot read {path}: {error.strerror}.") from error
    refuse_over(len(data), limit, path)
    return data


def read_text(path: Path, limit: int = DOCUMENT_LIMIT) -> str:
    """A saved file as text with `\\n` line ends."""
    return decode(read_bytes(path, limit), path).text


def line_number(text: str, position: int) -> int:
    """Return the number, counted from 1, of the line that holds a position."""
    return text.count("\n", 0, position) + 1


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def fold(text: str) -> str:
    """Return the text in lower case, without accents and with plain apostrophes, so that words can be compared."""
    if text.isascii():
        return text.lower()
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).lower().replace("\u2019", "'")


def printable(text: str) -> str:
    """Return the text as one line on which no control character can act, wherever it is shown."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))


def shorten(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def words_of(code: str) -> list[str]:
    """Return the words that the names in some code are made of, in lower case."""
    return [word.lower() for word in NAME_PART.findall(code)]


def word_set(text: str) -> frozenset[str]:
    """Return the words of a text, which is the short way to write a long table of names."""
    return frozenset(text.split())
