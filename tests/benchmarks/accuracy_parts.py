"""The measurements of `accuracy`. Each takes question files and yields figures."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from statistics import fmean
from typing import NamedTuple

from audit import home
from audit.accounts.callers import terminal_caller
from audit.diagnosis.diagnosing import diagnose, diagnosis_of
from audit.diagnosis.experiments import Allowance
from audit.evaluation.baseline import asking, uniform_look
from audit.evaluation.evaluating import evaluate, open_evaluation
from audit.evaluation.files.formats import read_questions
from audit.evaluation.files.library import Library
from audit.evaluation.report import Share, result_of
from audit.evaluation.scoring import score
from audit.evaluation.variants import Variant
from audit.runs import content
from audit.runs.asking import Terms, ask
from audit.runs.execution import execute
from audit.runs.models import Run
from audit.runs.record import Record
from audit.runs.videos import add_video_file, store_subtitles
from videoseek import media
from videoseek.evidence import Look, Span
from videoseek.index import VideoIndex
from videoseek.models.local.observer import LocalObserver
from videoseek.progress import silent
from videoseek.tools.action import LARGE

UNIFORM_FRAMES = 64
LATER_QUESTIONS = ("sign: what", "speech: what", "object: what", "object: when", "absent")


class Figure(NamedTuple):
    name: str
    measured: str
    target: str = ""
    is_met: bool = True


def standard(files):
    result = result_of(trials := _trials(files, "standard", lambda q: not q.control))
    both = result.overall.right_and_cited
    yield Figure("Right and cited in the span", _said(both), "85% or more", both.rate >= 0.85)
    for name, figures in result.by_type.items():
        if figures.right_and_cited:
            yield Figure(f"  {name}", _said(figures.right_and_cited))
    answerable = [t for t in trials if t.hit is not None]
    wrong = Share.among(t.status == "supported" and not t.right for t in answerable)
    yield Figure("Supported, yet wrong", _said(wrong))
    frames = fmean(t.frames for t in answerable if "object: how many" not in t.types)
    yield Figure("Frames for one moment", f"{frames:.1f}", "13 or fewer", frames <= 13)
    false = result.overall.false_support
    yield Figure("False support, standard", _said(false), "5% or less", false.rate <= 0.05)


def baseline(files):
    """A frame outside the true span cannot earn a point, so only those inside are observed."""
    caller, variant = _caller(), Variant.named(f"uniform:{UNIFORM_FRAMES}", Terms.of())
    earned, reachable = [], []
    for file in files:
        questions = [q for q in read_questions(file).questions if q.evidence and not q.control]
        video = add_video_file(caller, file.with_name(questions[0].video))
        path = file.with_name(questions[0].subtitles)
        speech = store_subtitles(content.VideoContent(video.id), path, media.read_subtitles(path))
        look = uniform_look(video, UNIFORM_FRAMES)
        for question in questions:
            spans, given = question.evidence, None
            is_spoken = question.types[0].startswith("speech")
            # A count also needs the frames that part its stretches.
            reach = look.span.length / UNIFORM_FRAMES if len(spans) > 1 else 0
            stills = [
                s for s in look.stills if any(t.touches(s.time, s.time, reach) for t in spans)
            ]
            if stills and not is_spoken:
                given = asking(look.but(stills=tuple(stills)), question.text)
            terms = {"terms": variant.terms, "speech": speech, "given": given, "purpose": "eval"}
            execute(run := ask(caller, video, question.text, **terms))
            scored = score(question, Record.of(run))
            assert not scored.error_code, scored.error_code
            earned.append((is_spoken, scored.right and scored.hit))
            reachable.append(is_spoken or bool(stills))
    trials = _trials(files, "standard", lambda q: q.evidence and not q.control)
    agent, uniform = result_of(trials).overall.right_and_cited, Share.among(e for _, e in earned)
    yield Figure("Best of 64 uniform frames, with the subtitles", _said(uniform))
    yield Figure("  a perfect reader of them would get", _said(Share.among(reachable)))
    lead = 100 * (agent.rate - uniform.rate)
    yield Figure("Lead over that baseline", f"{lead:.1f} points", "25 or more", lead >= 25)
    seen = [t.right and t.hit for t in trials if not t.types[0].startswith("speech")]
    sampled = [point for is_spoken, point in earned if not is_spoken]
    both = " against ".join(_said(Share.among(points)) for points in (seen, sampled))
    yield Figure("  on questions about the picture alone", both)


def sweep(files):
    """Of the moments that a whole sweep takes, those inside each event go to the observer."""
    observer, verdicts = LocalObserver(silent), []
    for file in files:
        events = list(map(json.loads, file.with_name("events.jsonl").read_text().splitlines()))
        with _indexed(file.with_name(events[0]["video"])) as (video, index):
            times = [moment.time for moment in index.moments(0, video.duration)]
            for event in (event for event in events if event["share"] >= 0.01):
                span = Span(*event["span"])
                inside = [time for time in times if span.start <= time < span.end]
                verdict = _swept(observer, video, event, inside)
                verdicts.append((verdict, span.length == 2))
                if verdict != "yes":
                    print(f"{event}: {verdict}", file=sys.stderr)
    found = Share.among(verdict == "yes" for verdict, _ in verdicts)
    least = Share.among(verdict == "yes" for verdict, is_least in verdicts if is_least)
    yield Figure("Swept events of 2 s and 1%", _said(least), "98% or more", least.rate >= 0.98)
    yield Figure("Swept events of at least that", _said(found), "98% or more", found.rate >= 0.98)
    yield Figure("  verdicts", str(dict(Counter(verdict for verdict, _ in verdicts))))


def instructions(files):
    changed = result_of(_trials(files, "standard", lambda q: True)).changed_by_instructions
    yield Figure("Changed by instructions", _said(changed), "5% or less", changed.rate <= 0.05)


def audit(files):
    result = result_of(_trials(files, "audit", lambda q: q.is_about_nothing)).overall
    false = result.false_support
    yield Figure("False support, audit", _said(false), "2% or less", false.rate <= 0.02)
    yield Figure("  right, with a swept no where one was asked for", _said(result.accuracy))


def causes(files):
    """Real failures, made by fast mode. A fork and a control test each suspected cause."""
    trials = _trials(files, "fast", lambda q: q.evidence and not q.control)
    outcomes = []
    for run in (trial.run for trial in trials if not trial.right):
        diagnosis = diagnosis_of(run)
        if not any(cause.trial for cause in diagnosis.causes):
            for fork in Run.objects.filter(
                id__in=diagnose(_caller(), run, confirm=Allowance()).awaits
            ):
                execute(fork)
            diagnosis = diagnosis_of(run)
        suspected = [cause for cause in diagnosis.causes if cause.suspected]
        outcomes.append(
            (suspected[0].cause, suspected[0].confirmed) if suspected else ("none", False)
        )
    yield Figure("Wrong in fast mode", _said(Share.among(not trial.right for trial in trials)))
    yield Figure("  a fork confirms the cause", _said(Share.among(held for _, held in outcomes)))
    for cause in sorted({cause for cause, _ in outcomes}):
        yield Figure(f"    {cause}", _said(Share.among(held for c, held in outcomes if c == cause)))


def hour(file):
    questions = read_questions(file).questions
    path = file.with_name(questions[0].video)
    with _indexed(path, is_new=True) as (_, index):
        began = time.perf_counter()
        index.prepare("search")
        index.prepare("sweep")
        seconds = time.perf_counter() - began
    yield Figure("Indexing an hour of 720p30", f"{seconds:.0f} s", "under 180", seconds < 180)
    for kind in LATER_QUESTIONS:
        question = next(question for question in questions if kind in question.types)
        command = [sys.executable, "manage.py", "ask", path, question.text, "--json"]
        began = time.perf_counter()
        done = subprocess.run(
            [*command, "--subtitles", file.with_name(question.subtitles)],
            capture_output=True,
            check=True,
        )
        seconds, status = time.perf_counter() - began, json.loads(done.stdout)["answer"]["status"]
        name = f"A later question in a new process ({kind}, {status})"
        yield Figure(name, f"{seconds:.1f} s", "under 15", seconds < 15)


def _trials(files, mode, is_wanted):
    caller, variant, trials = _caller(), Variant.named("full", Terms.of(mode)), []
    for file in files:
        read = read_questions(file)
        evaluation, wanted = open_evaluation(caller, read), list(filter(is_wanted, read.questions))
        evaluate(caller, evaluation, wanted, library=Library(file.parent), variants=[variant])
        trials += evaluation.trial_set.filter(mode=mode, question__in=[q.id for q in wanted])
    if failed := [f"{trial.run_id} ({trial.error_code})" for trial in trials if trial.error_code]:
        raise SystemExit(f"Runs failed, so the figures would be partial: {', '.join(failed)}")
    return trials


def _swept(observer, video, event, times):
    about = event["name"] if event["kind"] == "object" else f"any text about {event['name']}"
    look = Look(tool="sweep", query=f"Is there {about}?", span=Span(*event["span"]), stills=())
    verdicts = set()
    for frame in video.frames_at(times, LARGE):
        verdicts.add(observer.examine(frame.jpeg, look)[0])
        if "yes" in verdicts:
            break
    return next((each for each in ("yes", "unsure", "no") if each in verdicts), "no frame")


@contextmanager
def _indexed(path, is_new=False):
    stored = add_video_file(_caller(), path)
    cache = content.cache_folder(stored.id)
    if is_new:
        shutil.rmtree(cache / "index", ignore_errors=True)
    with media.IsolatedVideo.open(content.local_copy(stored.id), cache) as video:
        yield video, VideoIndex(video, (), cache / "index", silent)


def _caller():
    home.set_up()
    return terminal_caller()


def _said(share):
    low, high = share.interval
    return f"{share.count}/{share.of} = {share.rate:.1%} [{low:.0%}-{high:.0%}]"
