"""Not built yet."""

import argparse

from bot.cli.output import Output
from bot.errors import BotError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace, out: Output) -> int:
    raise BotError("This command is not built yet.")
