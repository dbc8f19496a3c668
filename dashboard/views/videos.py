"""Adding a video, and asking about it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from audit.accounts.callers import Caller
from audit.runs import custody
from audit.runs.asking import Terms, ask
from audit.runs.library import videos_of
from audit.runs.listing import RunFilter, runs_of
from audit.runs.lookup import find_video
from audit.runs.models import Video
from audit.runs.offers import modes_for, profiles_for
from audit.runs.paging import page_of
from audit.runs.quotes import quote
from audit.runs.videos import add_uploaded_subtitles, add_uploaded_video
from dashboard.access import MemberRequest, action, page
from dashboard.fields import Form, Text, Timecode, check_year
from videoseek.errors import BadInputError
from videoseek.models.casting import ModelChoice
from videoseek.modes import DEFAULT_MODE

_VIDEOS_ON_A_PAGE = 50
_RUNS_SHOWN = 10


class UploadForm(Form):
    file = forms.FileField(label="Video file")
    subtitles = forms.FileField(label="Subtitles (optional)", required=False)
    recorded_at = forms.DateTimeField(
        label="Recording began (optional)",
        required=False,
        validators=[check_year],
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}),
    )


class SubtitlesForm(Form):
    subtitles = forms.FileField(label="SRT, WebVTT, ASS or TTML file")


class TermsForm(Form):
    model = forms.ChoiceField(required=False)
    start = Timecode(label="From (optional)")
    end = Timecode(label="To (optional)")
    mode = forms.CharField(required=False, max_length=100)

    def __init__(self, caller: Caller, data: Any = None) -> None:
        super().__init__(data)
        self.models = [profile.name for profile in profiles_for(caller) if profile.vision]
        # Footage leaves the machine only by someone's choice, so no hosted model is preselected.
        self.offer("model", self.models, blank=None if "local" in self.models else "Choose…")
        self.initial["model"] = "local"


class QuestionForm(TermsForm):
    question = Text(rows=2)


@page()
def library(request: MemberRequest) -> HttpResponse:
    rows, cursor = page_of(videos_of(request.caller), request.GET.get("cursor"), _VIDEOS_ON_A_PAGE)
    context = {"videos": rows, "cursor": cursor, "form": UploadForm()}
    return render(request, "dashboard/videos.html", context)


@action()
def upload(request: MemberRequest) -> HttpResponse:
    given = UploadForm(request.POST, files=request.FILES).checked()
    video = add_uploaded_video(request.caller, given["file"], recorded_at=given["recorded_at"])
    if given["recorded_at"] and video.recorded_at != given["recorded_at"]:
        messages.warning(request, "This video was here already, and keeps the details it had.")
    if given["subtitles"]:
        try:
            add_uploaded_subtitles(request.caller, video, given["subtitles"])
        except BadInputError as error:
            messages.warning(request, f"The video was added without the subtitles: {error}")
    return redirect("video", video.id)


@page()
def show(request: MemberRequest, video_id: str) -> HttpResponse:
    caller = request.caller
    video = find_video(caller, video_id)
    if video.erased:
        erased = {"kind": "video", "subject": video, "erasure": custody.erasure_of(caller, video)}
        return render(request, "dashboard/erased.html", erased)
    context = {
        "video": video,
        "runs": runs_of(caller, RunFilter(video=video.id))[:_RUNS_SHOWN],
        "form": QuestionForm(caller),
        "subtitles_form": SubtitlesForm(),
    }
    return render(request, "dashboard/video.html", context | _quotes(caller, video, {}))


@page()
def quotes(request: MemberRequest, video_id: str) -> HttpResponse:
    video = find_video(request.caller, video_id)
    given = TermsForm(request.caller, request.GET).checked()
    return render(request, "dashboard/parts/quotes.html", _quotes(request.caller, video, given))


@action()
def ask_question(request: MemberRequest, video_id: str) -> HttpResponse:
    video = find_video(request.caller, video_id)
    given = QuestionForm(request.caller, request.POST).checked()
    if not given["mode"]:
        raise BadInputError("No mode is chosen; choose one of those quoted.")
    terms = Terms.of(given["mode"], ModelChoice(model=given["model"] or None))
    question = given["question"].replace("\r\n", "\n")
    run = ask(request.caller, video, question, terms=terms, start=given["start"], end=given["end"])
    return redirect("run", run.id)


@action()
def add_subtitles(request: MemberRequest, video_id: str) -> HttpResponse:
    video = find_video(request.caller, video_id)
    given = SubtitlesForm(request.POST, files=request.FILES).checked()
    add_uploaded_subtitles(request.caller, video, given["subtitles"])
    messages.success(request, "New runs on this video will use these subtitles.")
    return redirect("video", video.id)


def _quotes(caller: Caller, video: Video, given: dict[str, Any]) -> dict[str, Any]:
    models = ModelChoice(model=given.get("model") or None)
    span = {"start": given.get("start"), "end": given.get("end")}
    try:
        terms = [Terms.of(mode.name, models) for mode in modes_for(caller)]
        offers = [(each.mode, quote(caller, video, each, **span)) for each in terms]
    except BadInputError as error:
        return {"objection": str(error)}
    hosted = [name for name, profile in terms[0].cast.profiles.items() if profile.is_hosted]
    return {"offers": offers, "chosen": given.get("mode") or DEFAULT_MODE, "hosted": hosted}
