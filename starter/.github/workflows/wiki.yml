# Checks each pull request, and publishes the default branch to GitHub Pages.
# Once, set Settings > Pages > Source to "GitHub Actions".
name: Wiki

env:
  WIKI: . # The folder that holds sourcedive.toml.

on:
  pull_request:
  push:
  workflow_dispatch:

permissions:
  contents: read

# One run at a time for each branch, so that a slow old build cannot deploy after a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    # GitHub is asked for the default branch, so that it can have any name and can be renamed.
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          lfs: true
          submodules: recursive
          persist-credentials: false

      - name: Install sourcedive
        uses: OWNER/sourcedive@REVISION

      - name: Check the pages
        run: sourcedive check "$WIKI" --format github

      # HEAD is the pull request merged into its base. A base that does not build must not block its own repair.
      - name: List the numbers that move
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        continue-on-error: true
        run: sourcedive diff HEAD^1 "$WIKI" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6

      - name: Build the site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: sourcedive build "$WIKI" ${BASE_URL:+--base-url "$BASE_URL"}

      # The build's record of its files names unlisted pages too.
      - name: Leave out the list of files
        run: rm -f "$WIKI"/site/.sourcedive-*

      # GitHub takes no loose file with a name such as `Why me?.html`.
      - name: Pack a preview
        if: github.event_name == 'pull_request'
        working-directory: ${{ env.WIKI }}
        run: tar -czf "$RUNNER_TEMP/preview.tar.gz" site

      - name: Attach the preview
        if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v7
        with:
          path: ${{ runner.temp }}/preview.tar.gz
          archive: false
          retention-days: 14

      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ env.WIKI }}/site
          include-hidden-files: true

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - name: Refuse to repeat a run that a later commit has replaced
        if: github.run_attempt > 1
        env:
          GH_TOKEN: ${{ github.token }}
        run: test "$(gh api "repos/$GITHUB_REPOSITORY/git/ref/heads/$GITHUB_REF_NAME" --jq .object.sha)" = "$GITHUB_SHA"
      - id: deployment
        uses: actions/deploy-pages@v5
