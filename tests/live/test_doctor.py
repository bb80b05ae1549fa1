import json
import time
import zipfile

from tests.live.desk import finish, wait_for
from tests.live.test_bystanders import Bystander
from vision.pictures import decode_picture

RED = (0, 0, 255)


def reported(records):
    """The findings by name, and the pictures in the report."""
    findings = {record["check"]: record for record in records}
    with zipfile.ZipFile(findings["report"]["detail"]) as report:
        assert json.loads(report.read("report.json"))["checks"][0] == findings["display"]
        return findings, [
            decode_picture(report.read(name)) for name in report.namelist() if name.endswith(".png")
        ]


def test_it_proves_the_machine_and_reports_only_the_practice_window(desk):
    findings, pictures = reported(desk.bot("doctor", "--play"))
    assert "won" in findings["game"]["detail"]
    assert findings["ocr"]["ok"]
    assert "F2" in findings["key"]["detail"]
    assert "goes through" in findings["marks"]["detail"]
    assert len(pictures) == 3
    assert all(max(picture.shape) < 520 for picture in pictures)


def test_a_window_over_the_game_fails_it_and_stays_out_of_the_report(desk):
    bystander = Bystander(desk, (150, 200, 200, 200), "red")
    bot = desk.start_bot("doctor", "--play", "--json")
    assert any("Opening" in line for line in bot.stderr)
    start = desk.pointer()
    # No click reaches the game meanwhile, or the bot could win before the window is there.
    with desk.swallowing_clicks():
        wait_for(lambda: desk.pointer() != start, "the first click")
        time.sleep(0.5)
        bystander.show()
        desk.window("^bystander$")
    status, records, _ = finish(bot, 120)
    findings, pictures = reported(records)
    assert (status, findings["game"]["ok"]) == (1, False)
    assert not any((picture == RED).all(axis=2).mean() > 0.02 for picture in pictures)
    assert bystander.received() == []
