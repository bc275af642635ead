"""Higher orders of similarity."""

import pytest

from studies.chapter4 import learning_curves, ordered_share, similarities


def test_order_one_is_the_cosine_and_only_higher_orders_tell_distant_categories_apart():
    cosines, found = similarities(0, 20)
    assert found[1] == pytest.approx(cosines, rel=1e-9)
    assert 0.35 < ordered_share(found[1]) < 0.65
    assert ordered_share(found[3]) > 0.95


def test_the_digit_network_learns_and_iterations_change_its_course():
    plain, iterated = (learning_curves(8, iterations, 1.0, 2, 300) for iterations in (0, 2))
    assert plain[:, 0].max() < 0.5
    assert plain[:, -1].min() == 1
    assert (plain != iterated).any()
