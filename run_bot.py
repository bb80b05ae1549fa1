"""Runs the command line from a checkout."""

import sys

from bot.cli import main

if __name__ == "__main__":
    sys.exit(main())
