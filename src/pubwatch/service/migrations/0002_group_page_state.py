"""Groups the fields of each stored page into validators, route, hints, extraction and rendering."""

from typing import Any

from django.db import migrations

VALIDATORS = ("etag", "last_modified", "body_hash")
GROUPS = {
    "validators": VALIDATORS,
    "route": ("linked_as", "linked_from", "is_sought", "is_from_sitemap", "is_missing", "to_retry"),
    "hints": ("anchors", "is_entry", "is_marked"),
    "extraction": ("unlisted", "is_scripted"),
    "rendering": ("had_browser", "is_rendered", "unloaded"),
}


def take(data: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: data.pop(name) for name in names if name in data}


def group_fields(apps: Any, schema_editor: Any) -> None:
    for page in apps.get_model("service", "Page").objects.only("data").iterator(200):
        data = page.data
        data |= {group: take(data, names) for group, names in GROUPS.items()}
        data["extraction"] |= {"version": data.pop("models_version"), "masthead": take(data, ("owner",))}
        data.pop("completed_by", None)
        for file in data.get("bibliographies", ()):
            file["validators"] = take(file, VALIDATORS)
        page.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("service", "0001_initial")]
    operations = [migrations.RunPython(group_fields)]
