"""The numbers on which the meaning of a cell turns, each with its reason.

Scores and costs are in nats: a meaning that is 1 ahead is e times as likely. Distances between tiles or
glyphs are in tolerances: 1 is how far two cuts of the same thing differ after zooming and saving.
"""

# Grouping

SAME_TILE = 1.0
"""Plain cells nearer than this are one group. The faintest real covered and blank tiles lie 2 apart."""
SAME_MARK = 14
"""Grey levels. Bare tiles differ if one has a dot or a dash that stands out by so much more."""
SAME_GLYPH = 0.5
"""Glyphs nearer than this are one group, if their scores agree too. A 5 and a 6 can lie 1 apart."""
NEIGHBOURING_TILE = 2.5
"""Plain neighbours nearer than this are the same tile under another light: a gradient, a shadow, a hover."""
SHADOW = 40
"""Grey levels that a change of lighting by a factor of e counts as, so that a quarter is one such step."""
SEAMLESS = 3
"""Grey levels. A cell that varies less, edges included, shows no line to part it from its neighbour."""
BLEMISH = 22
"""Grey levels by which a bare cell may be more uneven than twice its fellows. JPEG's ringing stays below."""

# Evidence

LEAST_SCORE = -9.0
"""No one source may rule a meaning out by more, so that the others and the rules can overrule it."""
UNREADABLE_SCORE = -5.0
"""What a meaning must beat. A tile reaches it 3.2 tolerances from the skin's."""
UNKNOWN_TILE = 2.0
"""The distance granted to a kind of tile of which there is no example: worse than a match, but readable."""
GLYPH_TRUST = 0.1
"""Of a glyph's own scores, what is added to the board model's. Real games mislead less than drawn ones."""
FAIR_OUTLINE = 0.9
"""The likeness to a template at which an outline speaks neither for a symbol nor against it."""
SAME_INK, OTHER_INK = 0.17, 0.4
"""A glyph's distance from an ink, as a share of the ink's contrast. JPEG moves thin strokes by up to 0.3."""

# Choosing a skin

CLOSE_FIT = 1.15
"""The mean distance of a board from a skin up to which it is that game. In the reference pictures the
games themselves lie within 1.1, and look-alikes begin at 1.17."""
OWN_FIT = 0.75
"""The same for a skin of the game's own pixels, which lies within 0.1 at its own zoom. Other games begin at
0.85. Where numbers are no digits nothing reads them but the skin, so that gets the wider limit."""

# Decoding

CLEAR_LEAD = 1.2
"""A meaning that leads the runner-up by less leaves its cells unreadable."""
BROKEN_NUMBER = 3.0
"""The cost of a number that its neighbours contradict. A pointer or a pressed cell can cause a few."""
BLANK_BESIDE_COVERED = 1.0
"""Likely an error, but a wrong flag that was taken off leaves one, and some games open no areas."""
ODD_FLAG = 0.8
"""The cost of a flag that no number touches, or that the numbers prove wrong. People do place a few."""
MINE_LEFT_HIDDEN = 1.0
"""The cost of each proven mine that stays covered while several are shown: those may be flags."""
LONE_CROSS = 2.5
"""The cost of a crossed-out flag where no mine shows. A few games mark the mine that was hit so."""
LIKELY_GAME = 2.0
"""The board model's log-odds from which a grid with no skin is a game, and no table or puzzle."""
MOST_BROKEN = 6
"""With more numbers in conflict than one pressed cell explains, the grid is no whole board."""
FEWEST_NUMBERS = 5
"""Fewer numbers obey the rules by chance."""
FEW_HIDDEN = 3
"""A pointer or a shadow hides up to this many cells. More are under a window or a banner."""
