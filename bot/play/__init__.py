"""The play loop. It takes a screen, a pointer and a clock, and knows no more of the desktop."""
