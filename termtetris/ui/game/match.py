"""Playing a match on this machine: rounds, the breaks between them, and pause."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from termtetris.catalog.choices import Pick
from termtetris.catalog.keymaps import COMMANDS
from termtetris.engine.buttons import IDLE, Input
from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.play.solo import circumstances
from termtetris.sound.cues import cues, marks
from termtetris.storage.input_log import InputLog
from termtetris.storage.matches import BREAK_FRAMES, Recording, outcome_of_match, verdict_for
from termtetris.storage.replays import Replay
from termtetris.storage.results import Result
from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Key
from termtetris.ui.app import App, is_press
from termtetris.ui.game.pause import (
    ADVICE_FRAMES,
    ASK_AFTER_FRAMES,
    RESUME_FRAMES,
    action_of,
    answer,
    pause_caption,
    resume_caption,
    while_resuming,
)
from termtetris.ui.game.scene import Stage
from termtetris.ui.game.seating import KEYBOARD, company, held_keys_warning, key_help, keymaps, lineup_for, ranked_apart
from termtetris.ui.keys.controller import Controller
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.views.match import MatchBanners, MatchView, Notes, match_view

if TYPE_CHECKING:
    from termtetris.bot.rival import Rival

_BOTS_ALONE_SPEED = 4


class MatchStage(Stage):
    """What a match on one machine and one over a network have in common."""

    def __init__(self, app: App, pick: Pick, recording: Recording, keys: Mapping[int, Keymap], now: float) -> None:
        super().__init__(app, pick.setup.title)
        self.pick, self.recording, self.match, self._keys = pick, recording, recording.match, keys
        self.place = recording.log.place
        self.said = MatchBanners(self.match)
        self.replay: Replay | None = None  # once it has been recorded
        self.number: int | None = None  # once it has been stored
        self.whereabouts = self.note = self.question = ""
        self.after = 0  # frames since the round was over
        self.pauses = self.lost_frames = 0
        habit = app.habit if len(keys) == 1 else None  # people who share a keyboard each have their own
        self.controllers = {place: Controller(app.keyboard, app.settings.input, habit) for place in keys}
        self._ahead: dict[int, Game] = {}  # see `Play.paint`
        self._key_time: float | None = None
        self._match_view: MatchView | None = None
        self._help: dict[tuple[int, int], tuple[str, ...]] = {}  # by player and revision of the key labels
        self.start_clock(now)

    paused = False
    resuming = 0  # frames to go

    def command(self, action: str, now: float) -> None:
        raise NotImplementedError

    def rematch(self, now: float) -> None:
        raise NotImplementedError

    def key(self, key: Key, now: float) -> None:
        """A player's key comes before a command, unless the game stands still."""
        actions = {place: action_of(key, keymap) for place, keymap in self._keys.items()}
        taken = not self.paused and any(action and action not in COMMANDS for action in actions.values())
        command, repeats = None if taken else action_of(key, self.app.keymap), self.app.keyboard.repeats
        if command in COMMANDS and repeats.is_delay(key.gap) and (repeats.delay or command == self.question):
            return  # a held key's first repeat would answer its own question
        if self.paused and self.question:
            if is_press(key) and (confirmed := answer(key, command, self.question)) is not None:
                self.command(self.question if confirmed else "pause", now)
        elif command in COMMANDS or (self.paused and key.name == "enter"):
            if is_press(key):
                self.command(command if command in COMMANDS else "pause", now)
        elif not self.paused:
            for place, controller in self.controllers.items():
                game = self.match.round.games[place]
                if heard := (while_resuming(key, actions[place], game) if self.resuming else key):
                    controller.key(heard, actions[place], game, now)
            self._key_time = now

    def buttons(self) -> frozenset[str]:
        if len(self._keys) == 1 or self.paused:
            return super().buttons()
        return frozenset().union(*(keymap.buttons for keymap in self._keys.values()))

    def must_ask(self, action: str) -> bool:
        """Whether leaving has yet to be confirmed, because it would throw much play away."""
        played = sum(each.games[self.place].clock for each in (*self.match.past, self.match.round))
        least = 0 if len(self._keys) > 1 else ASK_AFTER_FRAMES  # Q and R lie next to the first player's keys
        return self.question != action and played > least and self.match.winners() is None

    def take(self, place: int, now: float) -> Input:
        game = self.match.round.games[place]
        return IDLE if game.over else self.controllers[place].take(game, now)

    def step(self, place: int, frame_input: Input, now: float) -> None:
        game = self.match.round.games[place]
        before = marks(game)
        self._ahead.pop(place, None)
        events = self.advance(place, frame_input, now)
        self.said.note(self.match, place, events)
        if place in self._keys:
            self.app.sound(cues(before, events, game), now)

    def advance(self, place: int, frame_input: Input, now: float) -> tuple[Event, ...]:
        return self.recording.step(place, frame_input, self.match.round.due(place))

    def fell_behind(self, frames: int) -> None:
        self.lost_frames += frames

    def take_a_break(self, now: float) -> bool:
        """A frame after a round. Returns whether the next is due."""
        self.after += 1
        self._ahead.clear()
        for controller in self.controllers.values():
            controller.release_all()
        if self.match.winners() is not None:
            self.record()
            if self.after >= BREAK_FRAMES:
                self.show_results(now)
            return False
        return self.after >= BREAK_FRAMES

    def show_results(self, now: float) -> None:
        from termtetris.ui.results.match import MatchResults

        self.record()
        self.deadline = None
        self.app.replace(MatchResults(self, now))

    def record(self) -> None:
        """Save the match, once, unless it never got past the first countdown."""
        app, match = self.app, self.match
        outcome = outcome_of_match(match, self.place)
        if self.replay is None and outcome["frames"]:
            tally = {"pauses": self.pauses, "lost_frames": self.lost_frames, "note": self.note or False}
            tally |= self.controllers[self.place].help_used()
            result = Result.parse(outcome | circumstances(self.pick, app.settings.profile, app.keyboard.source) | tally)
            self.replay = Replay(match.lineup.setups[self.place], InputLog(), result, match=self.recording.log)
            self.number = number = app.records.save(self.replay)
            app.home.log(number, result)
            self.whereabouts = app.records.whereabouts(number)
        labels, ending = outcome["labels"], verdict_for(match, self.place) or self.note or "left"
        summary = f"{self.title}, with {labels['with']}: {ending}, {labels['rounds']}"
        app.exit_message = "; ".join(filter(None, (summary, self.whereabouts)))

    def close(self) -> None:
        self.record()

    def caption(self) -> tuple[str, ...]:
        return ()

    def footer(self, place: int) -> tuple[str, ...]:
        counters, glyphs = self.match.round.games[place].counters, self.app.look.glyphs
        tips = [f"{glyphs.item} item: clear it"] * (counters.get("items") == 0)
        tips += [f"{glyphs.orb} orb: clear it"] * (counters.get("orbs") == 0)
        wanted = place, self.app.keymap.revision
        if wanted not in self._help:
            self._help[wanted] = key_help(self._keys[place], self.match.round.games[place])
        return (*tips, *self._help[wanted])

    def warning(self) -> str:
        return ""

    def paint(self, canvas: Canvas) -> None:
        played = self.match.round
        if self._key_time is not None and not (self.paused or self.after or self.caption()):
            for place, controller in self.controllers.items():
                if not controller.idle or place in self._ahead:
                    ahead = played.copy()
                    ahead.step(place, controller.peek(played.games[place], self._key_time), played.due(place))
                    self._ahead[place] = ahead.games[place]
        self._key_time = None
        self._match_view = match_view(self, self._match_view, canvas, self.match)
        if self._match_view:
            notes = {
                place: Notes((), self.footer(place), keymap.first("action"), self._ahead.get(place), self.warning())
                for place, keymap in self._keys.items()
            }
            notes[self.place] = notes[self.place]._replace(caption=self.caption())
            self._match_view.paint(self.match, self.said, notes, after=self.after, hidden=self.paused)


class LocalMatch(MatchStage):
    def __init__(self, app: App, pick: Pick, seats: tuple[str, ...], now: float) -> None:
        recording = Recording(lineup_for(pick, seats, app.settings.profile), 0)
        super().__init__(app, ranked_apart(pick, company(pick, seats)), recording, keymaps(app, seats), now)
        self._chosen, self._seats = pick, seats
        self._seat_bots()

    def _seat_bots(self) -> None:
        from termtetris.bot.rival import Rival

        seed = self.match.round.games[0].seed
        self._bots: dict[int, Rival] = {
            place: Rival(seat, seed + place) for place, seat in enumerate(self._seats) if seat != KEYBOARD
        }

    def rematch(self, now: float) -> None:
        self.record()
        self.app.replace(LocalMatch(self.app, self._chosen, self._seats, now))

    @property
    def _all_out(self) -> bool:
        """Only bots are left in a round that goes on."""
        played = self.match.round
        return all(played.games[place].over for place in self._keys) and played.winners() is None

    @property
    def _lost(self) -> bool:
        return self._all_out and all(verdict_for(self.match, place) for place in self._keys)

    def key(self, key: Key, now: float) -> None:
        if key.name == "enter" and is_press(key) and self._lost and not self.paused:
            self.show_results(now)
        else:
            super().key(key, now)

    def must_ask(self, action: str) -> bool:
        return super().must_ask(action) and not self._lost

    def fell_behind(self, frames: int) -> None:
        super().fell_behind(0 if self._all_out else frames)

    def frame(self, now: float) -> None:
        played = self.match.round
        if self.resuming:
            self.resuming -= 1
        elif played.winners() is None:
            for _ in range(_BOTS_ALONE_SPEED if self._all_out else 1):
                for place, game in enumerate(played.games if played.winners() is None else ()):
                    bot = self._bots.get(place)
                    self.step(place, bot.take(game) if bot else self.take(place, now), now)
        elif self.take_a_break(now):
            self.recording.next_round()
            self._seat_bots()
            self.after = 0

    def command(self, action: str, now: float) -> None:
        if action == "pause" and self.question:
            self.question = ""
        elif action == "pause" and self.paused and not self.too_small:
            self.paused, self.resuming = False, RESUME_FRAMES
            self.start_clock(now)
        elif action in ("pause", "help") or (self.must_ask(action) and not self.too_small):
            self.interrupt()
            self.question = "" if action in ("pause", "help") else action
            if action == "help":
                from termtetris.ui.game.match_help import MatchHelp

                self.app.push(MatchHelp(self.app, self.match, self._keys))
        elif action == "restart":
            self.rematch(now)
        else:
            self.app.pop()

    def interrupt(self) -> None:
        self.pauses += not (self.paused or self.resuming)
        self.paused, self.deadline = True, None
        self._ahead.clear()
        for controller in self.controllers.values():
            controller.release_all()

    def caption(self) -> tuple[str, ...]:
        if self.paused:
            return pause_caption(self.app.keymap, self.question)
        if self.resuming:
            return resume_caption(RESUME_FRAMES - self.resuming)
        return ("OUT", "", "Enter:", "results") if self._lost else ()

    def footer(self, place: int) -> tuple[str, ...]:
        keys = self.app.keymap.first("help")
        return (*super().footer(place), *[f"{keys} help"] * (place == self.place and bool(keys)))

    def warning(self) -> str:
        early = not self.match.past and self.match.round.games[0].frame < ADVICE_FRAMES
        blind = held_keys_warning(self.app, len(self._keys))
        return "can't see two held keys: tap" if blind and (early or self.paused) else ""
