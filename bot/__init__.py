"""Everything with side effects: the command line, the play loop, the desktop and the practice game."""

__all__: list[str] = []
