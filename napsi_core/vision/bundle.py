"""A model bundle: a folder with ONNX files and the manifest that says how to read them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from napsi_core.clinical.score import Sign

SHIPPED = Path(__file__).parent / "model"
MANIFEST = "manifest.json"
FINDER = "finder.onnx"
SCORER = "scorer"  # Each file whose name starts so holds some of the members.
FORMAT: Final = 2  # Format 1 is the same, with all members in one file.
MIN_RETAKE_SIGMA = 0.7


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


class Manifest(_Frozen):
    format: Literal[1, 2] = FORMAT
    version: str
    checksums: dict[str, str]  # SHA-256 by file name.
    passes: tuple[Pass, ...]
    scorer_side: int
    scorer_margin: float
    thresholds: Thresholds
    min_width: int  # Pixels across the plate below which a nail isn't scored.
    pit_width: int  # And below which its pits can't be seen.
    interval_spread: float
    retake_sigma: float = Field(ge=MIN_RETAKE_SIGMA)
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
        except (OSError, ValidationError) as error:
            raise BundleError(
                f"{folder} has no readable {MANIFEST}. Set NAPSI_MODEL_DIR to a folder that `napsi train` wrote, "
                "or unset it to use the shipped model."
            ) from error

    @property
    def scorer_files(self) -> list[str]:
        return [name for name in self.manifest.checksums if name.startswith(SCORER)]

    def read(self, name: str) -> bytes:
        path = self.folder / name
        data = path.read_bytes() if path.is_file() else b""
        if checksum(data) != self.manifest.checksums.get(name):
            raise BundleError(f"{path} is missing or damaged. Copy the whole bundle again, or reinstall.")
        return data

    def checked(self, name: str) -> Path:
        """The path of an intact file. Given its bytes instead, ONNX Runtime would hold on to a second copy."""
        self.read(name)
        return self.folder / name


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
