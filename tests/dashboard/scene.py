"""A project with something on every page."""

from dataclasses import dataclass

from django.urls import reverse

from audit.accounts.api_keys import KeyTerms, create_key
from audit.diagnosis.reviewing import review
from audit.evaluation.models import Evaluation, Trial
from audit.runs.events import Reviewed
from audit.runs.models import Run
from audit.runs.record import Record
from dashboard.urls import urlpatterns
from tests.scripted.server import FIND_THE_SIGN, Raw, answer, call
from videoseek.events import ModelCalled

MARKUP = '"><img src=x onerror=alert(1)>'
LOOK_ELSEWHERE = [
    [call("focus", start=10, end=12, query="Is there a sign?")],
    [answer("There is only a wall.", citations=[])],
]


@dataclass
class Scene:
    answered: Run
    wrong: Run
    failed: Run
    key: str
    evaluation: str

    def arguments(self, run=None):
        """A value for each parameter of a route."""
        run = run or self.answered
        steps = Record.of(self.answered).steps
        return {
            "run_id": run.id,
            "video_id": run.video_id,
            "kind": "run",
            "subject_id": run.id,
            "sha256": Record.of(self.answered).trajectory.answer.citations[0].frames[0],
            "sequence": max(n for n, event in steps.items() if isinstance(event, ModelCalled)),
            "number": 1,
            "place": 0,
            "after": 0,
            "call_id": "1.1",
            "column": "error_code",
            "name": self.failed.error_code,
            "key_id": self.key,
            "evaluation_id": self.evaluation,
        }

    def paths(self, run=None):
        """Of every route that has a name."""
        arguments = self.arguments(run)
        named = [each for each in urlpatterns if getattr(each, "name", None)]
        wanted = {each.name: each.pattern.regex.groupindex.keys() for each in named}
        paths = {
            name: reverse(name, kwargs={key: arguments[key] for key in keys})
            for name, keys in wanted.items()
            if keys <= arguments.keys()
        }
        paths["compare"] += f"?run={arguments['run_id']}&run={self.wrong.id}"
        paths["batch-quote"] += "?way=continue"
        return paths


def fail(make_run, server):
    server.intercept = lambda request: Raw(400, {"error": {"message": "No."}})
    failed = make_run("Is the sign lit?")
    server.intercept = lambda request: None
    return failed


def answer_wrongly(make_run, server):
    server.script = LOOK_ELSEWHERE
    wrong = make_run("What colour is the sign?")
    server.script = FIND_THE_SIGN
    return wrong


def set_scene(caller, make_run, server):
    answered, wrong = make_run(), answer_wrongly(make_run, server)
    review(caller, wrong, Reviewed(verdict="rejected", expected="red", evidence=[(40, 44)]))
    evaluation = Evaluation.objects.create(
        project=caller.project, name="signs.jsonl", format="ours", questions=2
    )
    for name, run in [("look", answered), ("colour", wrong)]:
        scores = {"right": run is answered, "status": run.status, "frames": run.frames}
        Trial.objects.create(
            evaluation=evaluation,
            question=name,
            run=run,
            mode=run.mode,
            model=run.observer,
            variant="agent",
            **scores,
        )
    key = create_key(caller, KeyTerms(name="Archive", monthly_usd=50))
    return Scene(answered, wrong, fail(make_run, server), key.id, evaluation.id)
