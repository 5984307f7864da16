import copy

import numpy as np
import pytest
import timm
import torch

from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import FINDER, MANIFEST, Bundle, checksum
from napsi_core.vision.pixels import as_batch, scorer_view
from napsi_train.export import load_weights, members_onnx
from napsi_train.scorer_net import MARGIN, SIDE, ConvolutionBranch, ScorerNet, count_distribution, count_losses
from tests.support.photos import drawn_jpeg


def read_back(bundle):
    scorer = ScorerNet(pretrained=False).eval()
    load_weights(scorer, map(bundle.read, bundle.scorer_files))
    return scorer


@pytest.fixture(scope="module")
def shipped():
    return read_back(Bundle.open())


class InOneFile(torch.nn.Module):
    """The scorer as bundle format 1 holds it: both branches in one graph, and the ConvNeXt's layers as convolutions."""

    def __init__(self, scorer):
        super().__init__()
        self.transformer, self.convolution = scorer.transformer, copy.deepcopy(scorer.convolution)
        trunk = timm.create_model("convnext_atto", num_classes=0)
        trunk.head, weights = torch.nn.Identity(), scorer.convolution.trunk.state_dict()
        trunk.load_state_dict({name: weights[name].reshape(each.shape) for name, each in trunk.state_dict().items()})
        self.convolution.trunk = trunk

    def forward(self, pixels):
        quadrants, flags, maps = self.transformer(pixels)
        more_quadrants, _, more_maps = self.convolution(pixels)
        return torch.cat([quadrants, more_quadrants], 1), flags, maps + more_maps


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


def assert_agree(served, scorer, crop):
    with torch.no_grad():
        quadrants, flags, maps = (output[0].numpy() for output in InOneFile(scorer).eval()(pixels(crop)))
    assert np.abs(served.quadrants - quadrants).mean() < 0.02
    assert np.abs(served.flags - flags).mean() < 0.02
    assert np.corrcoef(served.maps.ravel(), maps.ravel())[0, 1] > 0.95


def test_the_served_files_and_the_weights_read_back_from_them_agree(shipped, crop):
    assert_agree(*Assessor().networks.vote([crop]), shipped, crop)


def test_a_bundle_of_format_1_is_served_and_can_be_trained_further(shipped, crop, tmp_path):
    files = {FINDER: Bundle.open().read(FINDER), "scorer.onnx": members_onnx(InOneFile(shipped))}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    changes = {"format": 1, "checksums": {name: checksum(data) for name, data in files.items()}}
    (tmp_path / MANIFEST).write_text(Bundle.open().manifest.model_copy(update=changes).model_dump_json())
    [served] = Assessor(tmp_path).networks.vote([crop])
    assert_agree(served, shipped, crop)
    assert_agree(served, read_back(Bundle.open(tmp_path)), crop)


def test_a_new_scorer_starts_from_the_pretrained_convnext(crop):
    branch = ConvolutionBranch(slice(0, 1), pretrained=True).eval()
    original = timm.create_model("convnext_atto.d2_in1k", pretrained=True)
    picture = branch.normalise(pixels(crop))
    with torch.no_grad():
        features = branch.trunk.forward_features(picture)
        torch.testing.assert_close(features, original.eval().forward_features(picture), rtol=1e-3, atol=1e-3)


def test_counts_follow_from_quadrants():
    assert count_distribution(torch.tensor([1, 0.5, 0.5, 0])).tolist() == [0, 0.25, 0.5, 0.25, 0]


def test_the_loss_squares_the_error_of_the_sum_and_skips_the_unknown():
    certain = torch.eye(5)[[1, 2]][None, None]
    assert count_losses(certain, torch.tensor([[1.0, 2.0]]))[0].sum() == pytest.approx(0, abs=1e-4)
    assert count_losses(certain, torch.tensor([[2.0, 4.0]]))[1] == 9
    assert [loss.sum() for loss in count_losses(certain, torch.tensor([[-1.0, -1.0]]))] == [0, 0]
