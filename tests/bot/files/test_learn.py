import io

from bot.cli import main
from tests import needs


def test_a_game_of_dots_is_learned_from_a_picture_with_one_answer(monkeypatch, capsys):
    picture = str(needs.shared("screenshots/unfamiliar/minesweeper-online-03.png"))
    assert main(["check", picture]) == 1
    monkeypatch.setattr("sys.stdin", io.StringIO("7\n"))
    assert main(["learn", picture, "--name", "dots"]) == 0
    assert capsys.readouterr().err.count("Is it 7 or 8?") == 1
    assert main(["check", picture]) == 0
    assert main(["skins", "--remove", "dots"]) == 0
    assert main(["check", picture]) == 1
