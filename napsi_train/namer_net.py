"""The namer: a small graph network over a photo's nails. It sees only how they lie to each other, so turn and zoom
mean nothing to it, and what the finder made of each."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from napsi_core.vision.naming import EXTENT, LOOKS, PLACE, STRAY, TIP, TOE
from napsi_train.loop import Batch, Trainable

WIDTH, MESSAGE, ROUNDS = 96, 48, 3
PAIR_FEATURES = 12


def _pair_features(nails: Tensor) -> Tensor:
    """Photo × nail × other nail × feature: the other's place, direction and size, in this one's frame."""
    own, other = nails[:, :, None], nails[:, None]
    log_extent, other_extent = own[..., EXTENT].log(), other[..., EXTENT].log()
    size = ((log_extent + other_extent).mean(-1, keepdim=True) / 2).exp()
    x, y = ((other[..., PLACE] - own[..., PLACE]) / size).unbind(-1)
    sin, cos, turn = own[..., TIP].sin(), own[..., TIP].cos(), other[..., TIP] - own[..., TIP]
    right, ahead = x * cos + y * sin, x * sin - y * cos
    distance = (x**2 + y**2 + 0.01).sqrt()
    bearing = right / distance, ahead / distance
    seen_back = bearing[0] * turn.cos() - bearing[1] * turn.sin(), bearing[0] * turn.sin() + bearing[1] * turn.cos()
    place = *bearing, *seen_back, (right / 3).tanh(), (ahead / 2).tanh(), distance.log() - 1, 1 / (1 + distance)
    return torch.cat([torch.stack([*place, turn.sin(), turn.cos()], -1), 4 * (other_extent - log_extent)], -1)


class Round(nn.Module):
    """Each nail hears from every other."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.ends, self.pair = nn.Linear(WIDTH, 2 * MESSAGE), nn.Linear(MESSAGE, MESSAGE)
        self.update = nn.Sequential(nn.Linear(WIDTH + 2 * MESSAGE, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, states: Tensor, pairs: Tensor, linked: Tensor) -> tuple[Tensor, Tensor]:
        normal = self.norm(states)
        own, other = self.ends(normal).split(MESSAGE, -1)
        messages = (self.pair(pairs) + own[:, :, None] + other[:, None]).relu() * linked
        heard = torch.cat([normal, messages.sum(2) / 4, messages.amax(2)], -1)
        return states + self.update(heard), pairs + messages


class NamerNet(Trainable):
    def __init__(self) -> None:
        super().__init__()
        self.nail = nn.Linear(LOOKS.stop - LOOKS.start + 1, WIDTH)
        self.pair = nn.Sequential(nn.Linear(PAIR_FEATURES, MESSAGE), nn.ReLU(), nn.Linear(MESSAGE, MESSAGE), nn.ReLU())
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, TOE + 1))

    def logits(self, nails: Tensor) -> Tensor:
        """Rows that only fill a batch have a confidence of 0."""
        pairs, (width, length) = self.pair(_pair_features(nails)), torch.split(nails[..., EXTENT], 1, -1)
        states = self.nail(torch.cat([2 * nails[..., LOOKS] - 0.5, (length / width).log()], -1))
        is_real = (nails[..., LOOKS.start] > 0).float()
        places = is_real.cumsum(1)
        linked = (is_real[:, None] * (places[:, None] != places[:, :, None]))[..., None]
        for each in self.rounds:
            states, pairs = each(states, pairs, linked)
        logits: Tensor = self.head(states)
        return logits

    def forward(self, nails: Tensor) -> Tensor:
        logits = self.logits(nails)
        return torch.cat([logits[..., : STRAY + 1].softmax(-1), logits[..., TOE:].sigmoid()], -1)

    def learning_rates(self) -> list[tuple[nn.Module, float]]:
        return [(self, 1.0)]

    def loss(self, batch: Batch) -> Tensor:
        """`allowed` marks the names that a nail's label leaves open."""
        logits, toe = self.logits(batch["nails"]), batch["toe"]
        names = logits[..., : STRAY + 1].log_softmax(-1).masked_fill(~batch["allowed"], -1e4).logsumexp(-1)
        limb = functional.binary_cross_entropy_with_logits(logits[..., TOE], toe.clamp(min=0), reduction="none")
        return (limb * (toe >= 0) - names).sum(1).mean()
