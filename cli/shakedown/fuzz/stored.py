"""The JSON files of a fuzzing folder."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base.errors import BadUsage


def write(path: Path, version: int, fields: dict[str, Any]) -> None:
    """A kill leaves the whole file or none."""
    part = path.with_suffix(".part")
    part.write_text(json.dumps({"format_version": version, **fields}, indent=1) + "\n")
    part.replace(path)


@contextlib.contextmanager
def reading(path: Path, newest_version: int) -> Iterator[dict[str, Any]]:
    """Later versions only add keys, so the defaults of those stand in for them in older files."""
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("format_version")
        if version not in range(1, newest_version + 1):
            raise BadUsage(f"{path} has format version {version!r}, which this release can't read")
        yield fields
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise BadUsage(f"{path} is not as `shakedown fuzz` wrote it: {error}") from error
