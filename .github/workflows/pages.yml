# Builds the audit, publishes it on GitHub Pages, and attaches its PDFs to each release.
# Once, in the repository's settings: Pages > Source > GitHub Actions.
name: Publish the audit

on:
  push:
    branches: [main, master]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: audit-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      COLLECTION: "site/atlas.toml"
      # Where corpuslens is installed from. The repository variable CORPUSLENS_SOURCE takes precedence.
      DEFAULT_SOURCE: "."
      # A repository may cache 10 GB, and the models and the previous run's cache need room too.
      MOST_CACHED_BYTES: "4000000000"
      MOST_SITE_MEGABYTES: "1000"
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install corpuslens
        env:
          CHOSEN_SOURCE: ${{ vars.CORPUSLENS_SOURCE }}
        run: |
          source="${CHOSEN_SOURCE:-$DEFAULT_SOURCE}"
          if [ -z "$source" ]; then
            echo "::error::Set the repository variable CORPUSLENS_SOURCE to the git URL of corpuslens (git+https://HOST/PATH@COMMIT) or to the path of its wheel in this repository."
            exit 1
          fi
          # The runner has no GPU. uv can choose torch's build for the processor, and pip cannot.
          python -m pip install uv
          python -m uv pip install --system --no-cache --torch-backend cpu "corpuslens[fonts] @ $source"
      - name: Install Pango, for the PDFs
        run: |
          sudo apt-get update
          sudo apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
      - name: Restore the models and results of earlier runs
        id: restore
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cache/corpuslens
            ~/.cache/huggingface/hub
          key: corpuslens-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpuslens-
      - name: Build the site
        # A job is ended after 360 minutes. This leaves time to save what has been computed.
        timeout-minutes: 330
        run: corpuslens build "$COLLECTION" --out "$RUNNER_TEMP/site"
      - name: Drop the oldest results that do not fit in the cache
        if: always()
        run: |
          entries="${XDG_CACHE_HOME:-$HOME/.cache}/corpuslens/corpuslens-cache/entries"
          mkdir -p "$entries"
          cd "$entries"
          find . -type f -printf '%T@ %s %p\n' | sort -rn |
            awk -v most="$MOST_CACHED_BYTES" '(total += $2) > most { print $3 }' | xargs rm -f
      - name: Save the models and results, also after a failure
        if: always() && steps.restore.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cache/corpuslens
            ~/.cache/huggingface/hub
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - name: Check that the site fits on Pages
        run: |
          megabytes="$(du -sm "$RUNNER_TEMP/site" | cut -f1)"
          if [ "$megabytes" -gt "$MOST_SITE_MEGABYTES" ]; then
            echo "::error::The site takes $megabytes MB, and Pages allows $MOST_SITE_MEGABYTES MB. Divide the collection."
            exit 1
          fi
      - name: Gather the PDFs
        run: |
          mkdir "$RUNNER_TEMP/pdfs"
          cd "$RUNNER_TEMP/site"
          # A release's files share one folder, so each report takes its dataset's name.
          for report in datasets/*/report.pdf; do
            cp "$report" "../pdfs/$(basename "$(dirname "$report")")-audit.pdf"
          done
          if [ -f comparison.pdf ]; then cp comparison.pdf ../pdfs; fi
      - uses: actions/upload-artifact@v7
        with:
          name: pdfs
          path: ${{ runner.temp }}/pdfs
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    # By default Pages takes deployments from the default branch only, so not from a release's tag.
    if: github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: pdfs
          path: ${{ runner.temp }}/pdfs
      - name: Attach the PDFs to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" "$RUNNER_TEMP"/pdfs/*.pdf --clobber
