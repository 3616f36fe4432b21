"""Positions, models and likelihoods."""

import pickle

import numpy
import pandas
import pytest

import planfit
from planfit import InputError, Likelihood, Model, Position

# x wins at d4.
THREAT = Position("xxx....../oo......./........./o........")
MAIN = Model("main")


def changed(**values: float) -> dict[str, float]:
    return {**dict(zip(MAIN.parameters, MAIN.typical)), **values}


def test_a_position_knows_its_moves_and_draws_itself() -> None:
    assert (THREAT.to_move, THREAT.shape, len(THREAT.moves)) == ("x", (4, 9), 30)
    assert THREAT.after("d4").winner == "x"
    assert THREAT._repr_svg_() != Position()._repr_svg_()
    assert pickle.loads(pickle.dumps(THREAT)) == THREAT
    with pytest.raises(InputError, match="a4"):
        THREAT.after("a4")


def test_arrays_are_laid_out_like_the_board() -> None:
    shares = MAIN.move_probabilities([THREAT, Position()], changed(drop_rate=0, w_4=15, lapse_rate=0.3), searches=200)
    assert shares.shape == (2, 4, 9)
    assert shares.sum(axis=(1, 2)) == pytest.approx([1, 1])
    assert (shares[0, 0, 0], shares[0, 0, 3], shares[0, 3, 8]) == pytest.approx((0, 0.71, 0.01), abs=0.005)
    values = planfit.move_values(THREAT, nodes=1000)
    assert values[0, 3] == 1 and numpy.isnan(values[0, 0])


def test_a_search_gives_its_tree() -> None:
    search = MAIN.search(Position(), changed(stop_prob=0.01))
    assert search.move in Position().moves
    assert len(search.tree) == search.iterations > 1
    assert search.tree.parent.isna().tolist() == [True] + [False] * (search.iterations - 1)


def test_depth_is_that_of_metrics(fits: planfit.Result) -> None:
    rows = fits.params[["participant", *MAIN.parameters]].assign(stop_prob=[0.2, 0.01])
    depth, metrics = MAIN.planning_depth(rows), planfit.metrics(params=rows).metrics
    assert depth.value[0] + 1 < depth.value[1]
    assert (abs(depth.value - metrics.planning_depth) < 4 * numpy.hypot(depth.se, metrics.planning_depth_se)).all()


def test_the_likelihoods_agree_with_loglik(trials: pandas.DataFrame) -> None:
    vector = changed(stop_prob=0.05)
    likelihood = Likelihood(trials)
    sampled = likelihood.sampled(vector, repeats=50)
    scores = planfit.loglik(trials.assign(participant="all"), params=pandas.DataFrame([vector]), repeats=50).summary
    assert sampled.value == pytest.approx(-scores.nll[0] * likelihood.moves, abs=6 * sampled.se)
    assert likelihood.emulated(vector) == pytest.approx(sampled.value, abs=0.1 * likelihood.moves)


def test_a_seed_fixes_the_noise_at_any_number_of_threads(trials: pandas.DataFrame) -> None:
    one, two = (Likelihood(trials, threads=threads) for threads in (1, 2))
    vectors = [MAIN.typical, MAIN.typical]
    assert one.sampled(vectors, seed=5).value.tolist() == two.sampled(vectors, seed=5).value.tolist()
    assert one.sampled(MAIN.typical).value != one.sampled(MAIN.typical).value
    assert one.emulated(vectors).tolist() == [two.emulated(MAIN.typical)] * 2


def test_a_bad_vector_is_refused(trials: pandas.DataFrame) -> None:
    likelihood = Likelihood(trials)
    for vector, cause in [
        ([1, 2], "has 10 values"),
        ({"w_3": 1}, "no value for prune_threshold"),
        (changed(drop_rate=2), "drop_rate"),
        (changed(w_3=numpy.nan), "w_3"),
    ]:
        for call in (likelihood.sampled, likelihood.emulated, MAIN.planning_depth):
            with pytest.raises(InputError, match=cause):
                call(vector)
    with pytest.raises(InputError, match="knows w_3 only from"):
        Likelihood(trials, "mcts").emulated({**dict(zip(Model("mcts").parameters, Model("mcts").typical)), "w_3": 99})


def test_a_frame_of_positions_has_its_last_moves_as_in_simulate() -> None:
    game = [Position()]
    for move in ["a1", "i4", "a4", "i1"]:
        game.append(game[-1].after(move))
    log = pandas.DataFrame({"participant": "a", "board": [game[2].board, game[4].board], "move": ["a4", "e2"]})
    model = Model("extended")
    vector = {**dict(zip(model.parameters, model.typical)), "w_answer": 10.0}
    shares = model.move_probabilities(log, vector, searches=2000)[1]
    predicted = planfit.simulate(log, model="extended", set=vector, samples=2000).moves.query("row == 2")
    assert shares[shares > 0] == pytest.approx(predicted.probability, abs=0.06)
    assert abs(shares - model.move_probabilities(game[4].board, vector, searches=2000)).max() > 0.15

    stated = pickle.loads(pickle.dumps(Position(game[4].board, last=["i1", "a4"])))
    assert stated.last == game[4].last == ("i1", "a4")
    assert (model.move_probabilities([game[2], stated], vector, searches=2000)[1] == shares).all()


def test_a_frame_of_positions_is_read_as_a_log_is() -> None:
    # With 3 in a row, x wins at c4; with 4, it does not.
    small = pandas.DataFrame({"Board": ["xx../oo../..../...."], "K": [3]})
    assert planfit.move_values(small)[0, 0, 2] == 1 != planfit.move_values(small.drop(columns="K"))[0, 0, 2]
    assert MAIN.move_probabilities(small, changed(drop_rate=0, w_4=15))[0, 0, 2] > 0.8
    with pytest.raises(InputError, match="hold no trial"):
        planfit.move_values(small.reindex([0, 1]))


def test_a_missing_mover_is_refused_where_it_is_needed() -> None:
    puzzles = pandas.DataFrame({"board": "xx../..../..../....", "to_move": pandas.array(["o", pandas.NA])})
    with pytest.raises(InputError, match="row 2: impossible piece counts"):
        MAIN.move_probabilities(puzzles, MAIN.typical)
    with pytest.raises(InputError, match="to_move is <NA>"):
        Position(to_move=pandas.NA)


def test_values_that_the_model_would_not_use_are_refused(trials: pandas.DataFrame, fits: planfit.Result) -> None:
    row, extended = fits.params.iloc[0], Model("extended")
    rows = pandas.DataFrame([extended.typical], columns=extended.parameters)
    likelihood = Likelihood(trials)
    for vector, cause in [
        (changed(lapse=0.5), "no parameter 'lapse'"),
        ({**row, "stop_porb": 0.5}, "no parameter 'stop_porb'"),
        (rows.assign(model="extended"), "of the model extended, not of main"),
        (rows, "the model main has no parameter"),
    ]:
        for call in (likelihood.emulated, lambda given: MAIN.move_probabilities(THREAT, given)):
            with pytest.raises(InputError, match=cause):
                call(vector)
    assert likelihood.emulated(dict(row)) == likelihood.emulated(row[MAIN.parameters].to_numpy())


def test_forcing_lines_and_the_horizon_model(trials: pandas.DataFrame) -> None:
    boards = pandas.DataFrame(
        {"board": ["........./..oo...../..xx...../.........", "........./........./ooo....../xx......x"]}
    )
    wins, losses = planfit.win_in(boards), planfit.loss_in(boards)
    assert wins[0, 2, 4] == 2 and numpy.isnan(wins[0, 0, 0])
    assert losses[1, 0, 0] == 1 and losses[1, 2, 3] != 1
    model = Model("horizon")
    likelihood = Likelihood(trials, model)
    assert likelihood.emulated(model.typical) == pytest.approx(likelihood.sampled(model.typical).value, rel=1e-4)
