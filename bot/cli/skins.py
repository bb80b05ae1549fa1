"""List the built-in and learned skins."""

import argparse

from rich.table import Table

from bot.cli.output import Output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", metavar="NAME", help="delete a learned skin")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each skin")


def run(args: argparse.Namespace, out: Output) -> int:
    from vision.discovery import still_unknown
    from vision.skins import load_skins, remove_skin, skin_path, skins_folder

    if args.remove is not None:
        path = remove_skin(args.remove)
        out.show(f"Removed the skin {path.stem}.")
        out.record({"removed": path.stem, "file": str(path)})
        return 0
    table = Table("Skin", "Kind", "Notes", box=None)
    for skin in load_skins(out.error):
        unknown = still_unknown(skin.look.themes[0]) if skin.learned else []
        file = str(skin_path(skin.name)) if skin.learned else None
        notes = [skin.about, f"Not yet seen: {', '.join(unknown)}" if unknown else ""]
        table.add_row(skin.name, "learned" if skin.learned else "built in", ". ".join(filter(None, notes)))
        out.record(
            {
                "name": skin.name,
                "learned": skin.learned,
                "about": skin.about,
                "file": file,
                "unknown": unknown,
            }
        )
    out.show(table)
    out.show(f"Learned skins are files in {skins_folder()}. Copy one there to use it on another machine.")
    return 0
