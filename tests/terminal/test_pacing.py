"""Skipping pictures, on a simulated link and clock."""

import random
from collections import deque

import pytest

from termtetris.terminal.canvas import Canvas, Style
from termtetris.terminal.pacing import LinkPacer


def stream(rate, trip, jitter=0.0, deaf=(0, 0)):
    """Offer a first picture of 2,000 bytes, then 200 every frame. Returns when each one sent was drawn and shown."""
    pacer, answers, rng, free_at, pictures = LinkPacer(), deque(), random.Random(1), 0.0, []
    for frame in range(-1, 20 * 60):
        now = max(frame, 0) / 60
        while answers and answers[0][0] <= now:
            when, kind = answers.popleft()
            pacer.answered(kind, when)
        if not pacer.blocked_until(now):
            size, kind = {-1: 4, 0: 2000}.get(frame, 200), pacer.query_due(now)
            pacer.sent(size, kind, now)
            free_at = max(free_at, now) + size / rate(now)
            pictures.append((now, free_at + trip / 2))
            if kind and not deaf[0] <= now < deaf[1]:
                heard = free_at + trip + rng.random() * jitter
                answers.append((max(heard, answers[-1][0]) if answers else heard, kind))
    return pictures


def after(seconds, pictures):
    """Pictures a second until the 20th, and the longest that one was on its way."""
    delays = [shown - drawn for drawn, shown in pictures if drawn >= seconds]
    return len(delays) / (20 - seconds), max(delays)


@pytest.mark.parametrize(("trip", "jitter"), [(0, 0), (0.2, 0.2)])
def test_at_9600_baud_little_queues_and_the_line_is_used(trip, jitter):
    fps, delay = after(8, stream(lambda _: 960, trip, jitter))
    assert delay < 0.5 + trip / 2
    assert fps > 0.6 * 960 / 200


@pytest.mark.parametrize(("trip", "jitter"), [(0.001, 0), (0.3, 0), (0.2, 0.2)])
def test_a_wide_link_gets_nearly_every_picture_however_long_it_is(trip, jitter):
    assert after(5, stream(lambda _: 1e6, trip, jitter))[0] > 55


def test_it_follows_a_link_that_narrows_or_widens():
    assert after(15, stream(lambda now: 1e6 if now < 3 else 960, 0.05))[1] < 0.5
    assert after(15, stream(lambda now: 960 if now < 8 else 1e6, 0.05))[0] > 55


def test_lost_answers_do_not_slow_the_picture_for_good():
    assert after(10, stream(lambda _: 1e6, 0.05, deaf=(1, 4)))[0] > 55


def test_a_terminal_that_never_answers_gets_every_picture():
    assert after(1, stream(lambda _: 1e6, 0.05, deaf=(0, 20)))[0] == 60


def test_a_link_that_answers_at_once_is_asked_twice_a_second():
    pacer = LinkPacer()
    pacer.sent(4, "status", 0)
    pacer.answered("status", 0.001)
    assert (pacer.query_due(0.4), pacer.query_due(0.6)) == ("", "status")


def verdicts(rate, trip=0.02, jitter=0.0, stalls=(), seconds=60):
    """Play with a first picture of 6 kB, small ones and a burst every 4 s. Returns each change of verdict, and when."""
    pacer, answers, rng, free_at, changes = LinkPacer(), deque(), random.Random(1), 0.0, []
    pacer.sent(4, "status", 0)
    answers.append((trip + 4 / rate(0), "status"))
    for frame in range(1, seconds * 60):
        now = frame / 60
        while answers and answers[0][0] <= now:
            was_slow = pacer.speed.is_slow
            when, kind = answers.popleft()
            pacer.answered(kind, when)
            if pacer.speed.is_slow != was_slow:
                changes.append((pacer.speed.is_slow, when))
        if frame % 6 != 1 or pacer.blocked_until(now):
            continue
        size = 6000 if frame % 240 == 1 else 150
        for part, kind in pacer.with_queries(b"\x1b[5;5Hxxxx" * (size // 10), now):
            pacer.sent(len(part), kind, now)
            free_at = max(free_at, now) + len(part) / rate(now)
            heard = max(free_at + trip + rng.random() * jitter, answers[-1][0] if answers else 0)
            heard = next((end for start, end in stalls if start <= heard < end), heard)
            if kind:
                answers.append((heard, kind))
    return changes


@pytest.mark.parametrize(("baud", "within_s"), [(9600, 2), (56_000, 1), (90_000, 1)])
@pytest.mark.parametrize("trip", [0.002, 0.3])
def test_a_narrow_link_is_found_slow_from_the_first_picture_and_stays_so(baud, within_s, trip):
    [(is_slow, when)] = verdicts(lambda _: baud / 10, trip)
    assert is_slow
    assert when < within_s + trip


@pytest.mark.parametrize(("trip", "jitter"), [(0.001, 0), (0.8, 0), (0.2, 0.2)])
@pytest.mark.parametrize("rate", [25_000, 1e6])
def test_a_wide_link_is_never_slow_however_long_it_is(rate, trip, jitter):
    assert verdicts(lambda _: rate, trip, jitter) == []


@pytest.mark.parametrize("trip", [0.001, 0.1])
def test_a_machine_that_stalls_now_and_then_is_not_a_slow_link(trip):
    stalls = [(start + 0.01, start + 1.5) for start in range(0, 60, 6)]
    assert verdicts(lambda _: 1e6, trip, stalls=stalls) == []


def test_a_link_that_widens_counts_as_fast_only_after_a_while():
    [(first, _), (second, when)] = verdicts(lambda now: 3000 if now < 15 else 1e6)
    assert (first, second) == (True, False)
    assert 20 < when < 30


def test_skipped_pictures_leave_only_the_places_that_changed():
    canvas = Canvas(12, 4)
    for count in range(100):
        canvas.put(2, 1, "日x", Style(count))
        canvas.skip()
    assert (canvas.changes, canvas.skipped) == ([], {(1, 2), (1, 3), (1, 4)})
