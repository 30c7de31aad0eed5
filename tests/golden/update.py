"""Record the golden pages' outputs: `python -m tests.golden.update`.

A changed output needs a higher EXTRACTOR_REVISION, which makes stored pages be read again without alerts.
A new page does not. To edit a page, delete its file in expected/, so that it counts as new.
"""

from pubwatch.lists import EXTRACTOR_REVISION
from tests.conftest import LocalSite
from tests.golden.outputs import (
    EXPECTED,
    NAMES,
    current_output,
    recorded_outputs,
    recorded_revision,
    replies,
    to_json,
    with_tolerance,
)


def record(outputs, revision, folder):
    """Write the new and changed outputs and return their names, or exit with nothing written."""
    recorded, last_revision = recorded_outputs(folder), recorded_revision(folder)
    if revision < last_revision:
        raise SystemExit(f"EXTRACTOR_REVISION is {revision}, below the recorded {last_revision}. It must never fall.")
    added = [name for name in outputs if name not in recorded]
    changed = [name for name in outputs if name in recorded and outputs[name] != with_tolerance(recorded[name])]
    if changed and revision == last_revision:
        raise SystemExit(
            f"The output changed for {', '.join(changed)}. "
            f"If that is intended, raise EXTRACTOR_REVISION to {revision + 1} and run this again."
        )
    for name in added + changed:
        (folder / f"{name}.json").write_text(to_json(outputs[name]), "utf-8", newline="\n")
    for name in recorded.keys() - outputs.keys():
        (folder / f"{name}.json").unlink()
    (folder / "REVISION").write_text(f"{revision}\n", "utf-8", newline="\n")
    return added + changed


def main():
    site = LocalSite(replies())
    try:
        outputs = {name: current_output(site, name) for name in NAMES}
    finally:
        site.stop()
    written = record(outputs, EXTRACTOR_REVISION, EXPECTED)
    print(f"Recorded at revision {EXTRACTOR_REVISION}: {', '.join(written) or 'no output changed'}.")


if __name__ == "__main__":
    main()
