"""Flags the existing sites, so that `catalogue.upgrade` groups their citations by the new rules of identity."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("service", "0002_group_page_state")]
    operations = [
        migrations.AddField("site", "needs_regrouping", models.BooleanField(default=True)),
        migrations.AlterField("site", "needs_regrouping", models.BooleanField(default=False)),
    ]
