from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutscore.edit.dtw import align
from cutscore.edit.programme import Problem, solve

seeds = st.integers(0, 2**32 - 1)


@settings(max_examples=200)
@given(seeds, st.integers(1, 5), st.integers(0, 5))
def test_the_warping_is_the_cheapest_of_all(seed, music, spare):
    distances = np.random.default_rng(seed).uniform(0.3, 1, (music, footage := music + spare))

    def cost(starts):
        return sum(
            row[first:stop].sum() for row, (first, stop) in zip(distances, pairwise([*starts, footage]), strict=True)
        )

    best = min(((0, *later) for later in combinations(range(1, footage), music - 1)), key=cost)
    total, starts = align(list(distances), [0] * music)
    assert (total, tuple(starts)) == (pytest.approx(cost(best)), best)


def random_problem(rng, points, candidates, reach):
    shots = np.where(
        rng.random((points, points, candidates)) < 0.15, np.inf, rng.normal(size=(points, points, candidates))
    )
    firsts = np.sort(rng.integers(0, 2, points))
    return Problem(
        times=np.cumsum(rng.uniform(0.5, 1, points)),
        opens_section=rng.random(points) < 0.3,
        ends_from=lambda point: range(point + 1, min(point + 4, points)),
        windows=np.column_stack([firsts, firsts + candidates - 1]),
        shot_cost=lambda point, end, some: shots[point, end, some],
        join_cost=rng.normal(size=(candidates, reach)),
        section_cost=rng.random((candidates, reach)),
        longest_before=rng.uniform(0, 6, (candidates, reach)),
        may_open=rng.random(candidates) < 0.8,
        may_close=rng.random(candidates) < 0.8,
    )


def cost_of(problem, points, chosen):
    total = 0 if problem.may_open[chosen[0]] and problem.may_close[chosen[-1]] else np.inf
    for place, ((point, end), candidate) in enumerate(zip(pairwise(points), chosen, strict=True)):
        if end not in problem.ends_from(point) or candidate not in range(*problem.windows[point]):
            return np.inf
        total += problem.shot_cost(point, end, candidate)
        if place:
            if (step := candidate - chosen[place - 1] - 1) >= problem.join_cost.shape[1]:
                return np.inf
            if problem.times[point] - problem.times[points[place - 1]] > problem.longest_before[candidate, step]:
                return np.inf
            total += (
                problem.join_cost[candidate, step]
                + problem.opens_section[point] * problem.section_cost[candidate, step]
            )
    return total


@settings(max_examples=200)
@given(seeds, st.integers(2, 7), st.integers(2, 7), st.integers(1, 4))
def test_the_programme_finds_the_cheapest_edit_of_all(seed, points, candidates, reach):
    problem = random_problem(np.random.default_rng(seed), points, candidates, reach)
    best = min(
        cost_of(problem, [0, *cuts, points - 1], chosen)
        for count in range(points - 1)
        for cuts in combinations(range(1, points - 1), count)
        for chosen in combinations(range(candidates), count + 1)
    )
    solution = solve(problem)
    if best == np.inf:
        assert solution is None
    else:
        assert solution.cost == pytest.approx(best)
        assert cost_of(problem, solution.points, solution.candidates) == pytest.approx(best)
