"""Nails, visits and courses for tests: written out, or generated."""

from datetime import UTC, datetime, timedelta
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st

from napsi_core.clinical.course import ALL_NAMES, Course, Nail, Review, Visit
from napsi_core.clinical.findings import Reading
from napsi_core.clinical.score import NailScore, NailState, Quadrant

START = datetime(2026, 1, 5, 10, tzinfo=UTC)
LEFT, RIGHT = ALL_NAMES[:5], ALL_NAMES[5:]
AWKWARD = "<b>$x$ $\\frac{$ =1+1 Мазь"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
_ids = map(str, count())


def score(matrix, bed):
    return NailScore.of(range(1, matrix + 1), range(1, bed + 1))


def review(matrix=None, bed=None, by="Reviewer"):
    """With no score, the nail is struck out."""
    return Review(None if matrix is None else score(matrix, bed), by, START)


def nail(name=None, matrix=0, bed=0, *, refused=None, pits=True, pigment=False, model="1", review=None, number=1):
    if refused:
        reading = Reading(refused, None, None, pigment, pits)
    else:
        likely = max(0, matrix + bed - 1), min(8, matrix + bed + 1)
        reading = Reading(NailState.SCORED, score(matrix, bed), likely, pigment, pits)
    return Nail(next(_ids), number, *(name or (None, None)), reading, model, review)


def nails(names, *args, **options):
    return [nail(name, *args, number=number, **options) for number, name in enumerate(names, 1)]


def visit(day, members, note=""):
    return Visit(next(_ids), START + timedelta(day), tuple(members), note)


def course(*visits, **options):
    return Course(visits, 0.7, **options)


_quadrants = st.frozensets(st.sampled_from(Quadrant))
scores = st.builds(NailScore, _quadrants, _quadrants)
_parts = st.integers(0, 4)
_any_nail = st.builds(
    nail,
    st.sampled_from([*ALL_NAMES[:4], None]),
    _parts,
    _parts,
    refused=st.sampled_from([None, None, None, NailState.BLURRED]),
    pits=st.booleans(),
    model=st.sampled_from("1112"),
    review=st.none() | st.builds(review, _parts, _parts) | st.just(review()),
)
visits = st.builds(visit, st.integers(0, 400), st.lists(_any_nail, min_size=2, max_size=8))
