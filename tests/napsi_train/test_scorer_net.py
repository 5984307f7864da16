import numpy as np
import pytest
import torch

from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import SCORER, Bundle
from napsi_core.vision.pixels import as_batch, scorer_view
from napsi_train.export import load_weights
from napsi_train.scorer_net import MARGIN, SIDE, ScorerNet, count_distribution, count_losses
from tests.support.photos import drawn_jpeg


@pytest.fixture(scope="module")
def shipped():
    scorer = ScorerNet(pretrained=False).eval()
    load_weights(scorer, Bundle.open().read(SCORER))
    return scorer


@pytest.fixture(scope="module")
def crop():
    return Assessor().assess(drawn_jpeg(severity=1)).nails[2].crop


def pixels(crop):
    return torch.tensor(as_batch([scorer_view(crop, SIDE, MARGIN)]))


@pytest.mark.parametrize("name", ["transformer", "convolution"])
@pytest.mark.parametrize("part", [0, 1])
def test_the_closed_form_grad_cam_is_autograds(shipped, crop, name, part):
    branch = getattr(shipped, name)
    activations = branch.members.activations(branch.patches(pixels(crop)))
    [gradients] = torch.autograd.grad(branch.members.read(activations)[0][:, :, part].sum(), activations)
    expected = (gradients.mean(2, keepdim=True) * activations).sum((1, 3)).relu()
    assert expected.max() > 0
    torch.testing.assert_close(branch.members.quadrants.grad_cam(activations)[:, part], expected, rtol=1e-4, atol=1e-4)


def test_the_served_file_and_the_weights_read_back_from_it_agree(shipped, crop):
    [served] = Assessor().networks.vote([crop])
    with torch.no_grad():
        quadrants, flags, maps = (output[0].numpy() for output in shipped(pixels(crop)))
    assert np.abs(served.quadrants - quadrants).mean() < 0.02
    assert np.abs(served.flags - flags).mean() < 0.02
    assert np.corrcoef(served.maps.ravel(), maps.ravel())[0, 1] > 0.95


def test_counts_follow_from_quadrants():
    assert count_distribution(torch.tensor([1, 0.5, 0.5, 0])).tolist() == [0, 0.25, 0.5, 0.25, 0]


def test_the_loss_squares_the_error_of_the_sum_and_skips_the_unknown():
    certain = torch.eye(5)[[1, 2]][None, None]
    assert count_losses(certain, torch.tensor([[1.0, 2.0]]))[0].sum() == pytest.approx(0, abs=1e-4)
    assert count_losses(certain, torch.tensor([[2.0, 4.0]]))[1] == 9
    assert [loss.sum() for loss in count_losses(certain, torch.tensor([[-1.0, -1.0]]))] == [0, 0]
