"""Projections of the checklist events."""

from functools import cached_property

from django.db import models

from audit.accounts.models import Project
from audit.checklists.events import Item
from audit.runs.models import Video


class Checklist(models.Model):
    """One version. It never changes; an edit makes the next."""

    id = models.CharField(primary_key=True, max_length=16)
    project = models.ForeignKey(Project, models.PROTECT)
    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField()
    item_data = models.JSONField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["project", "name", "version"], name="one_of_a_version"),
        )

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return tuple(Item(**item) for item in self.item_data)


class Assessment(models.Model):
    """One video held to one version of a checklist."""

    checklist = models.ForeignKey(Checklist, models.CASCADE, related_name="assessments")
    video = models.ForeignKey(Video, models.CASCADE)
    runs = models.JSONField(help_text="The id of a run for each item.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["checklist", "video"], name="one_assessment_each"),
        )

    def __str__(self) -> str:
        return f"{self.video} under {self.checklist}"
