name: Install sourcedive
description: Puts the sourcedive of this action's revision on the PATH, from its release if it has one.

inputs:
  sha256:
    description: The checksum that the downloaded archive must have, in place of the one in the release.
    required: false

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        SOURCEDIVE_REPOSITORY: ${{ github.server_url }}/${{ github.action_repository || github.repository }}
        SOURCEDIVE_REVISION: ${{ github.action_ref || github.sha }}
        SOURCEDIVE_SHA256: ${{ inputs.sha256 }}
      run: bash "$GITHUB_ACTION_PATH/scripts/install" download

    # A revision without a binary for this system is compiled once, and then kept.
    - id: cache
      if: steps.download.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/sourcedive
        key: sourcedive-${{ runner.os }}-${{ runner.arch }}-${{ steps.download.outputs.source }}

    - if: steps.download.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/install" compile

    # Saved at once, so that a mistake in a page does not cost another compilation.
    - if: steps.download.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/sourcedive
        key: ${{ steps.cache.outputs.cache-primary-key }}
