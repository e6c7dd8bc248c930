"""From the bytes of a file to its text: the one way in for theories, networks and tables."""

from __future__ import annotations

import gzip
import io
import os
import re
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast

from pdr_lp.errors import GuessedEncoding, InputError, LimitExceeded, warn

MAX_CHARACTERS = 128_000_000
_BLOCK = 1 << 16
# These show in the bytes themselves: by a byte-order mark, or by sequences that no other text has by chance.
_EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_WINDOWS = (*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))), "gb18030", "big5")
_CANDIDATES = (*_EVIDENT, "utf-16-le", "utf-16-be", *_WINDOWS)
_USUAL = "cp1252"  # wins a tie
_GAP = re.compile(rb"""[\s,;'"()]+""")
_ADVICE = "name its encoding with --encoding (encoding= in Python), or save it as UTF-8"


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The whole text of a file of at most MAX_CHARACTERS. See `open_text`."""
    with open_text(path, MAX_CHARACTERS, encoding) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise _too_large(os.fspath(path), MAX_CHARACTERS)
    return text


@contextmanager
def open_text(path: str | os.PathLike[str], limit: int | None = None, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a file in bounded memory, with "\\n" for every kind of line end.

    A file that is not UTF-8 and has no byte-order mark is read in `encoding`, or else by a guess, with the warning
    GuessedEncoding. It is gzipped if its name ends in `.gz`. A file that cannot be read raises InputError, also where
    that shows only part of the way through. One with far more than `limit` characters raises LimitExceeded without
    being read to its end.
    """
    name = os.fspath(path)
    try:
        with ExitStack() as stack:
            data = _opened(name, stack, limit)
            encoding = _encoding(name, data, limit, encoding and checked_encoding(encoding))
            data.seek(0)
            try:
                yield stack.enter_context(io.TextIOWrapper(data, encoding))
            except UnicodeDecodeError as error:
                cause = f"the file is not {encoding} throughout: it has the byte 0x{error.object[error.start]:02X}"
                line = _line_at(data, data.tell() - len(error.object) + error.start)
                raise InputError(cause, name, line, hint=_ADVICE) from None
            except UnicodeError as error:
                raise InputError(f"the file is not {encoding}: {error}", name, hint=_ADVICE) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the file is not a whole gzip file: {error}", name) from None


def checked_encoding(encoding: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), encoding).encoding
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{encoding!r} is no encoding", hint="give a name such as cp1250 or shift_jis") from None


def was_guessed(file: TextIO, encoding: str | None) -> bool:
    """Whether `open_text`, when given `encoding`, read `file` by a guess."""
    return not encoding and file.encoding not in _EVIDENT


def show_guesses(show: Callable[[str], None]) -> None:
    """For a process whose user is no Python programmer: `show` gets the text of each GuessedEncoding from now on."""
    show_others = warnings.showwarning

    def show_warning(message: Warning | str, *details: Any, **options: Any) -> None:
        if isinstance(message, GuessedEncoding):
            show(str(message))
        else:
            show_others(message, *details, **options)

    warnings.showwarning = show_warning
    warnings.simplefilter("always", GuessedEncoding)


def is_gzipped(name: str) -> bool:
    return name.lower().endswith(".gz")


def _opened(name: str, stack: ExitStack, limit: int | None) -> IO[bytes]:
    try:
        data: IO[bytes] = stack.enter_context(Path(name).open("rb"))  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read the file: {(error.strerror or str(error)).lower()}", name) from None
    except ValueError:
        raise InputError(f"{name!r} is not a file name") from None
    if not data.seekable():
        # A pipe can be read only once, and the encoding must be known before the text is.
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copy.writelines(_blocks(name, data, limit))
        copy.seek(0)
        data = copy
    if is_gzipped(name):
        data = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=data, mode="rb")))
    return data


def _blocks(name: str, data: IO[bytes], limit: int | None) -> Iterator[bytes]:
    size = 0
    while block := data.read(_BLOCK):
        size += len(block)
        if limit is not None and size > 4 * limit:  # no character takes more than four bytes
            raise _too_large(name, limit)
        yield block


def _encoding(name: str, data: IO[bytes], limit: int | None, named: str | None) -> str:
    # Plain ASCII says nothing about the encoding, and most files are nothing else and need not pay for the import.
    sample = next((block for block in _blocks(name, data, limit) if not block.isascii() or b"\0" in block), None)
    if sample is None:
        return "utf-8"
    import chardet

    start = data.tell() - len(sample)
    sample += data.read(_BLOCK)
    # chardet goes by a language's letter pairs, so English keywords and headers would outvote the words that matter.
    words = sample if b"\0" in sample else b" ".join(word for word in _GAP.split(sample) if not word.isascii())
    guesses = chardet.detect_all(words, ignore_threshold=True, include_encodings=_CANDIDATES, compat_names=False)
    found = max(guesses, key=lambda guess: (guess["confidence"], guess["encoding"] == _USUAL))["encoding"]
    if found in _EVIDENT:
        return found
    if named:
        return named
    if found is None:
        hint = "save it as plain text, or a spreadsheet as CSV; a gzipped file's name ends in .gz"
        raise InputError("this is not a text file", name, hint=hint)
    sound = sample.decode(errors="replace").partition("\ufffd")[0].partition("\0")[0]
    _report_guess(name, _line_at(data, start + len(sound.encode())), found)
    return found


def _report_guess(name: str, line: int, encoding: str) -> None:
    cause = f"this line is not UTF-8, so the file is read as {encoding}, which is a guess"
    try:
        warn(GuessedEncoding(f"{name}:{line}: {cause}; if it is wrong, {_ADVICE}"))
    except GuessedEncoding:  # the program has made warnings errors, and only our own errors come back through Prolog
        raise InputError(cause, name, line, hint=_ADVICE) from None


def _line_at(data: IO[bytes], offset: int) -> int:
    data.seek(0)
    return 1 + sum(data.read(min(_BLOCK, offset - start)).count(b"\n") for start in range(0, offset, _BLOCK))


def _too_large(name: str, limit: int) -> LimitExceeded:
    return LimitExceeded(f"the file has more than {limit:,} characters", name)
