"""A model bundle: a folder with ONNX files and the manifest that says how to read them.

Format 2 has no namer and no focus network. It borrows the shipped ones, which work with any finder and scorer.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from napsi_core.clinical.changes import MIN_SIGMA
from napsi_core.clinical.score import Sign

SHIPPED = Path(__file__).parent / "model"
MANIFEST = "manifest.json"
FINDER = "finder.onnx"
SCORER = "scorer"  # Each file whose name starts so holds some of the members.
NAMER = "namer.onnx"
FOCUS = "focus.onnx"
FORMAT: Final = 3
_ADVICE = "Set NAPSI_MODEL_DIR to a folder that `napsi train` wrote, or unset it to use the shipped model."


class BundleError(Exception):
    """The bundle can't be used. The message names the fix."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Pass(_Frozen):
    """One look at the photo with its long side scaled to `side`, trusted for nails of these sizes in its pixels."""

    side: int
    smallest: float
    largest: float


class Thresholds(_Frozen):
    """The chances, from 0 to 1, at which each verdict is given."""

    nail: float  # The finder's confidence times the scorer's.
    toe: float
    polish: float
    partial: float
    blurred: float
    pigment: float
    sign: float
    name: float = 0.7  # Of a side and digit. It goes with the namer.


class Manifest(_Frozen):
    format: Literal[2, 3] = FORMAT
    version: str
    checksums: dict[str, str]  # SHA-256 by file name.
    passes: tuple[Pass, ...]
    scorer_side: int
    scorer_margin: float
    thresholds: Thresholds
    min_width: int  # Pixels across the plate below which a nail isn't scored.
    pit_width: int  # And below which its pits can't be seen.
    pit_blur: float = 0.013  # Nor from this much blur on, in nail widths. It goes with the focus network.
    boldness: float = 1  # Multiplies the quadrants' logits, since a mean of members shies away from 0 and 8.
    interval_spread: float
    retake_sigma: float = Field(ge=MIN_SIGMA)
    named_signs: tuple[Sign, ...]
    training: dict[str, Any]
    measured: dict[str, Any]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        try:
            return cls(folder, Manifest.model_validate_json((folder / MANIFEST).read_bytes()))
        except OSError as error:
            raise BundleError(f"{folder} has no readable {MANIFEST}. {_ADVICE}") from error
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(map(str, (*first["loc"], first["msg"])))
            raise BundleError(f"{folder / MANIFEST} can't be used ({cause}). {_ADVICE}") from error

    @property
    def scorer_files(self) -> list[str]:
        return [name for name in self.manifest.checksums if name.startswith(SCORER)]

    def read(self, name: str) -> bytes:
        return self.checked(name).read_bytes()

    def checked(self, name: str) -> Path:
        """The path of an intact file. Given its bytes instead, ONNX Runtime would hold on to a second copy."""
        if self.manifest.format == 2 and name in (NAMER, FOCUS):
            return Bundle.open().checked(name)
        path = self.folder / name
        if checksum(path.read_bytes() if path.is_file() else b"") != self.manifest.checksums.get(name):
            raise BundleError(f"{path} is missing or damaged. Copy the whole bundle again, or reinstall.")
        return path


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
