"""Triggers keep these tables append-only; see the migrations."""

from django.db import models


class Event(models.Model):
    """The bytes as they were hashed. The other columns repeat the header, for look-up."""

    stream = models.CharField(max_length=40)
    sequence = models.PositiveIntegerField()
    type = models.CharField(max_length=40)
    header = models.BinaryField()
    body = models.BinaryField(null=True)
    salt = models.BinaryField(null=True)

    class Meta:
        constraints = (
            # Also the fence between writers: of two appends after one head, only one succeeds.
            models.UniqueConstraint(fields=["stream", "sequence"], name="one_event_at_each_place"),
        )

    def __str__(self) -> str:
        return f"{self.stream}#{self.sequence} {self.type}"


class Leaf(models.Model):
    """A stream's head in the Merkle log, with the checkpoint that first covered it."""

    index = models.PositiveBigIntegerField(primary_key=True)
    stream = models.CharField(max_length=40)
    sequence = models.PositiveIntegerField()
    head = models.CharField(max_length=64)
    subtrees = models.BinaryField(help_text="Roots of the full subtrees that end at this leaf.")
    checkpoint = models.TextField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["stream", "sequence"], name="one_leaf_for_each_head"),
        )

    def __str__(self) -> str:
        return f"leaf {self.index}"


class ErasedStream(models.Model):
    """Lets the bodies of a stream go. Only the erasure event proves that they went lawfully."""

    stream = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.stream
