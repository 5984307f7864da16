import numpy as np
import pytest
import torch

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.sites import Digit, Side
from napsi_core.vision.finder import Candidate
from napsi_core.vision.naming import NAMES, as_rows
from napsi_train.labelled import NailLabel
from napsi_train.namer_data import Layout
from napsi_train.namer_net import NamerNet

PLACES = ((340, 430, 40), (130, 60, 8), (0, 0, 0), (-125, 55, 354), (-260, 200, 340))
FOUND = [Candidate(Plate(x, y, 50, 58, tip), 0.9, 0.1) for x, y, tip in PLACES]
LEFT = Layout.of(FOUND, [NailLabel(digit=digit, side=Side.LEFT) for digit in Digit], complete=True)


@pytest.fixture(scope="module")
def chances():
    torch.manual_seed(0)
    namer = NamerNet().eval()
    return lambda nails: namer(torch.tensor(nails)[None])[0].detach().numpy()


def test_turn_zoom_and_order_mean_nothing_to_it(chances):
    turned = LEFT.mapped(np.array([[0.6, 0.8], [-0.8, 0.6]]) * 7).nails[::-1].copy()
    assert chances(turned)[::-1] == pytest.approx(chances(as_rows(FOUND)), abs=1e-4)


def test_rows_that_fill_a_batch_change_nothing(chances):
    filler = np.ones((3, LEFT.nails.shape[1]), np.float32)
    filler[:, 5] = 0
    assert chances(np.concatenate([LEFT.nails, filler]))[:5] == pytest.approx(chances(LEFT.nails), abs=1e-4)


def test_a_left_hand_in_a_mirror_is_a_right_one():
    assert LEFT.allowed[:, NAMES].argmax(axis=1).tolist() == [0, 1, 2, 3, 4]
    assert LEFT.mapped(np.diag([-1, 1])).allowed[:, NAMES].argmax(axis=1).tolist() == [5, 6, 7, 8, 9]
