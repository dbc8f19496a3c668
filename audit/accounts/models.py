from django.db import models

from audit.identifiers import new_id


class Project(models.Model):
    """Owns videos, runs and keys. Nothing is shared between two projects."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name

    @property
    def stream(self) -> str:
        return f"project/{self.id}"
