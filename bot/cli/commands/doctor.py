"""Check the display, capture, pointer and permissions, and say how to mend each."""

from __future__ import annotations

import argparse
import contextlib
import io
import json
import platform
import time
import zipfile
from collections.abc import Callable, Mapping
from importlib import metadata
from pathlib import Path

from rich.text import Text

from bot import __version__
from bot.cli import checks
from bot.cli.output import Output, describe
from bot.cli.play_checks import PlayChecks
from bot.errors import BotError, Refused
from bot.events import Stop, Stopped
from vision.files import free_path, write_file
from vision.pictures import encode_picture
from vision.skins import data_folder

LIBRARIES = ("mss", "numba", "numpy", "onnxruntime", "opencv-python", "pillow", "pyautogui", "rapidocr")

Finding = dict[str, object]


def run(args: argparse.Namespace, out: Output) -> int:
    steps = {
        "display": checks.display,
        "capture": checks.capture,
        "pointer": checks.pointer,
        "windows": checks.windows,
        "overlay": checks.overlay,
        "data folder": checks.user_folder,
        "ocr": checks.ocr,
    }
    findings = _run_checks(steps, out)
    if args.play:
        with contextlib.ExitStack() as stack:
            play_checks = PlayChecks(stack)
            if all(finding["ok"] for finding in findings if finding["check"] != "ocr"):
                out.prepare_solver(guessing=False)
                out.say("Opening the practice game. Let go of the mouse: moving it stops the bot.")
                findings += _run_checks(
                    {"game": play_checks.game, "key": play_checks.key, "marks": play_checks.overlay}, out
                )
        path = free_path(data_folder() / "reports" / time.strftime("doctor-%Y-%m-%d.zip"))
        write_file(path, _report(findings, play_checks))
        out.record({"check": "report", "ok": True, "detail": str(path)})
        out.show(f"Attach {path} to a bug report. It shows nothing of your screen but the practice game.")
    return 0 if all(finding["ok"] for finding in findings) else 1


def _run_checks(steps: Mapping[str, Callable[[], str]], out: Output) -> list[Finding]:
    findings: list[Finding] = []
    refused = False
    for name, check in steps.items():
        if refused:
            break
        try:
            ok, detail = True, check()
        except Refused as error:  # each further check would ask again
            ok, detail, refused = False, str(error), True
        except (BotError, OSError) as error:
            if isinstance(error, Stopped) and error.stop is Stop.PERSON:
                raise KeyboardInterrupt from None
            ok, detail = False, describe(error)
            if any(finding["detail"] == detail for finding in findings):
                detail = "As above."
        findings.append({"check": name, "ok": ok, "detail": detail})
        out.record(findings[-1])
        out.show(Text.assemble(("ok    ", "green") if ok else ("FAIL  ", "red"), f"{name}: {detail}"))
    return findings


def _report(findings: list[Finding], play_checks: PlayChecks) -> bytes:
    """A zip file of the findings, the versions and the pictures. The person's home folder is not named."""
    versions = {
        "minesweeper-bot": __version__,
        "python": platform.python_version(),
        "system": platform.platform(),
    }
    for name in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    text = json.dumps({"versions": versions, "checks": findings, "log": play_checks.log}, indent=1)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("report.json", text.replace(json.dumps(str(Path.home()))[1:-1], "~"))
        for name, picture in play_checks.pictures.items():
            archive.writestr(f"{name}.png", encode_picture(picture))
    return data.getvalue()
