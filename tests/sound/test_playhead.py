from functools import partial

import numpy as np
from signals import write_wave

from nodegraph.live.sound import Playhead


def test_the_playhead_follows_jumps_and_absorbs_drift(tmp_path):
    ramp = np.arange(4 * 48_000) / (4 * 48_000)  # Each sample tells its own time.
    playhead = Playhead(partial(write_wave(tmp_path / "a.wav", ramp).open, "rb"), "a.wav")
    for time in (0, 0.02, 2.5, 1):
        np.testing.assert_allclose(playhead.read(time, 960)[0] * 4, [time, time], atol=1e-3)
    # The clock runs 0.05% faster than the card, from 20 ms ahead.
    blocks = [playhead.read(1.04 + 0.02001 * index, 960)[:, 0] * 4 for index in range(100)]
    assert np.diff(np.concatenate(blocks)).max() < 3e-4
    assert 0.0015 < blocks[-1][0] - (1.02 + 0.02 * 99) < 0.0025
    assert not playhead.read(5, 960).any()
