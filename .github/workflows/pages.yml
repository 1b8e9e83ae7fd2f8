# Checks the wiki in content/ on a pull request, and publishes it from the main branch.
# Once, set Settings > Pages > Source to "GitHub Actions".
name: Pages

on:
  pull_request:
  push:
    branches: [main]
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
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/sourcedive
          key: sourcedive-${{ hashFiles('Cargo.*', 'build.rs', 'src/**', 'starter/**', 'templates/**') }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --path .
      - run: sourcedive check --strict --format github
      - name: List the numbers that move
        if: github.event_name == 'pull_request'
        continue-on-error: true
        run: sourcedive diff HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"
      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6
      - if: github.event_name != 'pull_request'
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: sourcedive build --base-url "$BASE_URL"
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
