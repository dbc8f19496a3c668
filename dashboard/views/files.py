"""Footage, frames and exports."""

from django.http import HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from audit.bundles.export import record_export
from audit.bundles.report import render_report
from audit.runs.lookup import find_run, find_video
from audit.web import clips
from audit.web.files import bundle_response, content_response, video_response
from dashboard.access import MemberRequest, action, page


@page()
def playback(request: MemberRequest, video_id: str) -> HttpResponse:
    plays = clips.plays_as_it_is(find_video(request.caller, video_id))
    return JsonResponse({"playsAsItIs": plays, "secondsBetweenClips": clips.SECONDS_BETWEEN_CLIPS})


@page()
def footage(request: MemberRequest, video_id: str) -> HttpResponseBase:
    return video_response(request, find_video(request.caller, video_id))


@page()
def clip(request: MemberRequest, video_id: str, number: int) -> HttpResponseBase:
    return clips.clip_response(request, find_video(request.caller, video_id), number)


@page()
def content(request: MemberRequest, run_id: str, sha256: str) -> HttpResponse:
    return content_response(find_run(request.caller, run_id), sha256)


@action()
def bundle(request: MemberRequest, run_id: str) -> HttpResponseBase:
    return bundle_response(request.caller, find_run(request.caller, run_id))


@action()
def report(request: MemberRequest, run_id: str) -> HttpResponse:
    run = find_run(request.caller, run_id)
    return download(render_report(*record_export(request.caller, run)), f"{run.id}.html", "html")


def download(text: str, name: str, subtype: str) -> HttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, f"text/{subtype}; charset=utf-8", headers=disposition)
