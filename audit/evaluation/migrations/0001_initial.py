import django.db.models.deletion
from django.db import migrations, models

import audit.identifiers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Evaluation",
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
                ("name", models.TextField()),
                ("format", models.TextField()),
                ("questions", models.PositiveIntegerField()),
                (
                    "sha256",
                    models.CharField(
                        help_text="Of the questions as they were read.", max_length=64
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="accounts.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField(help_text="Its id in the file.")),
                ("mode", models.TextField()),
                ("model", models.TextField()),
                ("variant", models.TextField()),
                (
                    "inputs",
                    models.CharField(
                        blank=True, help_text="A hash of all that shaped it.", max_length=64
                    ),
                ),
                ("error_code", models.CharField(blank=True, max_length=40)),
                ("types", models.JSONField(default=list)),
                ("control", models.TextField(blank=True)),
                ("was_right", models.BooleanField(null=True)),
                ("status", models.CharField(blank=True, max_length=24)),
                ("right", models.BooleanField(default=False)),
                (
                    "hit",
                    models.BooleanField(help_text="Null where no true span is known.", null=True),
                ),
                (
                    "false_support",
                    models.BooleanField(help_text="Null where there is an answer.", null=True),
                ),
                ("frames", models.PositiveIntegerField(default=0)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("cost_usd", models.FloatField(null=True)),
                ("seconds", models.FloatField(default=0)),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.evaluation"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="runs.run"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("evaluation", "question", "mode", "model", "variant"),
                        name="one_trial",
                    )
                ],
            },
        ),
    ]
