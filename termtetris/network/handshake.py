"""Hosting and joining: from an address to two sides that hold the same rules."""

from __future__ import annotations

import ipaddress
import os
import secrets
import select
import socket
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from termtetris import __version__
from termtetris.catalog.modes import match_rules
from termtetris.catalog.setup import Setup
from termtetris.engine import REVISION
from termtetris.network.link import SILENCE_S, Dropped, Link
from termtetris.params import Invalid, Number, Table, Text, optional
from termtetris.storage.settings import Handling
from termtetris.storage.setups import StoredLineup, plain_lineup
from termtetris.text import UserError, printable, quoted
from termtetris.versus.match import Lineup

PROTOCOL = 1
MAX_RULES_BYTES = 1 << 20
LOOPBACK = "127.0.0.1"
_MOST_CALLERS = 64
_JOIN_S = 20.0
_LONGEST_NAME, _LONGEST_CODE, LONGEST_BOARD = 20, 40, 1000
_CODE_LETTERS, _CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 8
_VERSION = {"protocol": PROTOCOL, "revision": REVISION, "release": __version__}


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, flag: str) -> Address:
    host, _, port = text.strip().rpartition(":")
    if not (port.isascii() and port.isdecimal() and len(port) <= 5 and int(port) < 65536):
        raise UserError(f"{flag} {quoted(text)}: write it as ADDRESS:PORT or PORT, with a port up to 65535")
    return Address(host.strip("[]") or LOOPBACK, int(port))


class _GuestHandling(Handling):
    soft_drop_times = optional(Number(1, 1), "Sent with a soft drop speed of the player's own.")


class Meeting(NamedTuple):
    link: Link
    lineup: Lineup
    board: str
    place: int


def _plain_code(code: str) -> str:
    return "".join(code.lower().replace("-", " ").split())


def checked_code(given: str | None) -> str:
    code = _plain_code(given or "")
    if given is not None and not (code.isascii() and code.isalnum() and len(code) <= _LONGEST_CODE):
        raise UserError(f"--code {quoted(given)}: use 1 to {_LONGEST_CODE} letters and digits")
    return code


def code_for(listening_on: str, chosen: str) -> str:
    """What a guest has to give. Only on loopback may that be nothing."""
    if chosen or ipaddress.ip_address(listening_on).is_loopback:
        return chosen
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def check_playable(setup: Setup) -> None:
    rules = match_rules(setup.rules)
    if rules.shares != "nothing" or rules.fewest > 2:
        need = f"shares a {rules.shares}" if rules.shares != "nothing" else f"needs {rules.fewest} players"
        raise UserError(f"{setup.title} {need}, so it is for one machine; use --local or --cpu")


def hello(code: str, name: str, handling: Table) -> Table:
    return {"type": "hello", "code": code, "name": name, "handling": handling} | _VERSION


def _same_version(message: Table) -> bool:
    return {key: message.get(key) for key in _VERSION} == _VERSION


class Host:
    """Waits for a guest. Callers are heard side by side, so none can hold up another."""

    def __init__(self, address: Address, code: str, welcome: Callable[[str, Table], tuple[Lineup, str]]) -> None:
        """`welcome` makes the lineup and names its ranking, given the guest's name and handling."""
        try:
            family, _, _, _, where = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)[0]
            self._listener = socket.create_server(where, family=family, backlog=_MOST_CALLERS)
        except (OSError, UnicodeError) as error:
            raise UserError(f"cannot listen on {address} ({_reason(error)}); choose another address or port") from None
        self._listener.setblocking(False)
        self.address = Address(*self._listener.getsockname()[:2])
        self.code = code_for(self.address.host, code)
        self.turned_away = ""  # why the last caller was
        self._welcome = welcome
        self._callers: list[Link] = []

    def admit(self, connection: socket.socket, now: float) -> None:
        self._callers.append(Link(connection, now))

    def poll(self, now: float, *, full: bool = False) -> Meeting | None:
        for _ in range(_MOST_CALLERS // 2):
            try:
                self.admit(self._listener.accept()[0], now)
            except OSError:
                break
        for link in self._callers.copy():
            try:
                if (said := link.receive(now)) is not None:
                    meeting = self._greet(link, said, now, full)
                    self._callers.remove(link)
                    return meeting
            except Dropped as reason:
                self.turned_away = str(reason)
                self._hang_up(link)
        while len(self._callers) > _MOST_CALLERS:  # a real guest speaks at once, so the oldest are strays
            self._hang_up(self._callers[0])
        return None

    def _hang_up(self, link: Link) -> None:
        self._callers.remove(link)
        link.close()

    def _greet(self, link: Link, said: Table, now: float, full: bool) -> Meeting:
        def refuse(reason: str, words: str) -> Dropped:
            link.send({"type": "refused", "reason": reason} | _VERSION, now)
            return Dropped(words)

        if said["type"] == "hello" and not _same_version(said):
            raise refuse("version", "has another version of termtetris")
        match said:
            case {"type": "hello", "code": str(code), "name": str(name), "handling": dict(handling)}:
                code, name = printable(_plain_code(code)), " ".join(printable(name)[:_LONGEST_NAME].split())
            case _:
                raise Dropped("did not say hello")
        if self.code and not secrets.compare_digest(code.encode(), self.code.encode()):
            raise refuse("code", "gave a wrong code")
        if full:
            raise refuse("full", "came too late")
        try:
            _GuestHandling.parse(handling)
            lineup, board = self._welcome(name or "guest", handling)
        except (Invalid, UserError):
            raise refuse("handling", "sent settings that cannot be used") from None
        link.send({"type": "welcome", "board": board, "lineup": plain_lineup(lineup)} | _VERSION, now)
        return Meeting(link, lineup, board, 0)

    def close(self) -> None:
        for link in self._callers:
            link.close()
        self._callers.clear()
        self._listener.close()


def join(address: Address, code: str, name: str, handling: Table) -> Meeting:
    """This one waits, since there is no game to hold up yet."""
    try:
        link = Link(socket.create_connection(address, SILENCE_S), monotonic())
    except (OSError, UnicodeError) as error:
        raise UserError(
            f"cannot reach {address} ({_reason(error)}); check the address, and that it is hosting"
        ) from None
    try:
        link.send(hello(code, name, handling), monotonic())
        give_up = monotonic() + _JOIN_S
        while (answer := link.receive(monotonic(), MAX_RULES_BYTES)) is None:
            if monotonic() > give_up:
                raise Dropped("did not send the rules")
            select.select([link.socket], [], [], 0.05)
        return Meeting(link, *read_welcome(answer, address, code), 1)
    except BaseException as fault:
        link.close()
        if isinstance(fault, Dropped):
            raise UserError(f"{address} {fault}; check that termtetris is hosting there") from None
        raise


def read_welcome(answer: Table, address: Address, code: str) -> tuple[Lineup, str]:
    if answer["type"] in ("welcome", "refused") and not _same_version(answer):
        theirs = quoted(answer.get("release"))
        raise UserError(
            f"{address} has another version of termtetris, {theirs}; both sides need the same ({__version__} here)"
        )
    if answer["type"] == "refused":
        reasons = {
            "code": f"{'refused the' if code else 'needs a'} join code; give the one on its screen with --code",
            "full": "has a guest already; try again when that match is over",
        }
        raise UserError(
            f"{address} {reasons.get(str(answer.get('reason')), 'refused the handling settings; check them')}"
        )
    with suppress(Invalid, UserError, RecursionError):
        lineup = StoredLineup.parse(answer.get("lineup")).lineup()
        check_playable(lineup.setups[0])
        if answer["type"] == "welcome" and len(lineup.names) == 2:
            return lineup, Text(LONGEST_BOARD).parse(answer.get("board"))
    raise Dropped("sent rules that cannot be played")


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return str(getattr(error, "strerror", None) or error)
