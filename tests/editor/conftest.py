from functools import partial

import pytest
from editor_driver import Driver, xvfb


@pytest.fixture(scope="session")
def display():
    with xvfb((1100, 640)) as name:
        yield name


@pytest.fixture
def launch(display, tmp_path):
    """`with launch(file) as editor:` is the real window, with its settings and autosaves in `tmp_path`."""
    return partial(Driver, display, tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache"))
