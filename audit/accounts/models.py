from django.conf import settings
from django.db import models

from audit.identifiers import new_id


class Project(models.Model):
    """Owns videos, runs and keys. Nothing is shared between two projects."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    name = models.CharField(max_length=100, unique=True)
    allows_hosted = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.name

    @property
    def stream(self) -> str:
        return f"project/{self.id}"


class Role(models.TextChoices):
    """Each may do all that the one before may."""

    REVIEWER = "reviewer"
    OPERATOR = "operator"
    ADMIN = "admin"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "project"], name="one_role_each"),)

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class ApiKey(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    project = models.ForeignKey(Project, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=100)
    secret_sha256 = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=8, choices=Role)
    modes = models.JSONField(null=True, help_text="Null allows all.")
    profiles = models.JSONField(null=True, help_text="Null allows all.")
    requests_per_minute = models.PositiveIntegerField()
    monthly_usd = models.FloatField(null=True)
    monthly_tokens = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
