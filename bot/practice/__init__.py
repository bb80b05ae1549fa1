"""A small Minesweeper in the classic look, in a Tk window or on an in-memory screen."""
