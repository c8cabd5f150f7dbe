"""The map puts topics near those that they share documents with."""

import numpy as np
import pytest
from killick import _core
from scipy.spatial.distance import pdist, squareform


def map_topics(joint):
    return _core.map_topics(joint, _core.Workers(1, None))


def test_a_ring_of_topics_is_drawn_as_a_ring():
    following = np.roll(np.eye(12), 1, axis=1)
    found = map_topics((4 * np.eye(12) + following + following.T) / 72)
    beside = [sorted({(j - 1) % 12, (j + 1) % 12}) for j in range(12)]
    assert [*map(sorted, found.neighbours)] == beside
    nearest = np.argsort(squareform(pdist(found.points)))[:, 1:3]
    assert np.sort(nearest).tolist() == beside


def test_only_the_three_strongest_ties_are_neighbours():
    joint = np.eye(12)
    joint[0, 1:6] = joint[1:6, 0] = [0.02, 0.05, 0.01, 0.04, 0.03]
    joint[6:, 6:] += 0.1
    assert map_topics(joint / joint.sum()).neighbours[0] == [2, 4, 5]


@pytest.mark.parametrize("k", [1, 2, 3, 20])
def test_topics_that_never_meet_stay_apart(k):
    found = map_topics(np.eye(k) / k)
    assert found.neighbours == [[]] * k
    assert (pdist(found.points) > 0.2).all()


def test_topics_that_are_not_landmarks_lie_with_their_group():
    groups = np.arange(600) % 7 % 3
    joint = np.where(groups[:, None] == groups, 1, 0.01)
    points = np.array(map_topics(joint / joint.sum()).points)
    centres = np.array([points[groups == group].mean(axis=0) for group in range(3)])
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == groups).all()
