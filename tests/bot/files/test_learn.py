from tests import needs


def test_a_game_of_dots_is_learned_from_a_picture_with_one_answer(run):
    picture = needs.shared("screenshots/unfamiliar/minesweeper-online-03.png")
    assert run("check", picture).status == 1
    learned = run("learn", picture, "--name", "dots", stdin=b"7\n")
    assert (learned.status, learned.messages.count("Is it 7 or 8?")) == (0, 1)
    assert run("check", picture).status == 0
    assert run("skins", "--remove", "dots").status == 0
    assert run("check", picture).status == 1
