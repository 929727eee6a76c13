"""The paper's feature-based regressors (4.3). Their settings are fixed, and were not tuned on any data."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import load, save

from peerlight.ml.arrays import Floats, Vectors
from tmpi_curation.text.corpus import Corpus, Labels
from tmpi_curation.text.model import NothingToLearn, TextModel, training_targets
from tmpi_curation.text.paper.availability import WHEN_OFF, Group
from tmpi_curation.text.paper.features import Selection, extract_features
from tmpi_curation.text.paper.regressors import Trees, Weights

MOST_TEXTS_PER_TREE = 8000  # Bounds a forest's training time and stored size.


class FeatureModel(TextModel):
    regressor_type: ClassVar[type[Weights | Trees]]
    selection: Selection
    regressor: Weights | Trees
    off: frozenset[Group] = frozenset()

    @abstractmethod
    def _fit_regressor(self, matrix: Vectors, targets: Floats) -> Weights | Trees: ...

    def fit(self, corpus: Corpus, labels: Labels) -> Self:
        targets = training_targets(corpus, labels)
        known = np.isfinite(targets)
        features = extract_features(corpus, self.resources)
        self.off = features.off
        self.selection = Selection.by_variance(features, known)
        if not self.selection.names:
            raise NothingToLearn
        self.regressor = self._fit_regressor(self.selection.matrix(features)[known], targets[known])
        return self

    def predict(self, corpus: Corpus) -> Floats:
        return self.regressor.predict(self.matrix(corpus))

    def matrix(self, corpus: Corpus) -> Vectors:
        return self.selection.matrix(extract_features(corpus, self.resources))

    def notes(self) -> list[str]:
        return [str(off) for group, off in WHEN_OFF.items() if group in self.off]

    def dump(self) -> dict[str, bytes]:
        return {
            "features.json": json.dumps({"names": self.selection.names, "off": sorted(self.off)}).encode(),
            "arrays.safetensors": save({"means": self.selection.means, **vars(self.regressor)}),
        }

    def restore(self, files: Mapping[str, bytes]) -> None:
        features, arrays = json.loads(files["features.json"]), load(files["arrays.safetensors"])
        self.off = frozenset(map(Group, features["off"]))
        self.selection = Selection(features["names"], arrays.pop("means"))
        self.regressor = self.regressor_type(**arrays)


class Linear(FeatureModel):
    """With a ridge penalty: plain least squares is unstable with 768 features and a class's worth of texts."""

    name = "linear"
    regressor_type = Weights

    def _fit_regressor(self, matrix: Vectors, targets: Floats) -> Weights:
        from sklearn.linear_model import RidgeCV
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler()
        ridge = RidgeCV(alphas=np.logspace(1, 5, 9)).fit(scaler.fit_transform(matrix.astype(np.float64)), targets)
        slopes = ridge.coef_ / scaler.scale_
        return Weights(slopes, np.array([ridge.intercept_ - scaler.mean_ @ slopes]))


class DTree(FeatureModel):
    name = "dtree"
    regressor_type = Trees

    def _fit_regressor(self, matrix: Vectors, targets: Floats) -> Trees:
        from sklearn.tree import DecisionTreeRegressor

        tree = DecisionTreeRegressor(max_depth=5, min_samples_leaf=0.02, random_state=self.resources.seed)
        return Trees.of([tree.fit(matrix, targets)])


class RF(FeatureModel):
    name = "rf"
    regressor_type = Trees

    def _fit_regressor(self, matrix: Vectors, targets: Floats) -> Trees:
        from sklearn.ensemble import RandomForestRegressor

        forest = RandomForestRegressor(
            n_estimators=100,
            max_features=0.1,
            min_samples_leaf=5,
            max_depth=20,
            max_samples=min(len(targets), MOST_TEXTS_PER_TREE),
            random_state=self.resources.seed,
        )
        return Trees.of(forest.fit(np.asfortranarray(matrix), targets).estimators_)
