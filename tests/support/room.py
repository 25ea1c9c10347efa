"""A host and its guests, each at a `Desk`, joined by socket pairs and run on one simulated clock."""

import socket
from contextlib import ExitStack

from termtetris import load_mode
from termtetris.cli.options import given_choices
from termtetris.cli.versus import open_host
from termtetris.network.handshake import MAX_RULES_BYTES, Meeting, hello, read_welcome
from termtetris.network.link import Link
from termtetris.ui.game.network import NetworkMatch, Waiting
from tests.support.desk import Desk
from tests.support.proxy import Cable


class Room(ExitStack):
    def __init__(self, mode="versus", *sets, code=None, seed=3, name="ann"):
        super().__init__()
        self.desks, self.cables = [], []
        self.stopped = []  # the desks whose program is suspended
        self.host = desk = self._desk(name)
        self.door = open_host(desk.app.home, load_mode(mode), given_choices(None, seed, sets, ()), "0", code)
        desk.app.push(Waiting(desk.app, mode, self.door, desk.now))
        desk.turn()

    def _desk(self, name):
        desk = Desk(kitty=True)
        desk.now += 1000 * len(self.desks)  # no two machines agree on the time
        desk.app.settings.override(("profile",), name)
        self.desks.append(desk)
        self.callback(desk.app.close)
        return desk

    def call(self, delay=0.0, jitter=0.0):
        """A new connection to the host: the caller's end of it."""
        (caller, near), (far, callee) = socket.socketpair(), socket.socketpair()
        for end in (caller, near, far):
            self.enter_context(end)
        self.cables.append(Cable(near, far, delay, jitter))
        self.door.admit(callee, self.host.now)
        return caller

    def ask(self, message, **line):
        """Returns the caller's link and the host's answer."""
        link = Link(self.call(**line), 0)
        link.send(message, 0)
        return link, self.until(lambda: link.receive(0, MAX_RULES_BYTES))

    def join(self, name="bob", code="", handling=None, delay=0.15, jitter=0.05):
        self.guest = desk = self._desk("bob")
        handling = desk.app.settings.handling_patch().table["speed"] | (handling or {})
        link, answer = self.ask(hello(code, name, handling), delay=delay, jitter=jitter)
        self.cable = self.cables[-1]
        meeting = Meeting(link, *read_welcome(answer, self.door.address, code), 1)
        desk.app.push(Waiting(desk.app, "", meeting, desk.now))
        desk.turn()
        return self

    def start(self):
        for desk in (self.host, self.guest):
            desk.press("enter")
            desk.release("enter")
        self.until(lambda: all(isinstance(desk.scene, NetworkMatch) for desk in (self.host, self.guest)))
        self.sides = self.host.scene, self.guest.scene
        return self

    def wait(self, seconds):
        for _ in range(round(seconds * 30)):
            for cable in self.cables:
                cable.carry(self.host.now)
            for desk in self.desks:
                desk.now += 1 / 30
                if desk not in self.stopped:
                    desk.turn()

    def until(self, condition, seconds=120):
        for _ in range(seconds * 30):
            if found := condition():
                return found
            self.wait(1 / 30)
        raise AssertionError("it never happened:\n" + "\n".join(desk.text() for desk in self.desks))

    def finish(self):
        """Until both sides show the results and take keys."""
        self.until(lambda: not any(isinstance(desk.scene, NetworkMatch) for desk in (self.host, self.guest)))
        self.wait(1)
