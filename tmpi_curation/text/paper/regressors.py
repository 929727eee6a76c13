"""Fitted regressors as plain arrays: they are stored without pickle, and read the same under any scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from peerlight.ml.arrays import Floats, Ints, Vectors

# Given a column and stand-ins for it shaped (repeats, rows), the predictions with each stand-in in its place.
Replacer = Callable[[int, Vectors], Floats]


@dataclass(frozen=True, eq=False)
class Weights:
    slopes: Floats
    intercept: Floats

    def predict(self, matrix: Vectors) -> Floats:
        return matrix @ self.slopes + self.intercept

    def replacer(self, matrix: Vectors) -> Replacer:
        predictions = self.predict(matrix)
        return lambda column, values: predictions + self.slopes[column] * (values - matrix[:, column])


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees, end to end."""

    roots: Ints
    columns: Ints  # negative at a leaf
    thresholds: Floats
    children: Ints  # (nodes, 2): at or below the threshold, and above it
    values: Floats

    @classmethod
    def of(cls, estimators: Sequence[Any]) -> "Trees":
        trees = [estimator.tree_ for estimator in estimators]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]], dtype=np.int64)
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        return cls(
            roots,
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            children + np.repeat(roots, sizes)[:, None],
            np.concatenate([tree.value.ravel() for tree in trees]),
        )

    def predict(self, matrix: Vectors) -> Floats:
        rows, nodes = self._at_roots(len(matrix))
        self._descend(nodes, lambda walks, columns: matrix[rows[walks], columns])
        return self.values[nodes].reshape(len(self.roots), len(matrix)).mean(axis=0)

    def replacer(self, matrix: Vectors) -> Replacer:
        """Walks again only the paths that test the replaced column, from the first node that does."""
        rows, leaves = self._at_roots(len(matrix))
        steps = [(rows[:0], leaves[:0])]

        def read_and_note(walks: Ints, columns: Ints) -> Vectors:
            steps.append((walks, leaves[walks]))
            return matrix[rows[walks], columns]

        self._descend(leaves, read_and_note)
        visitors, visited = (np.concatenate(part) for part in zip(*steps, strict=True))
        # `unique` keeps the first visit, and sorts the visits by column.
        keys, first = np.unique(self.columns[visited] * len(rows) + visitors, return_index=True)
        predictions = self.values[leaves].reshape(len(self.roots), len(matrix)).mean(axis=0)

        def replace(column: int, values: Vectors) -> Floats:
            start, end = np.searchsorted(keys, [column * len(rows), (column + 1) * len(rows)])
            repeat, visit = np.indices((len(values), end - start)).reshape(2, -1)
            walk, nodes = visitors[first[start + visit]], visited[first[start + visit]]
            # Most words are absent from most texts, so a shuffle leaves most values as they were.
            changed = values[repeat, rows[walk]] != matrix[rows[walk], column]
            repeat, walk, nodes = repeat[changed], walk[changed], nodes[changed]
            row = rows[walk]
            new = values[repeat, row]
            self._descend(nodes, lambda w, asked: np.where(asked == column, new[w], matrix[row[w], asked]))
            moved = self.values[nodes] - self.values[leaves[walk]]
            change = np.bincount(repeat * len(matrix) + row, moved, values.size)
            return predictions + change.reshape(values.shape) / len(self.roots)

        return replace

    def _at_roots(self, count: int) -> tuple[Ints, Ints]:
        return np.tile(np.arange(count), len(self.roots)), np.repeat(self.roots, count)

    def _descend(self, nodes: Ints, read: Callable[[Ints, Ints], Vectors]) -> None:
        """Moves `nodes` down to leaves, in place. `read` gives the value that each unfinished walk is asked for."""
        walks = np.arange(len(nodes))
        while len(walks := walks[self.columns[nodes[walks]] >= 0]):
            at = nodes[walks]
            nodes[walks] = self.children[at, (read(walks, self.columns[at]) > self.thresholds[at]).astype(np.int64)]
