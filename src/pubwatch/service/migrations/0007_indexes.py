import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0006_imports_search_and_mail"),
    ]

    operations = [
        migrations.CreateModel(
            name="Completion",
            fields=[
                (
                    "publication",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="completion",
                        serialize=False,
                        to="service.publication",
                    ),
                ),
                ("question", models.JSONField()),
                ("answer", models.JSONField()),
                ("indexes", models.TextField()),
                ("asked_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("is_partial", models.BooleanField(default=False)),
                ("is_stale", models.BooleanField(default=False)),
                ("is_awaited", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="is_not_in_crossref",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_not_in_crossref", True)),
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "year",
                    "words",
                    "authors",
                    "is_not_in_crossref",
                ],
                name="entries_not_in_crossref",
            ),
        ),
    ]
