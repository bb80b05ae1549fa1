"""Glyph templates, the script that draws them, and the built-in skins."""
