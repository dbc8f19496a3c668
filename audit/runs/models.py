"""Projections of the ledger, which `videoseek rebuild` makes again, and the leases on runs."""

from django.db import models

from audit.accounts.models import Project
from audit.identifiers import new_id


class Retained(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    project = models.ForeignKey(Project, models.PROTECT, db_index=False)
    created_at = models.DateTimeField()
    held = models.BooleanField(default=False)
    retain_until = models.DateTimeField(null=True)
    erased = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def stream(self) -> str:
        return f"{self._meta.model_name}/{self.id}"


class Video(Retained):
    sha256 = models.CharField(max_length=64, blank=True)
    name = models.TextField(blank=True)
    size = models.PositiveBigIntegerField(default=0)
    facts = models.JSONField(null=True)
    speech = models.JSONField(null=True)
    recorded_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["project", "sha256"],
                condition=models.Q(erased=False),
                name="one_copy_in_a_project",
            ),
        )
        indexes = (models.Index(fields=["project", "-created_at", "-id"], name="videos_by_date"),)

    def __str__(self) -> str:
        return self.name or self.id


class KnownFile(models.Model):
    """Spares a second question about an unchanged file from hashing it again."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    video = models.ForeignKey(Video, models.CASCADE)

    def __str__(self) -> str:
        return self.fingerprint


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)
RETAINED = models.Q(held=True) | models.Q(retain_until__isnull=False)


class Run(Retained):
    video = models.ForeignKey(Video, models.PROTECT)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    relation = models.CharField(max_length=12, blank=True)
    purpose = models.CharField(max_length=12, default="question")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    question = models.TextField(blank=True)
    question_type = models.CharField(max_length=16, blank=True)
    mode = models.TextField(blank=True)
    planner = models.TextField(blank=True)
    observer = models.TextField(blank=True)
    status = models.CharField(max_length=24, blank=True)
    answer = models.TextField(blank=True)
    error_code = models.CharField(max_length=40, blank=True)
    degraded = models.BooleanField(default=False)
    frames = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost_usd = models.FloatField(null=True)
    seconds = models.FloatField(default=0)
    review = models.CharField(max_length=14, blank=True)
    cause = models.CharField(max_length=20, blank=True)
    payer = models.CharField(max_length=16, blank=True)
    billed_tokens = models.PositiveBigIntegerField(default=0, help_text="Reserved, then spent.")
    billed_usd = models.FloatField(default=0, help_text="Reserved, then spent.")

    lane = models.CharField(max_length=12, blank=True)
    attended = models.BooleanField(default=False, help_text="A terminal runs it, not a worker.")
    epoch = models.PositiveIntegerField(default=0, help_text="How often it has been taken up.")
    lease_until = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=["project", "-created_at", "-id"], name="runs_by_date"),
            models.Index(fields=["state", "created_at"], name="runs_by_state"),
            models.Index(
                fields=["payer", "created_at", "state", "billed_tokens", "billed_usd"],
                name="runs_by_payer",
            ),
            models.Index(fields=["project", "mode", "observer", "-created_at"], name="runs_alike"),
            models.Index(fields=["project", "cause", "purpose", "erased"], name="causes_counted"),
            models.Index(fields=["project", "error_code", "purpose", "erased"], name="errors_seen"),
            models.Index(fields=["project", "-created_at"], condition=RETAINED, name="runs_kept"),
            *(
                models.Index(fields=["project", name, "-created_at", "-id"], name=f"runs_of_{name}")
                for name in ("state", "status", "error_code", "review", "cause", "mode", "video")
            ),
        )

    def __str__(self) -> str:
        return self.id

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE


class Submission(models.Model):
    """Lets a client repeat a request without starting its runs again."""

    key = models.CharField(primary_key=True, max_length=64)
    request = models.CharField(max_length=64)
    runs = models.JSONField()

    def __str__(self) -> str:
        return self.key


class PausedProfile(models.Model):
    """Its key or quota failed, so workers leave its runs waiting."""

    name = models.TextField(primary_key=True)
    error_code = models.CharField(max_length=40)
    since = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
