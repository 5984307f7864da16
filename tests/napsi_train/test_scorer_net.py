import numpy as np
import pytest
import timm
import torch

from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import Bundle
from napsi_core.vision.pixels import as_batch, scorer_view
from napsi_core.vision.scorer import Votes
from napsi_train.export import load_weights
from napsi_train.scorer_net import MARGIN, SIDE, ConvolutionBranch, ScorerNet, count_distribution, count_losses
from tests.support.photos import drawn_jpeg


def read_back(bundle):
    scorer = ScorerNet(pretrained=False).eval()
    load_weights(scorer, map(bundle.read, bundle.scorer_files))
    return scorer


@pytest.fixture(scope="module")
def shipped():
    return read_back(Bundle.open())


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


def test_the_served_files_and_the_weights_read_back_from_them_agree(shipped, crop):
    [served] = Assessor().networks.vote([crop])
    with torch.no_grad():
        outputs = [[output[0].numpy() for output in branch(pixels(crop))] for branch in shipped.children()]
    read = Votes.joined(outputs, blur=0, boldness=1)
    assert np.abs(served.quadrants - read.quadrants).mean() < 0.02
    assert np.abs(served.flags - read.flags).mean() < 0.02
    assert np.corrcoef(served.maps.ravel(), read.maps.ravel())[0, 1] > 0.95


def test_a_new_scorer_starts_from_the_pretrained_convnext(crop):
    branch = ConvolutionBranch(slice(0, 1), pretrained=True).eval()
    original = timm.create_model("convnext_atto.d2_in1k", pretrained=True)
    picture = branch.normalise(pixels(crop))
    with torch.no_grad():
        features = branch.trunk.forward_features(picture)
        torch.testing.assert_close(features, original.eval().forward_features(picture), rtol=1e-3, atol=1e-3)


def test_counts_follow_from_quadrants():
    assert count_distribution(torch.tensor([1, 0.5, 0.5, 0])).tolist() == [0, 0.25, 0.5, 0.25, 0]


def test_a_count_between_two_readings_asks_for_both():
    either = torch.tensor([0, 0.5, 0.5, 0, 0]).expand(1, 1, 2, 5)
    cross_entropy, squared_error = count_losses(either, torch.tensor([[1.5, 1.5]]))
    assert (cross_entropy.mean(), squared_error) == pytest.approx((np.log(2), 0), abs=1e-4)


def test_the_loss_squares_the_error_of_the_sum_and_skips_the_unknown():
    certain = torch.eye(5)[[1, 2]][None, None]
    assert count_losses(certain, torch.tensor([[1.0, 2.0]]))[0].sum() == pytest.approx(0, abs=1e-4)
    assert count_losses(certain, torch.tensor([[2.0, 4.0]]))[1] == 9
    assert [loss.sum() for loss in count_losses(certain, torch.tensor([[-1.0, -1.0]]))] == [0, 0]
