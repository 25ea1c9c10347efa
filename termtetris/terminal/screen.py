"""Draws a canvas with curses. Input never passes through curses."""

from __future__ import annotations

import curses
import locale
import os
import termios
from contextlib import suppress

from termtetris.terminal.canvas import BOLD, DIM, PLAIN, REVERSE, UNDERLINE, Canvas, Paper, Style
from termtetris.terminal.output import STDOUT
from termtetris.terminal.palette import rgb
from termtetris.text import UserError, quoted

_FALLBACK_TERMS = ("xterm-256color", "xterm", "vt100")
_MOST_COLOR_PAIRS = 256  # An attribute has only 8 bits for the number of its pair.
_PALETTE_SIZE = 256
_BASIC_COLORS = 8


def has_unicode() -> bool:
    """Say whether curses can draw block characters. `sys.stdout.encoding` says UTF-8 even when it cannot."""
    with suppress(locale.Error):  # SSH may forward a locale that this machine lacks.
        locale.setlocale(locale.LC_CTYPE, "")
    return locale.nl_langinfo(locale.CODESET).upper().replace("-", "") == "UTF8"


def choose_term(fd: int) -> str:
    """Set TERM to a type that this machine has a description of, and return it."""
    asked = os.environ.get("TERM", "")
    for term in (asked, *_FALLBACK_TERMS):
        with suppress(curses.error, ValueError):
            curses.setupterm(term or "?", fd)
            if not curses.tigetstr("cup"):
                raise UserError(f"TERM={quoted(asked)} cannot move the cursor; run with TERM=xterm-256color")
            os.environ["TERM"] = term
            return term
    raise UserError("no terminal descriptions are installed; install your system's ncurses-base package")


def color_count() -> int:
    """Return how many colours may be used. Call `choose_term` first."""
    if os.environ.get("NO_COLOR"):
        return 0
    return max(curses.tigetnum("colors"), 0)


class Screen:
    """The curses window. Making one starts curses and puts the terminal in raw mode."""

    def __init__(self) -> None:
        self.unicode = has_unicode()
        self.colors = color_count()
        for name in ("LINES", "COLUMNS"):  # curses would believe these in place of the window's real size.
            os.environ.pop(name, None)
        self._shell_modes = termios.tcgetattr(STDOUT)
        self._window = curses.initscr()
        self._attributes: dict[Style, int] = {}  # the curses attribute of each style that has been drawn
        self._styles = {curses.A_NORMAL: PLAIN}  # the same, the other way round
        self._color_pairs = {(PLAIN.fg, PLAIN.bg): 0}  # the number that curses knows each pair of colours by
        self._paper = Paper()
        curses.noecho()
        curses.raw()
        curses.typeahead(-1)
        self._window.leaveok(True)
        if self.colors:
            try:
                curses.start_color()
                curses.use_default_colors()
            except curses.error:
                self.colors = 0

    def enter(self) -> None:
        """Switch to the game's screen, and hide the cursor."""
        self._window.refresh()
        with suppress(curses.error):
            curses.curs_set(0)

    def reclaim(self) -> None:
        """Set the game's terminal modes again, after another program may have changed them."""
        with suppress(curses.error):
            curses.reset_prog_mode()

    def leave(self) -> None:
        """Bring back the shell's screen. Input stays raw and unechoed until `restore_modes`."""
        with suppress(curses.error):
            curses.def_shell_mode()
        with suppress(curses.error):
            curses.endwin()

    def restore_modes(self) -> None:
        """Put back the terminal modes that the shell had."""
        with suppress(termios.error):
            termios.tcsetattr(STDOUT, termios.TCSADRAIN, self._shell_modes)

    def resize(self, width: int, height: int) -> None:
        with suppress(curses.error):
            curses.resize_term(height, width)
        self._window.clear()

    def draw(self, canvas: Canvas) -> None:
        """Draw what has changed on the canvas since it was last drawn."""
        window = self._window
        if canvas.cleared:
            if canvas.paper != self._paper:
                self._paper = canvas.paper
                self._attributes = {}
                window.bkgdset(" ", self._make_attribute(PLAIN))
            window.erase()
        changes = self._changes_after_skipping(canvas) if canvas.skipped else canvas.changes
        # This is on the way from a key to the screen, so it uses `try`, which is quicker than `suppress`.
        for x, y, text, style in changes:
            attribute = self._attributes.get(style)
            if attribute is None:
                attribute = self._make_attribute(style)
                self._attributes[style] = attribute
                self._styles.setdefault(attribute, style)
            if not self.unicode:
                text = text.encode("ascii", "replace").decode()
            try:  # noqa: SIM105
                window.addstr(y, x, text, attribute)
            except curses.error:  # The last cell of the screen is drawn, but it leaves the cursor nowhere to go.
                pass
        canvas.changes = []
        canvas.cleared = False
        try:  # noqa: SIM105
            window.refresh()
        except curses.error:
            pass

    def _changes_after_skipping(self, canvas: Canvas) -> list[tuple[int, int, str, Style]]:
        """Return the cells that look different after some pictures were skipped.

        A piece that has passed leaves blanks in its own colour. They look as they did before, but curses would send
        them, so they are left out.
        """
        canvas.skip()
        places = sorted(canvas.skipped)
        canvas.skipped = set()
        cells = ((x, y, canvas.chars[y][x], canvas.styles[y][x]) for y, x in places)
        return [(x, y, char, style) for x, y, char, style in cells if char != " " or not self._is_blank(x, y, style)]

    def _is_blank(self, x: int, y: int, style: Style) -> bool:
        """Say whether a cell of the window already looks as a space in `style` would."""
        # `inch` returns the character and its attribute in one number. Taking a space out leaves the attribute.
        shown = self._styles.get(self._window.inch(y, x) ^ ord(" "))
        if shown is None or shown.bg != style.bg or (shown.attributes | style.attributes) & REVERSE:
            return False
        # A character with a high code spills into the attribute's bits, so check that it really is a space.
        return self._window.instr(y, x, 1) == b" "

    def _make_attribute(self, style: Style) -> int:
        """Return the curses attribute for a style. Once the colour pairs run out, new ones get the default colours."""
        style = self._paper.fill_in(style)
        flags = {BOLD: curses.A_BOLD, DIM: curses.A_DIM, REVERSE: curses.A_REVERSE, UNDERLINE: curses.A_UNDERLINE}
        attribute = sum(flag for bit, flag in flags.items() if style.attributes & bit)
        if not self.colors:
            return attribute
        pair = (style.fg, style.bg)
        next_number = len(self._color_pairs)
        if pair not in self._color_pairs and next_number < min(curses.COLOR_PAIRS, _MOST_COLOR_PAIRS):
            with suppress(curses.error, ValueError, OverflowError):
                curses.init_pair(next_number, self._color_number(style.fg), self._color_number(style.bg))
                self._color_pairs[pair] = next_number
        return attribute | curses.color_pair(self._color_pairs.get(pair, 0))

    def _color_number(self, index: int) -> int:
        """Return this terminal's number for a colour of the palette.

        A direct-colour terminal takes 0xRRGGBB, except that 0 to 7 still mean the basic colours.
        """
        if self.colors > _PALETTE_SIZE and index >= _BASIC_COLORS:
            return max(rgb(index), _BASIC_COLORS)
        return index
