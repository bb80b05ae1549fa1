"""Skins: what is known of a game's look and habits before it is seen."""

from vision.skins.habits import Button, Face, Habits, Key, Restart, Spot, parse_restart
from vision.skins.look import CounterSpec, Example, Look, Theme
from vision.skins.skin import Skin
from vision.skins.store import (
    built_in_skins,
    check_name,
    choose_skins,
    data_folder,
    free_name,
    load_skin,
    load_skins,
    remove_skin,
    save_skin,
    select_skins,
    skin_path,
    skins_folder,
    skins_in,
)

__all__ = [
    "Button",
    "CounterSpec",
    "Example",
    "Face",
    "Habits",
    "Key",
    "Look",
    "Restart",
    "Skin",
    "Spot",
    "Theme",
    "built_in_skins",
    "check_name",
    "choose_skins",
    "data_folder",
    "free_name",
    "load_skin",
    "load_skins",
    "parse_restart",
    "remove_skin",
    "save_skin",
    "select_skins",
    "skin_path",
    "skins_folder",
    "skins_in",
]
