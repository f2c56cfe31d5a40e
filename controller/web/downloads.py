"""Files for a visitor to save: one at a time, or many in a ZIP."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

CHUNK_BYTES = 1 << 16
LONGEST_STEM_BYTES = 200


def file_stem(*parts: object) -> str:
    """A file's name made of the parts' words, in letters that any file system takes."""
    stem = "-".join(re.findall(r"\w+", " ".join(map(str, parts))))
    return stem.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore")


def download(content: str | bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Response(data, media_type=media_type, headers=_attachment(name))


def zip_download(files: Iterable[tuple[str, bytes]], name: str) -> Response:
    """Packs the named contents on the disk, since a large event's ZIP would not fit in a Pi's memory."""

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
