"""An event's matches as files: one at a time, or all in one ZIP."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from controller.hall.floor import Floor
from controller.hall.results import as_csv
from controller.hall.store import HallMatch
from controller.record.export import render

CHUNK_BYTES = 1 << 16
LONGEST_STEM_BYTES = 200


def file_stem(kept: HallMatch) -> str:
    """Number, round and players, in letters that any file system takes."""
    named = f"{kept.result.round} {kept.result.light} {kept.result.dark}" if kept.result else ""
    stem = "-".join(re.findall(r"\w+", f"{kept.number} {named}"))
    return stem.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore")


def all_matches(floor: Floor) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file."""
    results = floor.matches
    yield "results.csv", as_csv(kept.result for kept in results if kept.result)
    for kept in results:
        yield f"{file_stem(kept)}.mat", render(".mat", floor.events(kept.number), kept.started).encode(errors="replace")


def download(content: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    return Response(content, media_type=media_type, headers=_attachment(name))


def zip_download(files: Iterable[tuple[str, bytes]], name: str) -> Response:
    """It is packed on the disk, since a large event's would not fit in a Pi's memory."""

    def chunks() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
                for inner, content in files:
                    packed.writestr(inner, content)
            file.seek(0)
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")

    return StreamingResponse(chunks(), media_type="application/zip", headers=_attachment(name))


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
