import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0003_flag_sites_for_regrouping"),
    ]

    operations = [
        migrations.CreateModel(
            name="Identifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Parting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
        migrations.RemoveField(
            model_name="citation",
            name="title_key",
        ),
        migrations.AddField(
            model_name="citation",
            name="is_on_shared_page",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="citation",
            name="is_set_aside",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="is_confirmed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="is_doubtful",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="merged_into",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="merged_entries",
                to="service.entry",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="passed_on",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="shown_as",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="service.publication"
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="merged_into",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="aliases", to="service.publication"
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="is_moving",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="site",
            name="lost_list",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="site",
            name="moved_to",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="site",
            name="probed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="subscription",
            name="accepts_loss",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="subscription",
            name="former_urls",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("doubtful", "Doubtful"),
                    ("updated", "Updated"),
                    ("removed", "Removed"),
                    ("failing", "Failing"),
                    ("recovered", "Recovered"),
                    ("moved", "Moved"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="news",
            name="kind",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("doubtful", "Doubtful"),
                    ("published", "Published"),
                    ("failing", "Failing"),
                    ("recovered", "Recovered"),
                    ("offline", "Offline"),
                    ("online", "Online"),
                ],
                max_length=10,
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
                    "year",
                ],
                name="folder",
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
                    "year",
                    "words",
                ],
                name="search_of_a_folder",
            ),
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
                    "year",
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
                    "year",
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
                    "year",
                ],
                name="doubtful_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["user", "merged_into", "publication"],
                name="merged_entries",
            ),
        ),
        migrations.AddField(
            model_name="identifier",
            name="publication",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="identifiers", to="service.publication"
            ),
        ),
        migrations.AddField(
            model_name="parting",
            name="citation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="partings", to="service.citation"
            ),
        ),
        migrations.AddField(
            model_name="parting",
            name="publication",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="partings", to="service.publication"
            ),
        ),
        migrations.AddField(
            model_name="parting",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="partings",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(fields=("value", "publication"), name="one_identifier_of_a_paper"),
        ),
        migrations.AddConstraint(
            model_name="parting",
            constraint=models.UniqueConstraint(fields=("user", "citation"), name="one_parting_of_a_citation"),
        ),
    ]
