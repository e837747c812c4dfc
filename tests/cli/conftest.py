from pathlib import Path

import numpy as np
import pytest
from commands import CLOCK, STATEFUL
from PIL import Image


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with two graphs and a picture."""
    monkeypatch.chdir(tmp_path)
    Path("clock.toml").write_text(CLOCK)
    Path("stateful.toml").write_text(STATEFUL)
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (16, 32, 3), np.uint8)).save("seed.png")
    return tmp_path
