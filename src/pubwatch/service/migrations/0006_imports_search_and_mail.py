import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0005_split_keywords"),
    ]

    operations = [
        migrations.CreateModel(
            name="LastSetting",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("value", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteImport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("digest", models.CharField(max_length=64)),
                ("notes", models.JSONField(default=list)),
                ("rows", models.JSONField(default=list)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="department",
            name="one_department_for_a_user_and_url",
        ),
        migrations.RemoveConstraint(
            model_name="site",
            name="one_site_for_a_url_and_scope",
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
        migrations.AddField(
            model_name="crawl",
            name="ended_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="digest",
            name="is_recipient_refused",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="digest",
            name="refused_address",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="digest",
            name="sent_length",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="entry",
            name="authors",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="site",
            name="key",
            field=models.CharField(max_length=64, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="subscription",
            name="former_ids",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="user",
            name="link_error",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="user",
            name="pending_email",
            field=models.CharField(blank=True, default="", max_length=254),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("doubtful", "Doubtful"),
                    ("older", "Older"),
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
                    ("older", "Older"),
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
                    "words",
                    "authors",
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
                    "year",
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
                    "year",
                    "words",
                    "authors",
                ],
                name="doubtful_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("authors", ""), ("is_present", True)), fields=["user"], name="unindexed_entries"
            ),
        ),
        migrations.AddField(
            model_name="siteimport",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
