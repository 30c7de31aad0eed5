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
            name="AddedIdentifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.BigIntegerField(db_index=True)),
            ],
        ),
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
            name="NameKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Researcher",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("variants", models.JSONField(default=list)),
                ("orcid", models.TextField(blank=True)),
                ("is_followed", models.BooleanField(default=True)),
                ("is_distinct", models.BooleanField(default=False)),
                ("stale_until", models.BigIntegerField(default=9223372036854775807)),
                ("former_ids", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="SheetImport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("applied_at", models.DateTimeField(null=True)),
                ("undone_at", models.DateTimeField(null=True)),
                ("sheet", models.JSONField(null=True)),
                ("overwrites", models.BooleanField(default=False)),
                ("plan", models.JSONField()),
                ("papers", models.PositiveIntegerField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="folder",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="search_of_a_folder",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="unread_entries",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="hidden_entries",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="doubtful_entries",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="unindexed_entries",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="entries_not_in_crossref",
        ),
        migrations.AddField(
            model_name="department",
            name="name",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="department",
            name="shared_lists",
            field=models.JSONField(default=list),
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
            name="is_new",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="reason",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="subscription",
            name="person_name",
            field=models.TextField(null=True),
        ),
        # The users who exist already have no researchers yet.
        migrations.AddField(
            model_name="user",
            name="has_stale_people",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="user",
            name="has_stale_people",
            field=models.BooleanField(default=False),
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
            index=models.Index(
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                    "words",
                    "authors",
                ],
                name="search_of_a_folder",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                ],
                name="folder",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["user", "changed_at", "id"], name="changes_of_a_folder"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_read", False)),
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                    "words",
                    "authors",
                ],
                name="unread_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_hidden", True)),
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                    "words",
                    "authors",
                ],
                name="hidden_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("is_doubtful", True)),
                fields=[
                    "user",
                    "-rank",
                    "id",
                    "is_present",
                    "is_hidden",
                    "is_doubtful",
                    "is_read",
                    "is_starred",
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                    "words",
                    "authors",
                ],
                name="doubtful_entries",
            ),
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
                    "is_added",
                    "year",
                    "type",
                    "status",
                    "changed_at",
                    "words",
                    "authors",
                    "is_not_in_crossref",
                ],
                name="entries_not_in_crossref",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("digest", "")), fields=["user"], name="unsynced_entries"),
        ),
        migrations.AddField(
            model_name="addedidentifier",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="added_identifiers", to="service.entry"
            ),
        ),
        migrations.AddField(
            model_name="credit",
            name="entry",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="credits", to="service.entry"
            ),
        ),
        migrations.AddField(
            model_name="namekey",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="name_keys",
                to=settings.AUTH_USER_MODEL,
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
            model_name="namekey",
            name="researcher",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="name_keys", to="service.researcher"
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
        migrations.AddField(
            model_name="sheetimport",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="sheet_imports", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="researcher",
            index=models.Index(condition=models.Q(("is_followed", False)), fields=["user"], name="retired_researchers"),
        ),
        migrations.AddIndex(
            model_name="namekey",
            index=models.Index(fields=["user", "key", "researcher"], name="researchers_by_name"),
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
