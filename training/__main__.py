"""Rebuild the shipped models: python -m training"""

import argparse
import shutil

from pubwatch.models.store import SHIPPED
from training.build import Build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    Build.add_arguments(parser)
    [folder] = Build.from_arguments(parser.parse_args()).models([None])
    for file in folder.glob("*.npz"):
        print(shutil.copy(file, SHIPPED))
