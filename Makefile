# Every target sets up what it needs, in .venv. System packages are named as on Debian and Ubuntu.

PYTHON ?= python3
BIN := .venv/bin

RENDER_PACKAGES := libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri
TEST_PACKAGES := $(RENDER_PACKAGES) chromium ffmpeg glslang-tools libglx-mesa0 libportaudio2 locales xdotool xvfb
BENCH_PACKAGES := $(TEST_PACKAGES) gstreamer1.0-gl gstreamer1.0-libav gstreamer1.0-plugins-bad \
	gstreamer1.0-plugins-base gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly gstreamer1.0-tools

.PHONY: manual demo edit test lint bench

demo: .venv/installed
	@sh scripts/system-packages.sh $(RENDER_PACKAGES)
	$(BIN)/nodegraph render kaleidoscope -o demo.png

edit: .venv/installed
	@sh scripts/system-packages.sh $(RENDER_PACKAGES) libglx-mesa0
	$(BIN)/nodegraph edit $(FILE)

test: .venv/installed-test
	@sh scripts/system-packages.sh $(TEST_PACKAGES)
	$(BIN)/pytest --numprocesses 2

lint: .venv/installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/installed-test build/peers/installed
	@sh scripts/system-packages.sh $(BENCH_PACKAGES)
	$(BIN)/python benchmarks/run.py $(ONLY)

manual: .venv/installed
	@sh scripts/system-packages.sh $(RENDER_PACKAGES)
	$(BIN)/python scripts/manual.py $(ONLY)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nodegraph needs Python 3.11 or later: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/system-packages.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	@$(BIN)/python -m compileall -q nodegraph nodes
	@touch $@ .venv/installed

build/peers/installed: benchmarks/peers/requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install --quiet --requirement $<
	@touch $@
