"""Every benchmark, one after another, each in a process of its own: python -m benchmarks"""

import argparse
import subprocess
import sys
from pathlib import Path

#: The options that each takes.
BENCHMARKS = {
    "start": ("corpus",),
    "extract": ("corpus",),
    "edit": ("corpus",),
    "scan": ("corpus", "peers"),
    "crawl": ("peers",),
    "check": ("peers",),
    "discover": ("corpus",),
    "web": (),
    "report": (),
    "harvest": (),
    "matching": (),
    "documents": (),
    "rounds": (),
    "workers": ("corpus",),
    "scale": ("corpus",),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--peers", default=sys.executable, help="a Python that has benchmarks/requirements.txt")
    given, codes = vars(parser.parse_args()), []
    for name in given["only"]:
        print(f"\n== {name}", flush=True)
        options = [f"--{option}={given[option]}" for option in BENCHMARKS[name]]
        codes.append(subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options], check=False).returncode)
    sys.exit(any(codes))
