from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from dashboard import entering
from dashboard.views import (
    custody,
    diagnosing,
    errors,
    failures,
    files,
    forking,
    keys,
    listing,
    measures,
    members,
    profiles,
    projects,
    replay,
    reviewing,
    run,
    videos,
)

_RUN = "runs/<slug:run_id>"
_VIDEO = "videos/<slug:video_id>"
_ALIKE = r"^failures/(?P<column>cause|error_code)/(?P<name>\w{1,40})"
_SUBJECT = r"^holds/(?P<kind>run|video)/(?P<subject_id>[0-9a-f]{16})"

handler404 = errors.not_found

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="queue")),
    path("sign-in", entering.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("set-up/<str:token>", entering.set_up),
    path("password/<int:user_id>/<str:token>", entering.choose_password),
    path("project", projects.switch, name="switch-project"),
    # Reviewing
    path("queue", reviewing.queue, name="queue"),
    path("videos", videos.library, name="videos"),
    path("videos/upload", videos.upload, name="upload"),
    path(_VIDEO, videos.show, name="video"),
    path(f"{_VIDEO}/quotes", videos.quotes, name="quotes"),
    path(f"{_VIDEO}/ask", videos.ask_question, name="ask"),
    path(f"{_VIDEO}/subtitles", videos.add_subtitles, name="add-subtitles"),
    path(f"{_VIDEO}/playback", files.playback, name="playback"),
    path(f"{_VIDEO}/file", files.footage, name="footage"),
    path(f"{_VIDEO}/clips/<int:number>", files.clip, name="clip"),
    path("runs", listing.runs, name="runs"),
    path("runs.csv", listing.spreadsheet, name="spreadsheet"),
    path("runs/compare", forking.side_by_side, name="compare"),
    path(_RUN, run.show, name="run"),
    path(f"{_RUN}/progress", run.progress, name="progress"),
    path(f"{_RUN}/stream/<int:after>", run.stream, name="stream"),
    path(f"{_RUN}/cancel", run.cancel_run, name="cancel"),
    path(f"{_RUN}/citations/<int:place>", run.cited_frames, name="cited-frames"),
    path(f"{_RUN}/content/<slug:sha256>", files.content, name="content"),
    path(f"{_RUN}/integrity", run.integrity, name="integrity"),
    path(f"{_RUN}/report", files.report, name="report"),
    path(f"{_RUN}/bundle", files.bundle, name="bundle"),
    path(f"{_RUN}/review", reviewing.give_verdict, name="review"),
    path("checklists/", include("dashboard.checklists.urls")),
    # Operating
    path(f"{_RUN}/turns", replay.turn, name="replay"),
    path(f"{_RUN}/turns/<int:number>", replay.turn, name="turn"),
    path(f"{_RUN}/calls/<str:call_id>", replay.sightings, name="sightings"),
    path(f"{_RUN}/requests/<int:sequence>", replay.exchange, name="exchange"),
    path(f"{_RUN}/check", replay.check, name="check-replay"),
    path(f"{_RUN}/fork", forking.fork_run, name="fork"),
    path(f"{_RUN}/rerun", forking.rerun_run, name="rerun"),
    path(f"{_RUN}/diagnosis", diagnosing.show, name="diagnosis"),
    path(f"{_RUN}/diagnosis/awaited", diagnosing.awaited, name="awaited"),
    path(f"{_RUN}/diagnose", diagnosing.read_record, name="diagnose"),
    path(f"{_RUN}/confirm", diagnosing.confirm, name="confirm"),
    path(f"{_RUN}/overrule", diagnosing.rule, name="overrule"),
    path("failures", failures.board, name="failures"),
    re_path(f"{_ALIKE}$", failures.alike, name="failures-alike"),
    re_path(f"{_ALIKE}/quote$", failures.quote, name="batch-quote"),
    re_path(f"{_ALIKE}/start$", failures.start, name="batch-start"),
    path("costs", measures.costs, name="costs"),
    path("evaluations", measures.evaluations, name="evaluations"),
    path("evaluations/<slug:evaluation_id>", measures.evaluation, name="evaluation"),
    path("profiles", profiles.show, name="profiles"),
    path("profiles/resume", profiles.resume, name="resume-profile"),
    # Administering
    path("profiles/policy", profiles.change_policy, name="change-policy"),
    path("members", members.show, name="members"),
    path("members/invite", members.invite, name="invite"),
    path("members/role", members.change_role, name="change-role"),
    path("keys", keys.show, name="keys"),
    path("keys/create", keys.create, name="create-key"),
    path("keys/<slug:key_id>/budget", keys.change_budget, name="change-budget"),
    path("keys/<slug:key_id>/revoke", keys.revoke, name="revoke-key"),
    path("holds", custody.holds, name="holds"),
    re_path(f"{_SUBJECT}$", custody.retention, name="retention"),
    re_path(f"{_SUBJECT}/retain$", custody.retain, name="retain"),
    re_path(f"{_SUBJECT}/erase$", custody.erase_subject, name="erase"),
    path("ledger", custody.ledger, name="ledger"),
    path("ledger/checkpoint", custody.checkpoint, name="checkpoint"),
    path("", include("audit.urls")),
]
