from datetime import datetime
from typing import Self, cast

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.http.response import HttpResponseBase
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from audit.api.access import ApiRequest, gives
from audit.api.schemas import Moment, Page
from audit.runs.library import videos_of
from audit.runs.lookup import check_not_erased, find_video
from audit.runs.models import Video
from audit.runs.paging import page_of
from audit.runs.videos import add_uploaded_subtitles, add_uploaded_video
from audit.web.files import video_response
from videoseek.spec import VideoFacts
from videoseek.speech import Speech

router = Router(tags=["videos"])


class VideoOut(VideoFacts):
    size: int
    subtitles: Speech | None
    created_at: datetime
    recorded_at: datetime | None
    held: bool
    retain_until: datetime | None

    @classmethod
    def of(cls, video: Video) -> Self:
        same = ("size", "created_at", "recorded_at", "held", "retain_until")
        columns = {name: getattr(video, name) for name in same}
        return cls.model_validate({**(video.facts or {}), **columns, "subtitles": video.speech})


class PageQuery(Schema):
    cursor: str | None = None
    limit: int = Field(50, ge=1, le=200)


@router.post("/videos", response={201: VideoOut})
def upload_video(
    request: ApiRequest, file: File[UploadedFile], recorded_at: Form[Moment | None] = None
) -> Status[VideoOut]:
    """Content that the project already has gives the video that it has."""
    upload = cast(TemporaryUploadedFile, file)
    return Status(
        201, VideoOut.of(add_uploaded_video(request.auth, upload, recorded_at=recorded_at))
    )


@router.get("/videos", response=Page[VideoOut])
def list_videos(request: ApiRequest, query: Query[PageQuery]) -> Page[VideoOut]:
    videos, cursor = page_of(videos_of(request.auth), query.cursor, query.limit)
    return Page[VideoOut](items=[VideoOut.of(video) for video in videos], next=cursor)


@router.get("/videos/{video_id}", response=VideoOut)
def get_video(request: ApiRequest, video_id: str) -> VideoOut:
    video = find_video(request.auth, video_id)
    check_not_erased(video)
    return VideoOut.of(video)


@router.post("/videos/{video_id}/subtitles", response=VideoOut)
def upload_subtitles(request: ApiRequest, video_id: str, file: File[UploadedFile]) -> VideoOut:
    """SRT, WebVTT, ASS or TTML. Later runs use them; earlier ones keep theirs."""
    video, upload = find_video(request.auth, video_id), cast(TemporaryUploadedFile, file)
    return VideoOut.of(add_uploaded_subtitles(request.auth, video, upload))


@router.get("/videos/{video_id}/file", openapi_extra=gives("*/*", "The video, or a Range of it"))
def download_video(request: ApiRequest, video_id: str) -> HttpResponseBase:
    return video_response(request, find_video(request.auth, video_id))
