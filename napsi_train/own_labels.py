"""The project's own model-made labels, added to the very photos that they were made for."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.sites import Digit, Side
from napsi_core.vision.bundle import checksum
from napsi_train.labelled import NailLabel, Photo

FOLDER = Path(__file__).parent / "labels"

Line = dict[str, Any]


def fingerprint(photo: Photo) -> str:
    """Of the picture and its boxes, since our labels count on both. A file's name says nothing of either."""
    return checksum(photo.read() + json.dumps([nail.box for nail in photo.nails]).encode())[:16]


def with_looked_at(photos: list[Photo]) -> list[Photo]:
    """Add what a model told from contact sheets: polish, pose and names."""
    return _with("looked-at.jsonl", _looked_at, photos)


def with_found_nails(photos: list[Photo]) -> list[Photo]:
    """Add the nails, directions and false alarms that an earlier finder labelled. Never for measuring."""
    return _with("found.jsonl", _found, photos)


def _with(name: str, add: Callable[[Photo, Line], Photo], photos: list[Photo]) -> list[Photo]:
    lines = {line["file"]: line for line in map(json.loads, (FOLDER / name).read_text().splitlines())}
    return [
        add(photo, line) if (line := lines.get(photo.file)) and line["fingerprint"] == fingerprint(photo) else photo
        for photo in photos
    ]


def _looked_at(photo: Photo, line: Line) -> Photo:
    nails = _named(photo.nails, line)
    if line.get("look") == "polish":
        nails = [replace(nail, flags=nail.flags | {"polish"}) for nail in nails]
    elif line.get("look") == "bare":
        nails = [replace(nail, presumed_healthy=True) for nail in nails]
    pose = {"pose": line["pose"]} if "pose" in line else {}
    return replace(photo, nails=tuple(nails), details=photo.details | pose)


def _found(photo: Photo, line: Line) -> Photo:
    nails = [
        replace(nail, plate=nail.plate.turned(tip), pointed=True) if nail.plate and tip is not None else nail
        for nail, tip in zip(photo.nails, line.get("tips", repeat(None)), strict=False)
    ]
    nails += [NailLabel(Plate(*extra["plate"]), flags=frozenset(extra["flags"])) for extra in line.get("extra", [])]
    nails = _named(tuple(nails), line)
    if line.get("healthy"):
        nails = [replace(nail, presumed_healthy=True) for nail in nails]
    decoys = photo.decoys + tuple(Plate(*plate) for plate in line.get("decoys", []))
    return replace(photo, nails=tuple(nails), complete=line.get("complete", photo.complete), decoys=decoys)


def _named(nails: tuple[NailLabel, ...], line: Line) -> list[NailLabel]:
    return [
        replace(nail, side=name[0] and Side(name[0]), digit=Digit(name[1])) if name else nail
        for nail, name in zip(nails, line.get("names", repeat(None)), strict=False)
    ]
