name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    name: .ci/${{ matrix.check }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged  # .ci/full mounts a Debian 11 tree.
    strategy:
      fail-fast: false
      matrix:
        check: [run, full]
    env:
      XDG_CACHE_HOME: /tmp/cache
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.check == 'full'
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/cache/ccache
            /tmp/cache/gpubench
          key: ${{ matrix.check }}-${{ github.sha }}
          restore-keys: ${{ matrix.check }}-
      - run: bash .ci/${{ matrix.check }}

  packages:
    needs: checks
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - { name: ubuntu-24.04-cuda, image: "nvidia/cuda:13.0.0-devel-ubuntu24.04" }
          - { name: debian-12-no-cuda, image: "debian:12" }
    container: ${{ matrix.image }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/package system
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.name }}
          path: build/packages/gpubench*
          if-no-files-found: error

  portable:
    needs: checks
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: scripts/package portable
      - uses: actions/upload-artifact@v4
        with:
          name: packages-portable
          path: build/packages/gpubench*
          if-no-files-found: error
