"""The established estimators against scikit-dimension, and GRIDE and FCI against their formulas."""

import numpy as np
import pytest
import skdim
from scipy.optimize import curve_fit, minimize_scalar
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist
from scipy.special import beta, hyp2f1

import conedim

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(params=["swiss-roll", "sphere:dimension=7"])
def X(request):
    return conedim.synth(request.param, n=300, columns=10)


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "fit"),
    [
        ("MLE", {}, {}, {}),
        (
            "MLE",
            {"k": 12, "unbiased": True, "average": "median"},
            {"unbiased": True},
            {"n_neighbors": 12, "comb": "median"},
        ),
        ("MOM", {}, {}, {}),
        ("MADA", {}, {}, {}),
        ("TLE", {}, {}, {}),
        ("ESS", {"k": 30}, {}, {"n_neighbors": 30}),
        ("ESS", {"k": 30, "version": "b"}, {"ver": "b"}, {"n_neighbors": 30}),
    ],
)
def test_pointwise_methods(X, name, ours, theirs, fit):
    found = getattr(conedim, name)(**ours).fit(X)
    expected = getattr(skdim.id, name)(**theirs).fit(X, **fit)
    np.testing.assert_allclose(found.dimension_pw_, expected.dimension_pw_, rtol=1e-9)
    assert found.dimension_ == pytest.approx(expected.dimension_, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "tolerance"),
    [
        ("TwoNN", {}, {}, 1e-9),
        ("TwoNN", {"discard": 0.3}, {"discard_fraction": 0.3}, 1e-9),
        ("MiND_ML", {}, {}, 1e-4),
        ("FisherS", {}, {}, 1e-9),
        ("GRIDE", {"n1": 4}, {"n1": 4}, 1 / 300),
        ("lPCA", {"k": "all"}, {}, 0),
    ],
)
def test_global_methods(X, name, ours, theirs, tolerance):
    expected = getattr(skdim.id, name)(**theirs).fit(X).dimension_
    found = getattr(conedim, name)(**ours).fit(X).dimension_
    assert found == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize(
    ("rule", "theirs"),
    [
        ("threshold", {}),
        ("share", {"ver": "ratio", "alphaRatio": 0.95}),
        ("gap", {"ver": "maxgap"}),
        ("participation", {"ver": "participation_ratio"}),
    ],
)
def test_local_pca(X, rule, theirs):
    X = X + np.random.default_rng(0).normal(scale=0.01, size=X.shape)
    expected = skdim.id.lPCA(**theirs).fit_pw(X, n_neighbors=40).dimension_pw_
    np.testing.assert_allclose(conedim.lPCA(k=40, rule=rule).fit(X).dimension_pw_, expected)


def test_danco_on_a_ball():
    X = conedim.synth("ball:dimension=5", n=400, columns=7)
    expected = skdim.id.DANCo(random_state=0).fit(X).dimension_
    assert conedim.DANCo().fit(X).dimension_ == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(("n1", "n2"), [(1, 2), (3, 11)])
def test_gride_maximises_its_likelihood(X, n1, n2):
    distances = cKDTree(X).query(X, n2 + 1)[0]
    mu = distances[:, n2] / distances[:, n1]

    def cost(d):
        density = d * (mu**d - 1) ** (n2 - n1 - 1) / mu ** ((n2 - 1) * d + 1)
        return -np.log(density).sum()

    expected = minimize_scalar(cost, bounds=(0.5, 12), options={"xatol": 1e-9}).x
    assert conedim.GRIDE(n1=n1, n2=n2).fit(X).dimension_ == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_ph_is_within_the_scatter_of_scikit_dimension(X, alpha):
    theirs = [
        skdim.id.PH(alpha=alpha, nsteps=5, subsamples=8, random_state=seed).fit(X).dimension_
        for seed in range(6)
    ]
    found = conedim.PH(alpha=alpha).fit(X).dimension_
    assert abs(found - np.mean(theirs)) < 2 * np.std(theirs, ddof=1)


@pytest.mark.parametrize("shape", ["swiss-roll", "sphere:dimension=4"])
def test_knn_is_the_limit_of_scikit_dimension(shape):
    X = conedim.synth(shape, n=1000, columns=10)
    sizes = np.arange(40, 201, 40)
    expected = skdim.id.KNN(k=3, ps=sizes, M=100, gamma=1, random_state=0).fit(X).dimension_
    assert conedim.KNN(k=3, smallest=40, largest=200, replace=True).fit(X).dimension_ == expected


@pytest.mark.parametrize(("rows", "dimension"), [(300, 3), (40, 200)])
def test_fci_fits_the_hypergeometric_form_of_its_integral(rows, dimension):
    X = np.random.default_rng(0).random((rows, dimension))
    centred = X - X.mean(axis=0)
    distances = np.sort(pdist(centred / np.linalg.norm(centred, axis=1, keepdims=True)))

    def integral(r, d, radius):
        cosine = np.clip((r / radius) ** 2 / 2 - 1, -1, 1)
        return 0.5 + cosine * hyp2f1(0.5, 1 - d / 2, 1.5, cosine**2) / beta(0.5, d / 2)

    heights = (np.arange(len(distances)) + 0.5) / len(distances)
    expected = curve_fit(integral, distances, heights, p0=[dimension, 1])[0][0] + 1
    assert conedim.FCI().fit(X).dimension_ == pytest.approx(expected, rel=0.01)
