import numpy as np

from flyneural import Simulation
from tests.neural.networks import WHITE


def edges_of(brain):
    return [column.to_numpy().astype(np.int64) for column in brain.edge_table().columns]


def test_shuffling_keeps_degrees_and_signs_and_little_else(release_brain):
    pre, post, synapses, sign = edges_of(release_brain)
    new_pre, new_post, new_synapses, new_sign = edges_of(release_brain.shuffled(seed=1))
    # Each neuron sends the same weights, and receives as many edges of each sign.
    assert np.array_equal(
        *(
            np.sort(p << 20 | w << 2 | s + 1)
            for p, w, s in ((pre, synapses, sign), (new_pre, new_synapses, new_sign))
        )
    )
    assert np.array_equal(np.sort(post << 2 | sign + 1), np.sort(new_post << 2 | new_sign + 1))
    pairs, new_pairs = pre << 20 | post, new_pre << 20 | new_post
    assert len(np.unique(new_pairs)) == len(pairs)
    assert np.isin(new_pairs, pairs).mean() < 0.08


def test_a_shuffled_brain_is_seeded_labelled_and_runs(small_brain):
    one, again, other = (small_brain.shuffled(seed) for seed in (1, 1, 2))
    assert one.info == again.info
    assert not np.array_equal(one.arrays["targets"], other.arrays["targets"])
    assert one.info.synthetic and "shuffled" in one.info.label
    spikes = [
        Simulation(brain, True, threads).run(100, WHITE, "reward").spike_sha256
        for brain, threads in ((one, 1), (one, 2), (small_brain, 1))
    ]
    assert spikes[0] == spikes[1] != spikes[2]
