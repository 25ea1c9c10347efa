"""Keeping the picture current on a slow link.

A pty buffers some 20 kB, which is seconds of stale pictures. So each picture is followed by a query, whose answer
says that the picture has arrived. Drawing (never the game) is skipped while more is on its way than the link
carries in a round trip and a moment.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

QUERIES = {"status": b"\x1b[5n", "device": b"\x1b[c"}

_LEAST_RATE = 960.0  # bytes a second: 9,600 baud
_SPARE_S = 0.1  # how much may queue for the link
_LATE_S = 0.25  # an answer this far behind the quickest has queued; less may be jitter
_SILENCE_S, _LONGEST_SILENCE_S, _FIRST_ANSWER_S = 2.0, 10.0, 1.0
_QUICK_S, _QUICK_TRUST_S = 0.01, 0.5
_FAR_S = 0.15


class _Query(NamedTuple):
    kind: str
    time: float
    sent: int  # bytes, up to its own end
    arrived: int  # bytes that were known to have arrived by then


class LinkPacer:
    def __init__(self) -> None:
        self._unanswered: deque[_Query] = deque(maxlen=256)
        self._best: float | None = None  # round trip. Until a status query is answered, nothing is held back
        self._quick = False
        self._rate = _LEAST_RATE
        self._sent = self._arrived = 0
        self._news = 0.0  # when the silence began

    @property
    def far(self) -> bool:
        return self._best is not None and self._best > _FAR_S

    def query_due(self, now: float) -> str:
        """The kind of query that should follow a picture, if any."""
        if not self._unanswered:  # each answer wakes the program, so a quick link is asked only now and then
            return "" if self._quick and now - self._news < _QUICK_TRUST_S else "status"
        # Status answers are all alike. One of another kind shows whether those before it were lost or only late.
        return "device" if self._best is not None and now >= self.give_up_at() else "status"

    def sent(self, size: int, query: str, now: float) -> None:
        self._sent += size
        if query:
            if not self._unanswered or query == "device":
                self._news = now
            self._unanswered.append(_Query(query, now, self._sent, self._arrived))

    def awaits(self, kind: str) -> bool:
        return any(query.kind == kind for query in self._unanswered)

    def answered(self, kind: str, now: float) -> None:
        self._news = now
        if not self.awaits(kind):
            return
        while (query := self._unanswered.popleft()).kind != kind:
            pass
        self._arrived = query.sent
        if kind == "status":
            trip = max(now - query.time, 1e-6)
            self._best, self._quick = min(self._best or trip, trip), trip < _QUICK_S
            # A prompt answer shows that the link carries at least this much, and a late one that it carries no more.
            rate = (query.sent - query.arrived) / trip
            self._rate = max(rate, _LEAST_RATE if trip > self._best + _LATE_S else self._rate)

    def give_up_at(self) -> float:
        """When an answer is no longer to be expected."""
        if self._best is None:
            return self._news + _FIRST_ANSWER_S
        return self._news + min(_SILENCE_S + self._best + self._on_its_way() / _LEAST_RATE, _LONGEST_SILENCE_S)

    def _on_its_way(self) -> int:
        return self._sent - self._arrived

    def blocked_until(self, now: float) -> float | None:
        """None if a picture may be sent now, or else when to send one even without an answer."""
        if self._best is None or not self._unanswered:
            return None
        full = self._on_its_way() > self._rate * (self._best + _SPARE_S)
        late = now > self._unanswered[0].time + self._best + _LATE_S
        return self.give_up_at() if (full or late) and now < self.give_up_at() else None
