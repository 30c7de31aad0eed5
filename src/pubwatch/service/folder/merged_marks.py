"""Pass an entry's marks and edits to the entry that it is merged into, and take them back."""

from pubwatch.service import models


def pass_on(merged: models.Entry, root: models.Entry) -> None:
    """The paper is starred, added, confirmed or read if either was, and hidden only if both were. Its own edits win."""
    was_shown = merged.is_present and not merged.is_doubtful
    marks = {
        "is_starred": root.is_starred or merged.is_starred,
        "is_added": root.is_added or merged.is_added,
        "is_confirmed": root.is_confirmed or merged.is_confirmed,
        "is_read": root.is_read or (was_shown and merged.is_read),
        "is_hidden": root.is_hidden and (merged.is_hidden or not was_shown),
    }
    changed = {name: value for name, value in marks.items() if value != getattr(root, name)}
    edits = {name: value for name, value in merged.edits.items() if name not in root.edits}
    for name, value in changed.items():
        setattr(root, name, value)
    root.edits, root.kept = root.edits | edits, root.kept or merged.kept
    root.save(update_fields=[*changed, "edits", "kept"])
    merged.passed_on = {"marks": changed, "edits": edits}
    merged.save(update_fields=["passed_on"])


def take_back(merged: models.Entry, root: models.Entry) -> None:
    """Undo `pass_on`, except where the user has changed the root since."""
    passed = merged.passed_on or {"marks": {}, "edits": {}}
    for name, value in passed["marks"].items():
        setattr(root, name, not value)
    root.edits = {name: value for name, value in root.edits.items() if (name, value) not in passed["edits"].items()}
    root.save(update_fields=[*passed["marks"], "edits"])
    merged.passed_on = None
    merged.save(update_fields=["passed_on"])
