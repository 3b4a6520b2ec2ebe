"""Each classifier and its counterpart in scikit-learn or XGBoost, over the same folds."""

import json
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from bench.harness.case import Run, program
from bench.inputs.labelled import Problem
from bench.project import RELEASE

# The paper's 300 epochs would take scikit-learn over half an hour.
EPOCHS = 5
# Some of the features are collinear, which scikit-learn's QDA refuses unless it is shrunk.
SHRINKAGE = 1e-6


class Pair(NamedTuple):
    """A classifier's name, frisson's settings where they are not the defaults, and the peer."""

    name: str
    settings: dict[str, float] | None
    peer: BaseEstimator

    @property
    def title(self) -> str:
        changed = (f", {key} {value:g}" for key, value in (self.settings or {}).items())
        return f"`{self.name}`{''.join(changed)}"

    def by_frisson(self, problem: Problem) -> Run:
        """The answer is the held-out rows' scores. The time leaves out passing the rows."""
        job = {
            "settings": {self.name: self.settings},
            "features": problem.features.tolist(),
            "labels": problem.labels.tolist(),
            "folds": [(train.tolist(), test.tolist()) for train, test in problem.folds],
        }
        run = program(RELEASE / "examples" / "time_folds", stdin=json.dumps(job))
        result = json.loads(run.answer)
        return run._replace(seconds=result["seconds"], answer=np.array(result["probabilities"]))

    def by_peer(self, problem: Problem) -> NDArray[np.float64]:
        """The held-out rows' scores."""
        scores = []
        for train, test in problem.folds:
            scaler, model = MinMaxScaler(), clone(self.peer)
            model.fit(scaler.fit_transform(problem.features[train]), problem.labels[train])
            unseen = scaler.transform(problem.features[test])
            if isinstance(model, SVC):
                scores.append(model.decision_function(unseen))
            else:
                scores.append(model.predict_proba(unseen)[:, 1])
        return np.concatenate(scores)


BOOSTED_TREES = Pair(
    "boosted-trees",
    {},
    XGBClassifier(n_estimators=100, max_depth=4, learning_rate=0.1, gamma=1, n_jobs=1),
)
PAIRS = [
    BOOSTED_TREES,
    Pair("random-forest", {}, RandomForestClassifier(random_state=0)),
    Pair("adaboost", {}, AdaBoostClassifier(random_state=0)),
    Pair("decision-tree", {}, DecisionTreeClassifier(random_state=0)),
    Pair("svm", {}, SVC()),
    Pair("svm", {"c": 1000, "gamma": 0.1}, SVC(C=1000, gamma=0.1)),
    Pair("knn", {}, KNeighborsClassifier()),
    Pair("lda", None, LinearDiscriminantAnalysis()),
    Pair(
        "qda", {"shrinkage": SHRINKAGE}, QuadraticDiscriminantAnalysis(reg_param=SHRINKAGE, tol=0)
    ),
    Pair("logistic", {}, LogisticRegression()),
    Pair(
        "network",
        {"dropout": 0, "epochs": EPOCHS},
        MLPClassifier(
            (240, 120, 60, 30, 15), "tanh", alpha=0, batch_size=5, max_iter=EPOCHS, random_state=0
        ),
    ),
]
