"""Scores. They hold no words of a question or an answer, so erasing a run leaves none behind."""

from django.db import models

from audit.accounts.models import Project
from audit.identifiers import new_id
from audit.runs.models import Run


class Evaluation(models.Model):
    """One set of questions, with every mode, model and variant that was tried on it."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    project = models.ForeignKey(Project, models.PROTECT)
    name = models.TextField()
    format = models.TextField()
    questions = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64, help_text="Of the questions as they were read.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Trial(models.Model):
    """The latest run of one question under one mode, model and variant."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE)
    question = models.TextField(help_text="Its id in the file.")
    mode = models.TextField()
    model = models.TextField()
    variant = models.TextField()
    inputs = models.CharField(max_length=64, blank=True, help_text="A hash of all that shaped it.")
    run = models.ForeignKey(Run, models.SET_NULL, null=True)
    error_code = models.CharField(max_length=40, blank=True)

    types = models.JSONField(default=list)
    control = models.TextField(blank=True)
    was_right = models.BooleanField(null=True)

    status = models.CharField(max_length=24, blank=True)
    right = models.BooleanField(default=False)
    hit = models.BooleanField(null=True, help_text="Null where no true span is known.")
    false_support = models.BooleanField(null=True, help_text="Null where there is an answer.")
    frames = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost_usd = models.FloatField(null=True)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["evaluation", "question", "mode", "model", "variant"], name="one_trial"
            ),
        )

    def __str__(self) -> str:
        return f"{self.question} ({self.variant})"
