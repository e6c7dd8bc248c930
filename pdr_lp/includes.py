"""Which file an `include` names, and whether a theory may read it. `prolog/pdr/language/sources.pl` calls this."""

from __future__ import annotations

import os
from pathlib import Path

from pdr_lp.errors import InputError


def included(name: str, folder: str, root: str | None) -> list[str]:
    """The path of the file `name` in `folder`, and its real path, which lies below `root`.

    A path outside `root` is refused whether or not it exists, so that a theory learns nothing about what is there.
    """
    if root is None:
        raise InputError(
            "this theory was not read from a file, so it has no folder to include from",
            hint="name one with root= or --root",
        )
    base = os.path.join(folder, name)  # noqa: PTH118, as Path would drop a leading ./ from messages
    for path in (base, f"{base}.pl"):
        if not Path(real := real_path(path)).is_relative_to(real_path(root)):
            raise InputError(
                f"{path} lies outside {real_path(root)}, the folder that this theory may include from",
                hint="name a folder that holds both with --root, root= or root(Folder)",
            )
        if os.path.isfile(real):  # noqa: PTH113, as Path raises on odd names
            return [path, real]
    raise InputError(
        f"there is no file {base[:300]} to include", hint="the name is relative to the file that includes it"
    )


def real_path(path: str) -> str:
    try:
        return os.path.realpath(path)
    except ValueError:
        raise InputError(f"{path!r} is not a file name") from None
