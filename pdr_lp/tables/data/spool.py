"""Things that grow with a table, kept in a temporary file without a name once they outgrow a few megabytes."""

from __future__ import annotations

import pickle
from tempfile import SpooledTemporaryFile
from typing import Any
from weakref import finalize

from pdr_lp.errors import PdrError

_IN_MEMORY = 1 << 22


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._end = 0
        finalize(self, self._file.close)

    def put(self, item: object) -> int:
        """Gives the ticket that `get` takes."""
        ticket, data = self._end, pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        try:
            self._file.seek(ticket)
            self._end += self._file.write(data)
            self._file.flush()
        except OSError as error:
            cause = f"cannot keep the rows in a temporary file: {(error.strerror or str(error)).lower()}"
            raise PdrError(cause, hint="set TMPDIR to a folder with room") from None
        return ticket

    def get(self, ticket: int) -> Any:
        self._file.seek(ticket)
        return pickle.load(self._file)
