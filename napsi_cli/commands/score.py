"""`napsi score`: photos to scores, with no server."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from napsi_core.clinical.findings import Assessment, FoundNail, UnreadablePhotoError
from napsi_core.clinical.sites import site_fields

if TYPE_CHECKING:
    from napsi_core.clinical.findings import Explanation
    from napsi_core.vision.assessor import Assessor

PHOTO_ENDINGS = {".jpg", ".jpeg", ".mpo", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}


def score(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a photo.")] = False,
    out: Annotated[Path | None, typer.Option(file_okay=False, help="Write one annotated JPEG a photo here.")] = None,
    nail: Annotated[bool, typer.Option("--nail", help="Each picture is one nail, already cropped, tip up.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Name signs and draw Grad-CAM maps (into --out, or here).")
    ] = False,
) -> None:
    """Score photos from files or folders."""
    from napsi_core.report.wording import CAVEAT

    assessor = load_assessor()
    failed = False
    for path in _files(photos):
        try:
            assessment = (assessor.assess_nail if nail else assessor.assess)(_read(path))
        except UnreadablePhotoError as error:
            failed = True
            typer.echo(json.dumps({"file": str(path), "error": str(error)}) if as_json else f"{path}: {error}")
            continue
        why = assessor.explain([found.crop for found in assessment.nails]) if explain else None
        typer.echo(json.dumps(_record(path, assessment, why)) if as_json else _text(path, assessment, why))
        _save_pictures(path, assessment, why, out)
    if not as_json:
        typer.echo(str(CAVEAT))
    raise typer.Exit(int(failed))


def load_assessor(folder: Path | None = None) -> "Assessor":
    from napsi_core.runtime.settings import StartupError, load_settings
    from napsi_core.vision.assessor import Assessor
    from napsi_core.vision.bundle import BundleError

    try:
        return Assessor(folder or load_settings().model_dir)
    except (BundleError, StartupError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        inside = [file for file in path.rglob("[!.]*") if file.suffix.lower() in PHOTO_ENDINGS] if path.is_dir() else []
        yield from sorted(inside) or [path]


def _read(path: Path) -> bytes:
    from napsi_core.vision.decode import MAX_FILE_BYTES

    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadablePhotoError("The folder has no photos." if path.is_dir() else f"{error.strerror}.") from error


def _record(path: Path, assessment: Assessment, why: "list[Explanation] | None") -> dict[str, Any]:
    nails = [_nail_record(found, assessment) for found in assessment.nails]
    for record, explanation in zip(nails, why or [], strict=False):
        record["signs"] = sorted(explanation.signs) if record["quadrants"] else None
    size = {"width": assessment.width, "height": assessment.height}
    return {"file": str(path), "model": assessment.model, **size, "nails": nails}


def _nail_record(found: FoundNail, assessment: Assessment) -> dict[str, Any]:
    reading, marks = found.reading, found.reading.score
    limits = (assessment.width, assessment.height) * 2
    return {
        "box": [min(max(round(edge), 0), limit) for edge, limit in zip(found.plate.box, limits, strict=True)],
        "tip_deg": round(found.plate.tip_deg) % 360,
        **site_fields(found.limb, found.site),
        "state": reading.state,
        "matrix": marks and len(marks.matrix),
        "bed": marks and len(marks.bed),
        "napsi": marks and marks.napsi,
        "interval": reading.interval,
        "pigment": reading.pigment,
        "pits_visible": reading.pits_visible,
        "quadrants": marks and {"matrix": sorted(marks.matrix), "bed": sorted(marks.bed)},
    }


def _text(path: Path, assessment: Assessment, why: "list[Explanation] | None") -> str:
    from napsi_core.report import wording
    from napsi_core.report.annotated import placed_nails

    nails = [placed.nail for placed in placed_nails(assessment)]
    lines = []
    for index, nail in enumerate(nails):
        signs = why[index].signs if why and nail.score else ()
        lines.append("; ".join([wording.nail_line(nail), *([wording.signs(signs)] if signs else [])]))
    lines += filter(None, [wording.dark_band(nails), *wording.retake_tips(nails)])
    return "\n  ".join([f"{path}: {wording.headline(nails) if nails else 'no nail found'}", *lines])


def _save_pictures(path: Path, assessment: Assessment, why: "list[Explanation] | None", out: Path | None) -> None:
    if not (out or why):
        return
    from napsi_core.report.annotated import annotate_assessment, placed_nails
    from napsi_core.report.explanation import explanation_picture

    if out:
        _save_new(out, f"{path.stem}-napsi", annotate_assessment(assessment))
    explained = zip(placed_nails(assessment), why or [], strict=False)
    if scored := [(placed.nail, placed.crop, maps) for placed, maps in explained if placed.nail.reading.score]:
        _save_new(out or Path(), f"{path.stem}-why", explanation_picture(scored))


def _save_new(folder: Path, stem: str, picture: bytes) -> None:
    """Never over another file: two patients' folders may both hold a `left.jpg`."""
    target, number = folder / f"{stem}.jpg", 1
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while target.exists():
            number += 1
            target = folder / f"{stem}-{number}.jpg"
        target.write_bytes(picture)
    except OSError as error:
        raise typer.BadParameter(f"{target} can't be written: {error.strerror}.", param_hint="--out") from error
