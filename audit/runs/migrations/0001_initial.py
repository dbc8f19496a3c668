import django.db.models.deletion
from django.db import migrations, models

import audit.identifiers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PausedProfile",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("error_code", models.CharField(max_length=40)),
                ("since", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("request", models.CharField(max_length=64)),
                ("runs", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=audit.identifiers.new_id,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("held", models.BooleanField(default=False)),
                ("retain_until", models.DateTimeField(null=True)),
                ("erased", models.BooleanField(default=False)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("name", models.TextField(blank=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("facts", models.JSONField(null=True)),
                ("speech", models.JSONField(null=True)),
                ("recorded_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=audit.identifiers.new_id,
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("held", models.BooleanField(default=False)),
                ("retain_until", models.DateTimeField(null=True)),
                ("erased", models.BooleanField(default=False)),
                ("relation", models.CharField(blank=True, max_length=12)),
                ("purpose", models.CharField(default="question", max_length=12)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("question", models.TextField(blank=True)),
                ("question_type", models.CharField(blank=True, max_length=16)),
                ("mode", models.TextField(blank=True)),
                ("planner", models.TextField(blank=True)),
                ("observer", models.TextField(blank=True)),
                ("status", models.CharField(blank=True, max_length=24)),
                ("answer", models.TextField(blank=True)),
                ("error_code", models.CharField(blank=True, max_length=40)),
                ("degraded", models.BooleanField(default=False)),
                ("frames", models.PositiveIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("cost_usd", models.FloatField(null=True)),
                ("seconds", models.FloatField(default=0)),
                ("review", models.CharField(blank=True, max_length=14)),
                ("cause", models.CharField(blank=True, max_length=20)),
                ("payer", models.CharField(blank=True, max_length=16)),
                (
                    "billed_tokens",
                    models.PositiveBigIntegerField(default=0, help_text="Reserved, then spent."),
                ),
                ("billed_usd", models.FloatField(default=0, help_text="Reserved, then spent.")),
                ("lane", models.CharField(blank=True, max_length=12)),
                (
                    "attended",
                    models.BooleanField(
                        default=False, help_text="A terminal runs it, not a worker."
                    ),
                ),
                (
                    "epoch",
                    models.PositiveIntegerField(
                        default=0, help_text="How often it has been taken up."
                    ),
                ),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="runs.run",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="accounts.project",
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="runs.video"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KnownFile",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "video",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="runs.video"),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="video",
            index=models.Index(fields=["project", "-created_at", "-id"], name="videos_by_date"),
        ),
        migrations.AddConstraint(
            model_name="video",
            constraint=models.UniqueConstraint(
                condition=models.Q(("erased", False)),
                fields=("project", "sha256"),
                name="one_copy_in_a_project",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["project", "-created_at", "-id"], name="runs_by_date"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["state", "created_at"], name="runs_by_state"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["payer", "created_at", "state", "billed_tokens", "billed_usd"],
                name="runs_by_payer",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "mode", "observer", "-created_at"], name="runs_alike"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "cause", "purpose", "erased"], name="causes_counted"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "error_code", "purpose", "erased"], name="errors_seen"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(
                    ("held", True), ("retain_until__isnull", False), _connector="OR"
                ),
                fields=["project", "-created_at"],
                name="runs_kept",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "state", "-created_at", "-id"], name="runs_of_state"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "status", "-created_at", "-id"], name="runs_of_status"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "error_code", "-created_at", "-id"], name="runs_of_error_code"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "review", "-created_at", "-id"], name="runs_of_review"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "cause", "-created_at", "-id"], name="runs_of_cause"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "mode", "-created_at", "-id"], name="runs_of_mode"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["project", "video", "-created_at", "-id"], name="runs_of_video"
            ),
        ),
    ]
