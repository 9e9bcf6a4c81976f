name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      # The runner's image has Chromium, Firefox and geckodriver, which the browser tests use.
      - name: Install Pango, Poppler and a font that the PDFs must not pick up
        run: |
          sudo apt-get update
          sudo apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
            poppler-utils fonts-noto-color-emoji fonts-dejavu-core
      - name: Keep the encoders between runs
        uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface/hub
          key: encoders-${{ hashFiles('analyses/corpuslens_analyses/settings.py') }}
      - name: Install torch's build for the processor, because the runner has no GPU
        run: |
          python -m venv .venv
          python -m pip install uv
          python -m uv pip install --python .venv --torch-backend cpu -c constraints.txt torch
      - run: make lint
      - run: make test
        if: ${{ !cancelled() }}

  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Pango and uv
        run: |
          sudo apt-get update
          sudo apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
            fonts-noto-color-emoji
          python -m pip install uv
      - run: .ci/check-wheel
