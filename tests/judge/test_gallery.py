"""Every gallery graph passes `check --thorough`, with not so much as a warning."""

import pytest
from cooking import device

import nodegraph as ng
from nodegraph.jobs.judging.thorough import judge


@pytest.mark.parametrize("name", ng.gallery())
def test_nothing_is_found(name):
    findings = judge(ng.load(name), lambda event: None, device())
    assert [finding.text for finding in findings if finding.level != "note"] == []
    assert {"motion", "cost"} <= {finding.check for finding in findings}
