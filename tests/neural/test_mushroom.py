"""The mushroom body's codes, values and memory rule."""

import numpy as np
import pytest

from flyneural import BrainError
from flyneural.brain import NOTES, Notes
from flyneural.compartments import Compartments
from flyneural.connectome.calibration import calibrated
from flyneural.connectome.profile import Profile
from flyneural.mushroom import OLDEST, WHOLE, MushroomBody
from flyneural.probe import conditioning
from flyneural.progress import ignore_stage

REWARD, PUNISHMENT = ("punishment", "reward"), ("reward", "punishment")


def test_conditioning_is_specific_to_the_code_and_depends_on_the_order(standin):
    found = list(conditioning(standin))
    assert len({(one.lesson, one.order) for one in found}) == 4
    for one in found:
        (before, after), (other_before, other_after) = one.paired, one.unpaired
        assert after < 0.6 * before if one.order == "code first" else after > 1.2 * before, one
        assert other_after == pytest.approx(other_before, rel=0.15), one


def test_a_lesson_changes_only_the_synapses_of_the_cells_that_spiked(standin):
    body = MushroomBody(standin)
    code = body.code("one")
    assert len(set(code)) == round(0.03 * len(standin.cells.roles["kenyon"]))
    naive, spiked = body.answer(code), sum(window.counts for window in body.pair(code, *REWARD))
    assert spiked[standin.select(type="PAM11")].all()
    assert spiked[standin.select(type="PPL101")].all()
    edges = standin.edge_table(np.intersect1d(np.flatnonzero(spiked), standin.cells.roles["kenyon"]))
    onto_outputs = np.isin(edges["post"], standin.select(type=["MBON07", "MBON11"]))
    assert np.count_nonzero(body.changes) == onto_outputs.sum()
    assert body.answer(code).value > naive.value + 0.25

    body.restore(body.changes * 0, body.ages * 0)
    assert body.answer(code).window.encode() == naive.window.encode()


def test_silenced_teachers_teach_nothing(standin):
    body = MushroomBody(standin, dopamine=False)
    windows = body.pair(body.code("one"), *REWARD)
    assert not any(window.counts[body.compartments.teachers("reward")].any() for window in windows)
    assert not body.changes.any()


def test_memory_is_bounded_and_the_stiffest_can_be_reversed(small_brain):
    body = MushroomBody(small_brain)
    code = body.code("one")
    for seed in range(OLDEST + 5):
        body.pair(code, *PUNISHMENT, seed=seed)
    assert (np.abs(body.changes).max(), body.ages.max()) == (WHOLE, OLDEST)
    assert body.answer(code).value < -0.5
    for seed in range(30):
        body.pair(code, *REWARD, seed=seed)
    assert body.answer(code).value > 0.3


def test_the_rule_gives_the_same_synapses_everywhere(small_brain):
    """Another figure here means a new version of the engine."""
    for threads in (1, 2):
        body = MushroomBody(small_brain, threads=threads)
        body.pair(body.code("one"), *REWARD, strength=0.5, seed=3)
        assert body.weights_sha256()[:16] == "a8e57409f9634ee4"


def test_foreign_synapses_are_refused(small_brain):
    body = MushroomBody(small_brain)
    for changes in (body.changes[1:], body.changes + WHOLE + 1, body.changes.astype(float)):
        with pytest.raises(BrainError, match="not those of this mushroom body"):
            body.restore(changes, body.ages)
    with pytest.raises(BrainError, match="Upgrade flyorch"):
        Compartments.decode(body.compartments.encode().replace(b'"format":1', b'"format":2'))


def with_more(brain, *pairs):
    more = [{"teachers": teachers, "outputs": outputs} for teachers, outputs in pairs]
    return calibrated(brain, Profile(memory={"kenyon": "KC*", "more_reward": more}), ignore_stage)


def test_a_profile_adds_the_compartments_that_the_tables_have(small_brain):
    brain = with_more(small_brain, ("PAM11", "APL"), ("PAM04", "MBON02"))
    stored = Notes.decode(brain.notes.encode(), brain.anatomy()).compartments
    assert [one.name for one in stored.each] == ["MBON07", "MBON11", "APL"]
    assert brain.info.sha256 == small_brain.info.sha256
    with pytest.raises(BrainError, match="share an output"):
        with_more(small_brain, ("PAM11", "MBON11"))


def test_an_older_brain_has_its_two_compartments(small_brain):
    without_compartments = NOTES.pack({"names": {}, "reflexes": None}, {})
    for notes in (b"", without_compartments):
        assert Notes.decode(notes, small_brain.anatomy()).compartments == small_brain.compartments
