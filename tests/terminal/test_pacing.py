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


def test_skipped_pictures_leave_only_the_places_that_changed():
    canvas = Canvas(12, 4)
    for count in range(100):
        canvas.put(2, 1, "日x", Style(count))
        canvas.skip()
    assert (canvas.changes, canvas.skipped) == ([], {(1, 2), (1, 3), (1, 4)})
