import math
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import conedim
from conedim.estimators import CLASSES


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", CLASSES)
def test_scikit_learn_conventions(name):
    check_estimator(getattr(conedim, name)())


def test_a_class_gives_what_the_function_does(cube):
    expected = conedim.estimate(cube, "mle", k=10, metric="manhattan")
    fitted = conedim.MLE(k=10, metric="manhattan").fit(pd.DataFrame(cube, columns=list("abcde")))
    assert (fitted.dimension_, fitted.interval_) == (expected.dimension, expected.interval)
    assert list(fitted.feature_names_in_) == list("abcde")
    np.testing.assert_array_equal(fitted.dimension_pw_, expected.pointwise)
    assert not hasattr(conedim.TwoNN().fit(cube), "dimension_pw_")


def test_a_class_ends_a_pipeline(cube):
    pipeline = make_pipeline(StandardScaler(), conedim.MLE()).set_params(mle__k=5).fit(cube)
    assert pipeline[-1].result_.estimates[0].parameters.k == 5


@pytest.mark.parametrize("name", CLASSES)
def test_too_few_points_give_nan_and_a_warning(name, cube):
    with pytest.warns(UserWarning, match="[Tt]oo few points"):
        assert math.isnan(CLASSES[name]().fit(cube[:5]).dimension_)


def test_an_unknown_parameter_is_refused():
    with pytest.raises(TypeError, match="no parameter 'K'; it takes k"):
        conedim.MLE(K=5)


@pytest.mark.skipif("CONEDIM_TEST_DATA" not in os.environ, reason="needs CONEDIM_TEST_DATA")
def test_what_a_release_pickled_opens_whole(cube):
    files = list(Path(os.environ["CONEDIM_TEST_DATA"], "released").glob("*.pickle"))
    assert files
    for file in files:
        stored = pickle.loads(file.read_bytes())
        for each in stored.values() if isinstance(stored, dict) else stored:
            assert repr(each)
            if isinstance(each, conedim.MLE):
                assert np.isfinite(each.dimension_pw_).all()
                assert each.fit(cube).dimension_ == pytest.approx(3, abs=0.4)
            else:
                assert each.per_row and each.to_dict()["verdict"] == each.verdict
