"""``python -m manli``."""

import sys

from manli.cli import main

if __name__ == "__main__":
    sys.exit(main())
