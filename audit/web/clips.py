"""Playing a video that a browser cannot: clips, made on demand by the decoder process."""

import json
from collections.abc import Callable
from pathlib import Path

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from audit.errors import ConflictError, NotFoundError
from audit.runs import content
from audit.runs.lookup import check_not_erased
from audit.runs.models import Video
from audit.storage import write_whole
from audit.web.files import ranged_response
from videoseek import media
from videoseek.errors import RunError
from videoseek.spec import VideoFacts

SECONDS_BETWEEN_CLIPS = 15
# They overlap, so that a moment near the end of one still plays for a while without a break.
_CLIP_SECONDS = 20


def plays_as_it_is(video: Video) -> bool:
    def decide(opened: media.IsolatedVideo) -> bytes:
        from videoseek.media.clips import suits_browsers

        [suits] = opened.stream(suits_browsers, content.local_copy(video.id))
        return json.dumps(suits).encode()

    return bool(json.loads(_kept(video, "suits-browsers.json", decide).read_bytes()))


def clip_response(request: HttpRequest, video: Video, number: int) -> HttpResponseBase:
    """Clips begin at fixed times, so that their number is bounded and each is made once."""
    start = number * SECONDS_BETWEEN_CLIPS

    def encode(opened: media.IsolatedVideo) -> bytes:
        from videoseek.media.clips import clip

        [data] = opened.stream(clip, start, start + _CLIP_SECONDS)
        return data

    check_not_erased(video)
    if start >= VideoFacts.model_validate(video.facts).duration:
        raise NotFoundError("That clip would begin after the video's end; ask for an earlier one.")
    return ranged_response(request, _kept(video, f"{number}.mp4", encode), "video/mp4")


def _kept(video: Video, name: str, make: Callable[[media.IsolatedVideo], bytes]) -> Path:
    check_not_erased(video)
    cache = content.cache_folder(video.id)
    path = cache / "clips" / name
    if path.exists():
        return path
    try:
        with media.IsolatedVideo.open(content.local_copy(video.id), cache) as opened:
            write_whole(path, [make(opened)])
    except RunError as error:
        raise ConflictError(error.message) from None
    finally:
        # An erasure that came meanwhile could not delete what was not yet written.
        if Video.objects.filter(id=video.id, erased=True).exists():
            content.delete_video_files(video.id)
    check_not_erased(video)
    return path
