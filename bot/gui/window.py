"""The window's widgets and keys. What they do is the controller's."""

from __future__ import annotations

import contextlib
import sys
import tkinter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from tkinter import font, ttk

import darkdetect
import sv_ttk
from PIL import Image, ImageOps, ImageTk

from bot.desktop import hint_key
from bot.desktop.current import this_system
from bot.gui.legend import key_pictures
from bot.practice.art import tile
from solver.board import Cell
from solver.levels import LEVELS
from vision.grid import Box, Picture

TITLE = "Minesweeper bot"
WIDTH, BOARD_HEIGHT, PAD, TITLE_BAR, TASK_BAR = 520, 360, 10, 36, 48
"""These sizes are in pixels at 96 to the inch."""
EMPTY = "Open any Minesweeper game, or press Practice.\nHints coaches you, and Play plays for you."
BODY, STRONG, SMALL = "SunValleyBodyFont", "SunValleyBodyStrongFont", "SunValleyCaptionFont"
GAME_COLUMNS = {"Game": 150, "Size": 55, "Verdict": 115, "Mistakes": 70, "Time": 60, "3BV/s": 50}
"""Each column's title is mapped to its width."""


class MainWindow:
    def __init__(self, root: tkinter.Tk, actions: Mapping[str, Callable[[], None]]) -> None:
        """`actions` has a function for each button's label."""
        self.root, self._actions = root, actions
        self._zoom = max(root.winfo_fpixels("1i") / 96, 1.0)
        self._pad = self._pixels(PAD)
        self.buttons: dict[str, ttk.Button] = {}
        self._picture: Picture | None = None
        self._unfolded: tuple[str, tuple[int, int]] | None = None
        """The geometry and the least size to return to."""
        self._dark = self._dress()
        self.games, self.pace = tkinter.StringVar(root, "1"), tkinter.StringVar(root, "0")
        self.mines, self.level = tkinter.StringVar(root, ""), tkinter.StringVar(root, "beginner")
        self.ask, self.efficient = tkinter.BooleanVar(root, False), tkinter.BooleanVar(root, False)
        self._body = ttk.Frame(root, padding=(self._pad, 0, self._pad, self._pad))
        self._body.pack(fill="both", expand=True)
        self._body.columnconfigure(0, weight=1)
        self._lay_out()
        self._bind_keys()
        root.title(TITLE)
        self._icon = ImageTk.PhotoImage(Image.fromarray(tile(Cell.FLAG, 64)[..., ::-1]), master=root)
        root.iconphoto(True, str(self._icon))
        root.update_idletasks()
        width, height = root.winfo_reqwidth(), root.winfo_reqheight()
        root.minsize(width, height - self._pixels(BOARD_HEIGHT) * 2 // 3)
        height = min(height, root.winfo_screenheight() - self._pixels(TITLE_BAR + TASK_BAR + PAD))
        root.geometry(f"{width}x{height}-{self._pad}+{self._pad}")

    def show_picture(self, picture: Picture | None) -> None:
        self._picture, canvas = picture, self._canvas
        canvas.delete("all")
        width, height = max(canvas.winfo_width(), 50), max(canvas.winfo_height(), 50)
        if picture is None:
            canvas.create_text(width / 2, height / 2, text=EMPTY, justify="center", fill="#808a98", font=BODY)
            return
        image = Image.fromarray(picture[..., ::-1])
        image = ImageOps.contain(image, (width, height), Image.Resampling.LANCZOS)
        self._photo = ImageTk.PhotoImage(image, master=self.root)
        canvas.create_image(width // 2, height // 2, image=self._photo)

    def show_reason(self, text: str) -> None:
        self._reason.configure(text=text)

    def show_games(self, rows: Mapping[str, Sequence[str]], score: str) -> None:
        """The first row is selected."""
        self._list.delete(*self._list.get_children())
        for key, row in rows.items():
            self._list.insert("", "end", key, values=tuple(row))
        self._list.selection_set(list(rows)[:1])
        self._score.configure(text=score)

    @property
    def selected_game(self) -> str | None:
        return next(iter(self._list.selection()), None)

    def show_status(self, text: str) -> None:
        self._status.configure(text=text)
        self._trouble.place_forget()

    def show_trouble(self, text: str) -> None:
        """Over the foot of the board, where it has all the room that it needs and no button moves."""
        self._status.configure(text="")
        self._trouble.configure(text=text)
        self._trouble.place(relx=0, rely=1, relwidth=1, anchor="sw")

    def show_question(self, text: str) -> None:
        self._asking.configure(text=text)
        if text:
            self._question.grid()
            self.buttons["Yes"].focus_set()
        else:
            self._question.grid_remove()

    def keep_in_front(self, in_front: bool) -> None:
        # On top, it could hide the buttons of a consent dialog.
        self.root.attributes("-topmost", in_front and not this_system().asks_consent)

    def show_busy(self, busy: bool) -> None:
        for label in ("Play", "One move", "Hints", "Pick board"):
            self.buttons[label].state(["disabled" if busy else "!disabled"])
        self.buttons["Stop"].state(["!disabled" if busy else "disabled"])
        if not isinstance(self.root.focus_lastfor(), ttk.Spinbox):  # a job may start as an option is typed
            self.buttons["Stop" if busy else "Hints"].focus_set()

    @property
    def box(self) -> Box:
        """Where the window lies with its title bar, whose height Tk does not tell on every system."""
        root, bar = self.root, self._pixels(TITLE_BAR)
        return Box(
            root.winfo_rootx(), root.winfo_rooty() - bar, root.winfo_width(), root.winfo_height() + bar
        )

    def move_clear_of(self, game: Box, monitors: Sequence[Box]) -> bool:
        """To a corner of a monitor, folded down to its main buttons if need be. False if nothing helps."""
        here, pad, task_bar = self.box, self._pad, self._pixels(TASK_BAR)
        if here.gap_to(game):
            return True
        extras = sum(part.winfo_height() for part in self._extras)
        for height in (here.height, here.height - extras):
            for each in monitors:
                ys = each.y + pad, max(each.bottom - height - task_bar, each.y)
                for y, x in product(ys, (each.right - here.width - pad, each.x + pad)):
                    if Box(x, y, here.width, height).gap_to(game):
                        if height < here.height:
                            self._fold(self.root.winfo_height() - extras)
                        self.root.geometry(f"+{x}+{y}")
                        return True
        return False

    def _fold(self, height: int) -> None:
        self._unfolded = self.root.geometry(), self.root.minsize()
        for part in self._extras:
            part.grid_remove()
        self.root.minsize(self.root.winfo_width(), height)
        self.root.geometry(f"{self.root.winfo_width()}x{height}")

    def unfold(self) -> None:
        if self._unfolded:
            (geometry, least), self._unfolded = self._unfolded, None
            for part in self._extras:
                part.grid()
            self.root.minsize(*least)
            self.root.geometry(geometry)

    def _pixels(self, length: int) -> int:
        return round(length * self._zoom)

    def _dress(self) -> bool:
        """Follows the desktop's light or dark look, and says whether it is dark."""
        dark = False
        with contextlib.suppress(Exception):  # it asks whatever the desktop happens to have
            dark = bool(darkdetect.isDark())
        self.root.winfo_id()  # this creates the hidden window, which must exist to hear of the theme
        sv_ttk.set_theme("dark" if dark else "light", self.root)
        family = font.nametofont("TkDefaultFont", self.root).actual("family")
        for name in (BODY, STRONG, SMALL):
            letters = font.nametofont(name, self.root)
            letters.configure(size=self._pixels(letters.cget("size")))
            if sys.platform != "win32":
                letters.configure(family=family, weight="bold" if name == STRONG else "normal")
        self.root.update()  # the theme sets its colours from an event, and would undo those given below
        style = ttk.Style(self.root)
        style.configure("Treeview", font=SMALL, rowheight=self._pixels(19))
        style.configure("TNotebook.Tab", padding=(self._pad, self._pad // 2, self._pad, 0), height=0)
        return dark

    def _lay_out(self) -> None:
        sources = self._row()
        self._button(sources, "Practice", 4, "Toolbutton").pack(side="left")
        levels = ttk.Combobox(
            sources, textvariable=self.level, values=list(LEVELS), state="readonly", width=11
        )
        levels.pack(side="left")
        for label, underline in reversed((("Pick board", 5), ("Open…", 0), ("Paste", 1))):
            self._button(sources, label, underline, "Toolbutton").pack(side="right")
        self._lay_out_board()
        self._extras = self._body.grid_slaves()

        self._reason = self._text(BODY, lines=3)
        self._question = ttk.Frame(self._body)  # over the reason, so that no button moves
        self._question.grid(row=self._body.grid_size()[1] - 1, sticky="nsew")
        self._question.grid_remove()
        self._asking = ttk.Label(self._question, font=STRONG, wraplength=self._pixels(WIDTH // 2))
        self._asking.pack(side="left", fill="x", expand=True)
        for label in ("Yes", "No, pick another"):
            self._button(self._question, label, 0).pack(side="left", padx=(self._pad // 2, 0))

        orders = self._row()
        for column, (label, underline) in enumerate(
            (("Hints", 0), ("Play", 0), ("One move", 4), ("Stop", 0))
        ):
            button = self._button(orders, label, underline, "TButton" if column else "Accent.TButton")
            button.grid(row=0, column=column, sticky="ew", padx=(self._pad // 2 if column else 0, 0))
            orders.columnconfigure(column, weight=1, uniform="orders")
        self._status = self._text(SMALL, lines=2)

        tabs = ttk.Notebook(self._body)
        tabs.grid(sticky="ew")
        self._extras.append(tabs)
        for title, underline, lay_out in (
            ("Games", 0, self._lay_out_games),
            ("Options", 3, self._lay_out_options),
        ):
            tabs.add(page := ttk.Frame(tabs, padding=self._pad // 2), text=title, underline=underline)
            lay_out(page)
        tabs.enable_traversal()

    def _lay_out_board(self) -> None:
        back = "#2b2b2b" if self._dark else "#e9ecf1"
        self._canvas = tkinter.Canvas(self._body, background=back, highlightthickness=0)
        self._canvas.configure(width=self._pixels(WIDTH), height=self._pixels(BOARD_HEIGHT))
        self._canvas.grid(sticky="nsew", pady=(self._pad // 2, 0))
        self._body.rowconfigure(1, weight=1)
        self._canvas.bind("<Configure>", lambda _: self.show_picture(self._picture))
        # On X11, Tk's own file dialog would list the files in the dark look's white ink on a white canvas.
        self.root.bind_class("Canvas", "<Map>", f"%W configure -background {back}")
        self._trouble = tkinter.Label(self._canvas, font=BODY, justify="left", anchor="w")
        self._trouble.configure(background="#9c1c1c", foreground="white", padx=self._pad, pady=self._pad)
        self._trouble.configure(wraplength=self._pixels(WIDTH) - 2 * self._pad)
        key, self._key_photos = self._row(), []
        for meaning, picture in key_pictures(self._pixels(16)):
            self._key_photos.append(photo := ImageTk.PhotoImage(picture, master=self.root))
            ttk.Label(key, text=meaning, image=photo, compound="left", font=SMALL).pack(
                side="left", expand=True
            )

    def _lay_out_games(self, page: ttk.Frame) -> None:
        self._list = ttk.Treeview(page, columns=list(GAME_COLUMNS), show="headings", height=3)
        self._list.configure(selectmode="browse")
        for title, width in GAME_COLUMNS.items():
            self._list.heading(title, text=title, anchor="w")
            self._list.column(title, width=self._pixels(width - 3))
        bar = ttk.Scrollbar(page, command=self._list.yview)
        self._list.configure(yscrollcommand=bar.set)
        self._list.grid(row=0, column=0, columnspan=3, sticky="nsew")
        bar.grid(row=0, column=3, sticky="ns")
        for keys in ("<Double-1>", "<Return>"):
            self._list.bind(keys, lambda _: self._actions["Review"]())
        self._score = ttk.Label(page, font=SMALL, wraplength=self._pixels(WIDTH - 210))
        self._score.grid(row=1, column=0, sticky="w")
        page.columnconfigure(0, weight=1)
        for column, (label, underline) in enumerate((("Review", 0), ("Progress", 5)), 1):
            button = self._button(page, label, underline)
            button.grid(row=1, column=column, padx=(self._pad // 2, 0), pady=(self._pad // 2, 0))

    def _lay_out_options(self, page: ttk.Frame) -> None:
        ask = f"Give hints only when I ask ({hint_key.NAME})"
        for text, switch in (
            (ask, self.ask),
            ("Efficient style: flag and chord to save clicks", self.efficient),
        ):
            ttk.Checkbutton(page, text=text, variable=switch).pack(anchor="w")
        numbers = ttk.Frame(page)
        numbers.pack(anchor="w", pady=self._pad // 2)
        for label, variable, step in (
            ("Mines", self.mines, 1),
            ("Games", self.games, 1),
            ("Pace (s)", self.pace, 0.1),
        ):
            ttk.Label(numbers, text=label).pack(side="left", padx=self._pad // 2)
            box = ttk.Spinbox(numbers, textvariable=variable, from_=0, to=9999, increment=step, width=3)
            box.pack(side="left")
        ttk.Label(page, text="Leave Mines empty to have the total read from the game.", font=SMALL).pack(
            anchor="w", padx=self._pad // 2
        )

    def _row(self) -> ttk.Frame:
        row = ttk.Frame(self._body)
        row.grid(sticky="new", pady=(self._pad // 2, 0))
        return row

    def _text(self, font: str, lines: int) -> ttk.Label:
        """Room is kept for so many lines, so that the buttons stay where they are."""
        row = self._row()
        row.rowconfigure(0, minsize=lines * int(self.root.tk.call("font", "metrics", font, "-linespace")) + 2)
        label = ttk.Label(row, font=font, wraplength=self._pixels(WIDTH) - 4)
        label.grid(sticky="nw")
        row.bind("<Configure>", lambda event: label.configure(wraplength=event.width - 4))
        return label

    def _button(self, parent: ttk.Frame, label: str, underline: int, style: str = "TButton") -> ttk.Button:
        """`underline` is the place of the letter that presses it with Alt."""
        button = ttk.Button(
            parent, text=label, underline=underline, style=style, command=self._actions[label]
        )
        self.buttons[label] = button
        self._bind(f"<Alt-{label[underline].lower()}>", label)
        return button

    def _bind_keys(self) -> None:
        command = "Command" if sys.platform == "darwin" else "Control"
        for keys, label in (("<Escape>", "Stop"), (f"<{command}-o>", "Open…"), (f"<{command}-v>", "Paste")):
            self._bind(keys, label)
        self.root.bind_class("TButton", "<Return>", "ttk::button::activate %W")

    def _bind(self, keys: str, label: str) -> None:
        def press(event: tkinter.Event) -> None:
            typing = isinstance(event.widget, ttk.Spinbox) and keys.endswith("-v>")
            is_an_answer = self.buttons[label].master is self._question
            if not typing and (self._question.winfo_viewable() or not is_an_answer):
                self.buttons[label].invoke()

        self.root.bind(keys, press)
