"""`python -m pubwatch`."""

import sys

from pubwatch.cli import main

if __name__ == "__main__":
    sys.exit(main())
