"""Frames, videos and bundles as responses."""

import mimetypes
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.text import slugify

from audit.accounts.callers import Caller
from audit.bundles.export import export
from audit.checklists.exporting import export_video, write_spreadsheet
from audit.checklists.grid import grid_of
from audit.checklists.models import Checklist
from audit.errors import NotFoundError
from audit.home import release_connection
from audit.runs.content import VideoContent, local_copy
from audit.runs.lookup import check_not_erased
from audit.runs.models import Run, Video

_SHA256 = re.compile("[0-9a-f]{64}")
_ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)
_CHUNK_BYTES = 256 << 10


def content_response(run: Run, sha256: str) -> HttpResponse:
    """A frame, or a message or subtitles as JSON."""
    check_not_erased(run)
    try:
        data = VideoContent(run.video_id).get(sha256) if _SHA256.fullmatch(sha256) else None
    except FileNotFoundError:
        data = None
    if data is None:
        raise NotFoundError("There is no such content; take its hash from the run's events.")
    is_json = data.startswith((b"{", b"["))
    return HttpResponse(data, content_type="application/json" if is_json else "image/jpeg")


def video_response(request: HttpRequest, video: Video) -> HttpResponseBase:
    check_not_erased(video)
    # The name is the uploader's, and must not make a browser treat the file as a page.
    guessed = mimetypes.guess_type(f"video{Path(video.name).suffix}")[0] or ""
    kind = guessed if guessed.startswith("video/") else "application/octet-stream"
    return ranged_response(request, local_copy(video.id), kind)


def ranged_response(request: HttpRequest, path: Path, content_type: str) -> HttpResponseBase:
    size = path.stat().st_size
    asked = _ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    first, last, status = 0, size - 1, 200
    if asked and asked[1]:
        first, last, status = int(asked[1]), min(int(asked[2] or last), last), 206
    elif asked and asked[2]:
        first, status = max(size - int(asked[2]), 0), 206
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(last - first + 1)}
    if status == 206:
        headers["Content-Range"] = f"bytes {first}-{last}/{size}"
    return StreamingHttpResponse(_chunks(path, first, last), content_type, status, headers=headers)


def bundle_response(caller: Caller, run: Run, reason: str = "") -> FileResponse:
    return _download(f"{run.id}.zip", lambda out: export(caller, run, out, reason=reason))


def video_bundle_response(caller: Caller, checklist: Checklist, video: Video) -> FileResponse:
    return _download(f"{video.id}.zip", partial(export_video, caller, checklist, video))


def spreadsheet_response(checklist: Checklist) -> FileResponse:
    name = f"{slugify(checklist.name)}-v{checklist.version}.xlsx"
    return _download(name, partial(write_spreadsheet, grid_of(checklist)))


def _download(name: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    file = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def _chunks(path: Path, first: int, last: int) -> Iterator[bytes]:
    release_connection()
    with path.open("rb") as file:
        file.seek(first)
        while chunk := file.read(min(_CHUNK_BYTES, last + 1 - file.tell())):
            yield chunk
