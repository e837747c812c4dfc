"""Tab, in a real bash with the script that the command prints."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TAB = """
eval "$(nodegraph --show-completion)"
COMP_WORDS=(nodegraph "$@"); COMP_CWORD=$#
_nodegraph_completion nodegraph
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("com", ["compare"]),
        ("render kal", ["kaleidoscope", "kale.toml"]),
        ("ops kal", ["kaleidoscope"]),
        ("render kaleidoscope --preset ros", ["rose_window"]),
        ("render -o a.png kaleidoscope --set se", ["segments="]),
        ("render kale.toml --node a", []),
    ],
)
def test_tab(tmp_path, line, offered):
    (tmp_path / "kale.toml").write_text("not a graph")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", TAB, "bash", *line.split()], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert (done.stdout.split(), done.stderr) == (offered, "")
