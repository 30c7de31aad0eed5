"""Splits stored keywords such as "fairness, glacier", and removes the quotes around phrases."""

import re
from typing import Any

from django.db import migrations

# A frozen copy of the keyword syntax, so that this migration does not change with it.
QUOTES = '"“”„«»「」『』＂'
BOUNDARY = re.compile(
    rf"[{QUOTES}]([^{QUOTES}\n]*)[{QUOTES}]"
    r"|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))*)['’](?!\w)"
    r"|[\n;；，、､،؛]|(?<!\d),|,(?!\d)"
)


def split_keywords(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("service", "User").objects.using(schema_editor.connection.alias)
    for id_, stored in list(users.values_list("id", "keywords")):
        keywords: dict[str, str] = {}
        for part in filter(None, BOUNDARY.split("\n".join(stored))):
            keyword = " ".join(re.sub(f"[{QUOTES}]", " ", part).split())
            if any(map(str.isalnum, keyword)):
                keywords.setdefault(keyword.casefold(), keyword)
        users.filter(id=id_).update(keywords=list(keywords.values()))


class Migration(migrations.Migration):
    dependencies = [("service", "0004_identity")]
    operations = [migrations.RunPython(split_keywords, migrations.RunPython.noop)]
