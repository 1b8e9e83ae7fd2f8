# Checks each pull request, and publishes the main branch to GitHub Pages.
# Once, set Settings > Pages > Source to "GitHub Actions".
name: Wiki

env:
  SOURCEDIVE_REPOSITORY: "" # Fill in: the git address that you installed sourcedive from.
  SOURCEDIVE_VERSION: v0.1.0 # A tag or a commit there.

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false

      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/sourcedive
          key: sourcedive-ubuntu-24.04-${{ env.SOURCEDIVE_REPOSITORY }}-${{ env.SOURCEDIVE_VERSION }}

      - name: Install sourcedive
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          if [ -z "$SOURCEDIVE_REPOSITORY" ]; then
            echo "::error::Set SOURCEDIVE_REPOSITORY in .github/workflows/wiki.yml to the git address of sourcedive."
            exit 1
          fi
          cargo install --locked --git "$SOURCEDIVE_REPOSITORY" --rev "$SOURCEDIVE_VERSION" sourcedive

      # Saved at once, so that a mistake in a page does not cost another compilation.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/sourcedive
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Check the pages
        run: sourcedive check --format github

      # HEAD is the pull request merged into its base. A base that does not build must not block its own repair.
      - name: List the numbers that move
        if: github.event_name == 'pull_request'
        continue-on-error: true
        run: sourcedive diff HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"

      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6

      - name: Build the site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: sourcedive build ${BASE_URL:+--base-url "$BASE_URL"}

      - name: Attach a preview
        if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v6
        with:
          name: preview
          path: site
          retention-days: 14

      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    concurrency:
      group: pages
      cancel-in-progress: false
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
