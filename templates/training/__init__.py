"""Draws practice cells and screens, and trains the two models on them. The bot never imports this."""
