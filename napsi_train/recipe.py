"""`napsi train`: from labelled photos to a bundle that the bot can serve."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import torch

from napsi_core.vision.bundle import FINDER, FORMAT, MANIFEST, Bundle, Manifest, checksum
from napsi_core.vision.networks import Networks
from napsi_train.calibration import calibrate
from napsi_train.corpus import CorpusError, Photo, with_found_nails
from napsi_train.export import finder_onnx, load_weights, scorer_onnx
from napsi_train.finder_data import FinderViews
from napsi_train.finder_net import FinderNet
from napsi_train.loop import fit
from napsi_train.plan import Plan, set_aside
from napsi_train.scorer_data import SCORED_KINDS, Example, ScorerViews, examples_of, teach_every_flag
from napsi_train.scorer_net import MARGIN, SIDE, ScorerNet

FINDER_STEPS, TRANSFORMER_STEPS, CONVOLUTION_STEPS = 10_000, 1_800, 2_400
BATCH = 16
RATE = 2e-3
CALIBRATION_ONE_IN = 5


def train(photos: list[Photo], plan: Plan) -> Bundle:
    """What isn't trained or measured here comes from the bundle that the run starts from, or else the shipped one."""
    base = Bundle.open(plan.start)
    held_out = plan.held_out_groups(photos)
    photos = with_found_nails([photo for photo in photos if photo.group not in held_out])
    locate = Networks(base).locate
    learning: list[Example] = []
    calibrating: list[Example] = []
    for photo in photos if plan.part != "finder" else []:
        aside = plan.calibrate and set_aside(photo, CALIBRATION_ONE_IN, "calibration")
        (calibrating if aside else learning).extend(examples_of(photo, locate))
    _check_enough(photos, learning, plan)
    plan.claim(photos)
    files = {
        FINDER: base.read(FINDER) if plan.part == "scorer" else _train_finder(photos, plan, base),
        **(_scorer_files(base) if plan.part == "finder" else _train_scorer(learning, plan, base)),
    }
    for name, data in files.items():
        (plan.out / name).write_bytes(data)
    checksums = {name: checksum(data) for name, data in files.items()}
    training = {
        **{name: value for name, value in asdict(plan).items() if name in ("part", "effort", "seed", "calibrate")},
        "photos": dict(Counter(photo.source for photo in photos)),
        "held_out": sorted(held_out),
        "started_from": base.manifest.version if plan.start else None,
    }
    # Stored nails are scored again when the version changes, so it must change with the weights.
    version = f"own-{checksum(''.join(checksums.values()).encode())[:8]}"
    view = {} if plan.part == "finder" else {"scorer_side": SIDE, "scorer_margin": MARGIN}
    changes = {"format": FORMAT, "version": version, "checksums": checksums, "training": training, **view}
    manifest = base.manifest.model_copy(update=changes)
    if calibrating:
        manifest = calibrate(Networks(Bundle(plan.out, manifest)), manifest, calibrating)
    return _write(plan.out, manifest)


def _check_enough(photos: list[Photo], examples: list[Example], plan: Plan) -> None:
    if plan.part != "scorer" and not any(photo.complete and photo.nails and not photo.is_crop for photo in photos):
        raise CorpusError("The finder needs training photos in which every nail has a box. Use --part scorer.")
    if plan.part != "finder" and not any(example.label.counts for example in examples):
        raise CorpusError("There is no scored nail to train on.")
    if plan.part != "finder" and not plan.start and not teach_every_flag(examples):
        raise CorpusError(
            "These photos can't teach a new scorer to refuse polish, toenails or cut-off nails, or to flag dark bands. "
            "Add --start shipped to keep what the shipped one knows."
        )


def _train_finder(photos: list[Photo], plan: Plan, base: Bundle) -> bytes:
    torch.manual_seed(plan.seed)
    finder = FinderNet(pretrained=not plan.start)
    if plan.start:
        load_weights(finder, [base.read(FINDER)])
    fit(
        finder, FinderViews(photos), plan.schedule(FINDER_STEPS, BATCH, RATE, bfloat16=False), plan.checkpoint("finder")
    )
    return finder_onnx(finder)


def _scorer_files(bundle: Bundle) -> dict[str, bytes]:
    return {name: bundle.read(name) for name in bundle.scorer_files}


def _train_scorer(examples: list[Example], plan: Plan, base: Bundle) -> dict[str, bytes]:
    torch.manual_seed(plan.seed)
    scorer = ScorerNet(pretrained=not plan.start)
    if plan.start:
        load_weights(scorer, _scorer_files(base).values())
    # Trained on photos with no dark band, the flags would quietly forget what one looks like.
    scorer.transformer.keeps_flags = not teach_every_flag(examples)
    scored = [example for example in examples if example.kind in SCORED_KINDS]
    branches = {"transformer": (TRANSFORMER_STEPS, examples), "convolution": (CONVOLUTION_STEPS, scored)}
    for run, (name, (steps, its_examples)) in enumerate(branches.items()):
        schedule = plan.schedule(steps, BATCH, RATE, bfloat16=True, run=run)
        fit(getattr(scorer, name), ScorerViews(its_examples, SIDE, MARGIN), schedule, plan.checkpoint(name))
    return scorer_onnx(scorer)


def _write(folder: Path, manifest: Manifest) -> Bundle:
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")
    return Bundle.open(folder)
