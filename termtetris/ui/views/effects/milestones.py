"""Draws what marks progress and trouble: a level, a grade, a COOL, a medal, a new best, danger and garbage."""

from __future__ import annotations

from termtetris.play.moments import Moment, is_in_danger, section_number
from termtetris.terminal.canvas import Style
from termtetris.ui.views.effects.effect import NEVER, Effect, MomentEffect, Picture, scatter


class FrameColor(Effect):
    """Gives the well's border the colour of the section. In danger it is red, and has a sign on each wall."""

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        look = picture.look
        color = look.section_color(section_number(game))
        if picture.has_won:
            color = "yellow"
        elif game.over:
            color = "gray"
        elif is_in_danger(game):
            color = "red"
            style = look.chip("", "red")[1]
            picture.write_on_walls(picture.lines - 1, "!", "!", style)
        picture.wall_style = look.frame(color)
        return NEVER


class LevelPulse(MomentEffect):
    """Runs a bright pulse up the walls, as they take the colour of a new level or section."""

    kinds = ("level", "level-signal", "stage")
    frames = 24
    step = 2
    needs = "moves"
    _LENGTH = 4  # lines

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        glyph = "█" if picture.look.unicode else "#"
        gradient = picture.look.colors.gradient(picture.look.section_color(section_number(picture.game)))
        front = age * (picture.lines + self._LENGTH) // self.frames
        for behind in range(self._LENGTH):
            if 0 <= front - behind < picture.lines:
                picture.write_on_walls(front - behind, glyph, glyph, Style(gradient[behind]))


class GradeStars(MomentEffect):
    """Bursts two rings of sparks around the big figure, which stands left of the well's top."""

    kinds = ("grade",)
    frames = 40
    step = 4
    needs = "sparkles"

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        zoom = picture.zoom
        time = age / self.frames
        column = -9 * zoom
        line = picture.lines - 4 * zoom
        picture.ring(column, line, (3 + 4 * time) * zoom, "yellow", time, sparks=12)
        picture.ring(column, line, (1 + 4 * time) * zoom, "green", time, sparks=6, turn=1 / 12)


class CoolChevrons(MomentEffect):
    """Sends green chevrons up the walls for a COOL, and red ones down for a REGRET."""

    kinds = ("cool", "regret")
    frames = 40
    step = 4
    needs = "moves"
    _COUNT = 3

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        look = picture.look
        is_cool = moment.kind == "cool"
        up, down = ("▲", "▼") if look.unicode else ("^", "v")
        glyph = up if is_cool else down
        for index in range(self._COUNT):
            gone = age * (picture.lines + self._COUNT) // self.frames - index
            if 0 <= gone < picture.lines:
                line = gone if is_cool else picture.lines - 1 - gone
                picture.write_on_walls(line, glyph, glyph, look.tone("good" if is_cool else "bad"))


class MedalGlints(MomentEffect):
    """Lets stars glint to the right of the well, where the medals are."""

    kinds = ("medal",)
    frames = 60
    step = 6
    needs = "sparkles"
    _STARS = 5

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        glyphs = "·+*+"
        for index in range(self._STARS):
            life, phase = divmod(age // self.step + index, len(glyphs))
            column = picture.columns + 2 + int(24 * scatter(self.began + life, index, 0))
            line = int(picture.lines * (0.2 + 0.4 * scatter(self.began + life, index, 1)))
            glyph = glyphs[phase] if picture.look.unicode else glyphs[phase].replace("·", ".")
            picture.write_behind(column, line, glyph, picture.look.tone("gold"))


class BestConfetti(MomentEffect):
    """Lets confetti fall on both sides of the well."""

    kinds = ("best",)
    frames = 90
    step = 6
    needs = "sparkles"
    _PIECES = 20
    _COLORS = ("yellow", "orange", "yellow", "magenta", "cyan")

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        time = age / self.frames
        for index in range(self._PIECES):
            distance = 2 + 22 * picture.zoom * scatter(self.began, index, 0)
            column = -distance if index % 2 else picture.columns + distance
            line = picture.lines * (1 + 0.5 * scatter(self.began, index, 1) - 1.4 * time)
            picture.spark(column, line, self._COLORS[index % len(self._COLORS)], 0.5)


class GarbageArrows(MomentEffect):
    """Shows red arrows on the walls, beside rows of garbage that have just risen."""

    kinds = ("garbage",)
    frames = 30
    step = frames

    def begin(self, moment: Moment, frame: int) -> None:
        if self.moment and frame < self.began + self.frames:  # The rows rise one by one.
            moment = moment._replace(length=moment.length + self.moment.length)
        super().begin(moment, frame)

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        up, down = ("▲", "▼") if picture.look.unicode else ("^", "v")
        glyph = down if picture.game.rules.flipped else up
        for y in range(moment.length):
            picture.write_on_row(-1, y, glyph, picture.look.tone("bad"))
            picture.write_on_row(picture.columns, y, glyph, picture.look.tone("bad"))
