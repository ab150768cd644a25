name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      # The Slurm test makes a network namespace.
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  architectures:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ci/bootstrap build cuda

  compilers:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        compiler: ["14", "15", "16", "19", "22", "14-cuda11.7", "gcc-12"]
        include:
          - {compiler: "22", options: --bundle}
          - {compiler: "gcc-12", options: --bundle}
    steps:
      - uses: actions/checkout@v4
      - run: ci/matrix --runs 5 --results results ${{ matrix.options }} ${{ matrix.compiler }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-host-${{ matrix.compiler }}
          path: results/*.jsonl
          if-no-files-found: ignore

  # Set the repository variable GPU_RUNNERS to the runners' labels, as in ["a100", "rtx3090"].
  # They run Debian 12. Pull requests never reach them, since anyone can open one.
  gpu:
    if: vars.GPU_RUNNERS != '' && github.event_name != 'pull_request'
    runs-on: [self-hosted, "${{ matrix.runner }}"]
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        runner: ${{ fromJSON(vars.GPU_RUNNERS || '["none"]') }}
        compiler: ["14", "16", "19", "22", "gcc-12"]
    steps:
      - uses: actions/checkout@v4
      - name: Check that there is a GPU
        run: nvidia-smi -L
      - run: ci/matrix --backend cuda --runs 10 --results results ${{ matrix.compiler }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.runner }}-${{ matrix.compiler }}
          path: results/*.jsonl

  report:
    if: ${{ !cancelled() }}
    needs: [compilers, gpu]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: results
      - run: >-
          python3 cli report results --html report/report.html
          --junit report/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
