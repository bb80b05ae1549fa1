import html.parser
import json
import re
import shutil
import subprocess

import ms_toollib
import numpy as np
import pytest

from bot.cli import main
from tests.bot.review.test_scoresheet import LAYOUT
from tests.needs import ROOT, program

RECORDING = ROOT / "tests/bot/stored/format-1"
NAME = "</script><img src=x onerror=alert(1)>\x1b[2J"
EVENTS = {"open": ("lc", "lr"), "flag": ("rc", "rr"), "chord": ("lc", "cc", "lr", "rr")}
STEP_THROUGH = """<script>
const press = key => dispatchEvent(new KeyboardEvent("keydown", {key}));
const clickTheGraphsEnd = () => $("graph").dispatchEvent(new MouseEvent("click", {clientX: innerWidth}));
const acts = [() => {}, () => press("Home"), () => $("next").click(), () => press("m"), clickTheGraphsEnd];
for (const act of acts) {
  act();
  add(document.body, "p", "seen " + $("title").textContent);
}
</script>"""


def write_replay(path, *clicks):
    video = ms_toollib.BaseVideo(ms_toollib.cal_board_numbers((-LAYOUT.astype(int)).tolist()), 16)
    for kind, row, column in (("open", 0, 0), *clicks):
        for event in EVENTS[kind]:
            video.step(event, (16 * row + 8, 16 * column + 8))
    video.player_identifier = NAME
    video.generate_evf_v4_raw_data()
    path.write_bytes(bytes(video.raw_data))
    return path


@pytest.fixture
def lost(tmp_path):
    clicks = ("flag", 3, 0), ("chord", 2, 0), ("open", 4, 3), ("flag", 3, 3), ("chord", 2, 3)
    return write_replay(tmp_path / "&amp;lost.EVF", *clicks)


@pytest.fixture
def review(capfd):
    def review(*words):
        status = main(["review", *map(str, words), "--json"])
        return status, [json.loads(line) for line in capfd.readouterr().out.splitlines()]

    return review


def test_a_replay_is_graded_with_its_chords_and_flags(lost, review):
    status, (record,) = review(lost)
    assert (status, record["result"], record["wrong_flags"]) == (0, "lost", [[3, 3]])
    assert record["3bv"] == ms_toollib.cal_bbbv(ms_toollib.cal_board_numbers((-LAYOUT.astype(int)).tolist()))
    assert [(move["cell"], move["grade"]) for move in record["moves"]] == [
        ([0, 0], "best"), ([3, 1], "proven"), ([4, 3], "needless"), ([3, 2], "blunder"),
    ]  # fmt: skip


def test_a_recording_of_the_first_release_is_graded(review):
    _, (record,) = review(RECORDING)
    assert record["result"] == "won"
    assert {move["grade"] for move in record["moves"]} == {"best", "proven"}


def test_each_click_to_no_purpose_is_a_wasted_one(tmp_path, review):
    safe = [("open", *cell) for cell in np.argwhere(~LAYOUT).tolist()[1:]]
    plain = write_replay(tmp_path / "plain.evf", *safe)
    fiddly = write_replay(tmp_path / "fiddly.evf", ("flag", 3, 0), ("flag", 3, 0), *safe)
    _, (one, other) = review(plain, fiddly)
    assert one["result"] == other["result"] == "won"
    assert 0 < one["wasted_clicks"] == other["wasted_clicks"] - 2


def test_each_bad_file_gets_its_error_and_the_rest_are_done(lost, review, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bad = {
        "cut.evf": lost.read_bytes()[:40],
        "cut.avf": b"4\x1e\x08\x0a\x1c\x06",
        "a.rmv": b"",
        "a.txt": b"1",
    }
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "empty").mkdir()
    log = shutil.copytree(RECORDING, tmp_path / "damaged") / "log.jsonl"
    log.write_text(log.read_text().replace('"cell": [0, 0]', '"cell": [0, 99]'))
    paths = [tmp_path / name for name in (*bad, "empty", "damaged", "missing.avf")]
    status, records = review(*paths, lost)
    assert status == 1
    assert [(record["file"], "error" in record) for record in records] == [
        *((str(path), True) for path in paths), (str(lost), False),
    ]  # fmt: skip
    assert not (tmp_path / "crash.log").exists()


def test_a_recording_that_was_cut_off_is_graded_as_far_as_it_goes(review, tmp_path):
    log = shutil.copytree(RECORDING, tmp_path / "game") / "log.jsonl"
    log.write_bytes(log.read_bytes()[:2000])
    status, (record,) = review(log.parent)
    assert (status, record["result"], record["3bv"]) == (0, "stopped", None)
    assert record["moves"]


def test_the_summary_answers_the_first_question_first_and_defuses_names(lost, capfd):
    assert main(["review", str(lost)]) == 0
    output = capfd.readouterr().out
    assert "the fatal click was not forced" in output.splitlines()[1]
    assert "\x1b" not in output


def test_the_page_never_overwrites_a_replay(lost):
    with pytest.raises(SystemExit, match="2"):
        main(["review", str(RECORDING), "--out", str(lost)])


@pytest.mark.live
def test_a_browser_steps_through_the_page_from_the_fatal_move_with_names_as_text(lost, review, tmp_path):
    page = tmp_path / "new folder" / "review.html"
    assert review(lost, RECORDING, "--out", page)[0] == 0
    assert not re.search(r"https?:|<link|\ssrc=\"", page.read_text(encoding="utf-8"))
    page.write_text(page.read_text(encoding="utf-8") + STEP_THROUGH, encoding="utf-8")
    flags = "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [program("chromium"), *flags, f"--user-data-dir={tmp_path}", "--dump-dom", page.as_uri()]
    tags, texts, parser = [], [], html.parser.HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout)
    assert "img" not in tags
    assert any(text.startswith(str(lost)) and text.endswith("onerror=alert(1)> [2J") for text in texts)
    assert [text[5:] for text in texts if text.startswith("seen ")] == [
        "Move 4 of 4: row 4, column 3", "Move 1 of 4: row 1, column 1", "Move 2 of 4: row 4, column 2",
        "Move 3 of 4: row 5, column 4", "The end",
    ]  # fmt: skip
