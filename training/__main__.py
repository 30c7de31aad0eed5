"""Rebuild the shipped models: python -m training"""

import argparse
import shutil

from pubwatch.inference.weights import SHIPPED
from training.build import Build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=("extraction", "discovery"), help="rebuild just these models")
    Build.add_arguments(parser)
    arguments = parser.parse_args()
    build = Build.from_arguments(arguments)
    if arguments.only != "discovery":
        build.models([None])
    if arguments.only != "extraction":
        build.homepage_models([None])
    for file in build.folder(None).glob("*.npz"):
        print(shutil.copy(file, SHIPPED))
