"""Learning an unfamiliar game by playing it."""
