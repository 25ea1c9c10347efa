"""Keeps the picture current on a slow link.

A pty buffers some 20 kB, which on a slow link is seconds of stale pictures. So each picture is followed by a query,
whose answer shows that the picture has arrived. Drawing is skipped while more is on its way than the link carries in
a little over one round trip. The game itself never waits.
"""

from __future__ import annotations

import re
from collections import deque
from typing import NamedTuple

from termtetris.terminal.link_speed import LATE_S, LinkSpeed

QUERIES = {"status": b"\x1b[5n", "device": b"\x1b[c"}

_LEAST_RATE = 960.0  # bytes a second, which is 9,600 baud
_SPARE_S = 0.1  # Output may queue for the link for this long.
_FIRST_ANSWER_S = 1.0  # how long to wait for a terminal that has never answered
_SILENCE_S = 2.0  # how long to wait for any other answer, beyond the time that it should take
_LONGEST_SILENCE_S = 10.0
_QUICK_S = 0.01  # A link is quick if its round trip is shorter than this.
_QUICK_TRUST_S = 0.5  # A quick link is not asked again for this long.
_FAR_S = 0.15  # A link is far if its best round trip is longer than this.
_SHORTEST_TRIP_S = 1e-6  # This guards against dividing by zero.
_MOST_UNANSWERED = 256
_PART_BYTES = 512  # A large picture is sent in parts of about this size.
_MOST_PARTS = 16
_PLACE_TO_CUT = re.compile(rb"\x1b\[[0-9;]*[Hdm]")  # A query can go before any of these without harm.


class _Query(NamedTuple):
    """A query that has been sent. `bytes_sent` and `bytes_arrived` count from the start."""

    kind: str
    time: float
    bytes_sent: int  # up to the end of this query
    bytes_arrived: int  # as far as was known when it was sent
    burst: int  # the bytes that were sent in the same moment, up to the end of this query


class LinkPacer:
    """Measures the link from the answers to queries, and says when a picture may be sent."""

    def __init__(self, speed: LinkSpeed | None = None) -> None:
        self.speed = speed or LinkSpeed()
        self._unanswered: deque[_Query] = deque(maxlen=_MOST_UNANSWERED)
        # This is None until a status query has been answered, and until then no picture is held back.
        self._best_trip_s: float | None = None
        self._is_quick = False
        self._rate = _LEAST_RATE
        self._bytes_sent = 0
        self._bytes_arrived = 0
        self._silent_since = 0.0
        self._burst = 0
        self._last_sent_at = 0.0

    @property
    def far(self) -> bool:
        """Whether even the quickest answer took long."""
        return self._best_trip_s is not None and self._best_trip_s > _FAR_S

    def query_due(self, now: float) -> str:
        """Return the kind of query that should follow a picture, or "" for none."""
        if not self._unanswered:
            # Each answer wakes the program, so a quick link is asked only now and then.
            if self._is_quick and now - self._silent_since < _QUICK_TRUST_S:
                return ""
            return "status"
        if self._best_trip_s is not None and now >= self.give_up_at():
            # Status answers are all alike. One of another kind shows whether those before it were lost or only late.
            return "device"
        return "status"

    def with_queries(self, picture: bytes, now: float) -> list[tuple[bytes, str]]:
        """Cut a picture into parts, and return each with the kind of query that should follow it.

        A large one gets several queries, because the gaps between their answers tell a slow link from a busy machine.
        """
        last_query = self.query_due(now)
        if len(picture) < 2 * _PART_BYTES or last_query == "device":
            return [(picture, last_query)]
        parts: list[tuple[bytes, str]] = []
        start = 0
        while len(parts) < _MOST_PARTS - 1 and (cut := _PLACE_TO_CUT.search(picture, start + _PART_BYTES)):
            parts.append((picture[start : cut.start()], "status"))
            start = cut.start()
        return [*parts, (picture[start:], "status")]

    def sent(self, size: int, query: str, now: float) -> None:
        """Note that `size` bytes were sent, which end with a query of this kind unless `query` is empty."""
        self._bytes_sent += size
        self._burst = self._burst + size if now == self._last_sent_at else size
        self._last_sent_at = now
        if query:
            if not self._unanswered or query == "device":
                self._silent_since = now
            self._unanswered.append(_Query(query, now, self._bytes_sent, self._bytes_arrived, self._burst))

    def awaits(self, kind: str) -> bool:
        """Say whether a query of this kind is still unanswered."""
        return any(query.kind == kind for query in self._unanswered)

    def answered(self, kind: str, now: float) -> None:
        """Note an answer. It belongs to the oldest query of its kind, and any queries before that one were lost."""
        self._silent_since = now
        if not self.awaits(kind):
            return
        query = self._unanswered.popleft()
        while query.kind != kind:
            query = self._unanswered.popleft()
        self._bytes_arrived = query.bytes_sent
        if kind == "status":
            self._measure(query, now)

    def _measure(self, query: _Query, now: float) -> None:
        """Learn the link's round trip and its rate from a query that has just been answered."""
        trip_s = max(now - query.time, _SHORTEST_TRIP_S)
        if self._best_trip_s is None or trip_s < self._best_trip_s:
            self._best_trip_s = trip_s
        self._is_quick = trip_s < _QUICK_S
        on_the_way = query.bytes_sent - query.bytes_arrived
        lateness_s = trip_s - self._best_trip_s
        self.speed.note_answer(now, lateness_s, on_the_way=on_the_way, burst=query.burst, is_quick=self._is_quick)
        rate = on_the_way / trip_s
        if lateness_s > LATE_S:  # A late answer shows that the link carries no more than this.
            self._rate = max(rate, _LEAST_RATE)
        else:  # A prompt answer shows only that it carries at least this much.
            self._rate = max(rate, self._rate)

    def give_up_at(self) -> float:
        """Return the time after which an answer is no longer to be expected."""
        if self._best_trip_s is None:
            return self._silent_since + _FIRST_ANSWER_S
        wait_s = _SILENCE_S + self._best_trip_s + self._bytes_on_the_way() / _LEAST_RATE
        return self._silent_since + min(wait_s, _LONGEST_SILENCE_S)

    def _bytes_on_the_way(self) -> int:
        return self._bytes_sent - self._bytes_arrived

    def blocked_until(self, now: float) -> float | None:
        """Return None if a picture may be sent now. Otherwise return when to send one even without an answer."""
        if self._best_trip_s is None or not self._unanswered:
            return None
        link_is_full = self._bytes_on_the_way() > self._rate * (self._best_trip_s + _SPARE_S)
        answer_is_late = now > self._unanswered[0].time + self._best_trip_s + LATE_S
        if (link_is_full or answer_is_late) and now < self.give_up_at():
            return self.give_up_at()
        return None
