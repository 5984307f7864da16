import numpy as np
import pytest
import torch
from torch import nn

from napsi_train import loop


class Line(loop.Trainable):
    def __init__(self, stop_after=None):
        super().__init__()
        torch.manual_seed(0)
        self.line, self.steps, self.stop_after = nn.Linear(1, 1), 0, stop_after

    def learning_rates(self):
        return [(self.line, 1.0)]

    def loss(self, batch):
        if self.steps == self.stop_after:
            raise KeyboardInterrupt
        self.steps += 1
        return (self.line(batch["x"] + torch.randn(1) / 100) - 2 * batch["x"]).square().mean()


def draw(rng):
    return {"x": rng.normal(size=1).astype(np.float32)}


def test_an_interrupted_run_ends_exactly_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY_S", 0)
    schedule, unbroken, resumed = loop.Schedule(steps=60, batch=8, rate=0.5), Line(), Line()
    loop.fit(unbroken, draw, schedule, tmp_path / "unbroken.pt")
    with pytest.raises(KeyboardInterrupt):
        loop.fit(Line(stop_after=25), draw, schedule, tmp_path / "broken.pt")
    loop.fit(resumed, draw, schedule, tmp_path / "broken.pt")
    assert resumed.steps == 35
    assert resumed.line.weight.item() == unbroken.line.weight.item() == pytest.approx(2, abs=0.1)
