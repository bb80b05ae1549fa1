"""A script that turns a replay on standard input into JSON. Its argument is the format.

It runs in a process of its own, since ms_toollib aborts on a damaged file. It imports nothing of the bot.
"""

from __future__ import annotations

import json
import sys
from typing import Any


def unpack(kind: str, data: bytes) -> dict[str, Any]:
    import ms_toollib

    video = getattr(ms_toollib, f"{kind.title()}Video")(raw_data=list(data))
    video.parse()
    video.analyse()
    video.current_time = 1e8  # its counters speak of the moment that is being shown
    changes = []  # the start time is negative: the game's clock starts as the first click is let go
    for event in video.events:
        if event.useful_level and event.event.is_mouse():
            mouse = event.event.unwrap_mouse()
            cell = mouse.y // video.pix_size, mouse.x // video.pix_size
            changes.append(
                [cell, event.time + video.video_start_time, _packed(event.next_game_board.game_board)]
            )
    return {
        "layout": [[value < 0 for value in row] for row in video.board],
        "changes": changes,
        "clicks": video.cl,
        "player": video.player_identifier,
        "seconds": video.rtime,
    }


def _packed(rows: list[list[int]]) -> str:
    return b"".join(map(bytes, rows)).hex()


if __name__ == "__main__":
    json.dump(unpack(sys.argv[1], sys.stdin.buffer.read()), sys.stdout)
