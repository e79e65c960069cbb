name: Archives

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, kind: cross }
          - { system: macos-latest, kind: native }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: .ci/package ${{ matrix.kind }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.kind }}
          path: target/dist/nim-*
          if-no-files-found: error

  attach:
    needs: build
    # An archive that cannot be built holds back no other.
    if: ${{ !cancelled() }}
    permissions:
      contents: write
    strategy:
      fail-fast: false
      # Two at once could each make a draft.
      max-parallel: 1
      matrix:
        include:
          - { system: ubuntu-latest, kind: cross, archive: linux-x86_64.tar.gz }
          - { system: ubuntu-latest, kind: cross, archive: gradescope.zip }
          - { system: windows-latest, kind: cross, archive: windows-x86_64.zip }
          - { system: macos-latest, kind: native, archive: macos-arm64.tar.gz }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.kind }}
          path: target/dist
      - run: python .ci/attach.py "$GITHUB_REF_NAME" target/dist/nim-*-${{ matrix.archive }}
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
