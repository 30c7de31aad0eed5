import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0007_indexes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Credit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_claimed", models.BooleanField(null=True)),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("listed", "Listed"),
                            ("author", "Author"),
                            ("initials", "Initials"),
                            ("namesake", "Namesake"),
                            ("none", "None"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("credited", "Credited"), ("waiting", "Waiting"), ("rejected", "Rejected")],
                        max_length=10,
                    ),
                ),
                ("author", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Researcher",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("variants", models.JSONField(default=list)),
                ("orcid", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="unindexed_entries",
        ),
        migrations.AddField(
            model_name="entry",
            name="changed_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="entry",
            name="digest",
            field=models.CharField(blank=True, default="", max_length=16),
        ),
        migrations.AddField(
            model_name="entry",
            name="is_added",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="status",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="entry",
            name="type",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AddField(
            model_name="entry",
            name="was_shown",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="reason",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="member",
            name="status",
            field=models.CharField(
                choices=[
                    ("found", "Found"),
                    ("uncertain", "Uncertain"),
                    ("followed", "Followed"),
                    ("rejected", "Rejected"),
                    ("unfollowable", "Unfollowable"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="token",
            name="kind",
            field=models.CharField(
                choices=[("api", "Api"), ("feed", "Feed"), ("harvest", "Harvest"), ("unsubscribe", "Unsubscribe")],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["user", "changed_at", "id"], name="changes_of_a_folder"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("digest", "")), fields=["user"], name="unsynced_entries"),
        ),
        migrations.AddField(
            model_name="credit",
            name="entry",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="credits", to="service.entry"
            ),
        ),
        migrations.AddField(
            model_name="researcher",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="researchers", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="credit",
            name="researcher",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="credits",
                to="service.researcher",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="members", to="service.researcher"
            ),
        ),
        migrations.AddField(
            model_name="subscription",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="subscriptions",
                to="service.researcher",
            ),
        ),
        migrations.AddIndex(
            model_name="credit",
            index=models.Index(fields=["researcher", "state", "entry"], name="papers_of_a_researcher"),
        ),
        migrations.AddConstraint(
            model_name="credit",
            constraint=models.UniqueConstraint(fields=("entry", "researcher"), name="one_credit_for_a_paper"),
        ),
    ]
