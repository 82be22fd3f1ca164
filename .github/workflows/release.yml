# Builds and tests the packages, and keeps them with the run. It publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        # Later images deny bubblewrap its user namespace.
        include:
          - {processor: x86_64, runner: ubuntu-22.04}
          - {processor: aarch64, runner: ubuntu-22.04-arm}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python3 utils/package/release.py version)"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: rure-tidy-${{ matrix.processor }}
          path: build/packages
          if-no-files-found: error
