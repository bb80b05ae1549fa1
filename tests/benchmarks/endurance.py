"""Expert games in a row through the command line, unattended, with the bot's memory after each.

python -m tests.benchmarks.endurance sgt-mines|winemine [GAMES]
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from solver.warm_up import warm_up
from tests.live.desk import Desk
from tests.live.games import SgtMines, WineMine


def megabytes(process):
    resident = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return resident and int(resident[1]) // 1024


def main(name, games="200"):
    with tempfile.TemporaryDirectory() as folder, Desk(Path(folder)) as desk:
        warm_up()
        game = {"sgt-mines": SgtMines, "winemine": WineMine}[name](desk)
        bot = desk.start_bot("play", "--games", games, "--json")
        endings, memory = Counter(), []
        for record in map(json.loads, bot.stdout):
            endings[record["result"], re.sub(r"row \d+, column \d+", "a cell", record["reason"])] += 1
            memory.append(megabytes(bot))
        print(bot.stderr.read(), f"exit status {bot.wait()}; the game itself shows a win: {game.won()}")
    for (result, reason), count in endings.most_common():
        print(f"{count} {result}: {reason}")
    print("MB after every tenth of the games:", *memory[:: max(len(memory) // 10, 1)])


if __name__ == "__main__":
    main(*sys.argv[1:])
