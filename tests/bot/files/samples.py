import json

from tests.needs import ROOT

SCREENSHOTS = ROOT / "tests" / "screenshots"
PLAYING = SCREENSHOTS / "practice-playing.png"
LABEL = json.loads(PLAYING.with_suffix(".json").read_text())
