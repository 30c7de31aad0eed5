from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("service", "0005_split_keywords"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="entry",
            name="search_of_a_folder",
        ),
        migrations.AddField(
            model_name="entry",
            name="authors",
            field=models.TextField(blank=True, default=""),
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
                condition=models.Q(("authors", ""), ("is_present", True)), fields=["user"], name="unindexed_entries"
            ),
        ),
    ]
