# For a CTest project. Copy this to .github/workflows/, and set the repository variable
# SHAKEDOWN_GIT_URL to where git can clone Shakedown.
name: Shakedown
on: push

permissions:
  actions: read
  contents: read
  security-events: write # for the upload

jobs:
  check:
    # It needs your compiler, CMake 3.22, git, binutils, Python 3.9 with venv, and a GPU for GPU code.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v5
      - name: Build with source lines
        run: |
          cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
          cmake --build build
      - name: Install Shakedown
        env:
          SHAKEDOWN_GIT_URL: ${{ vars.SHAKEDOWN_GIT_URL }}
        run: |
          python3 -m venv "$RUNNER_TEMP/shakedown"
          "$RUNNER_TEMP/shakedown/bin/pip" install "git+$SHAKEDOWN_GIT_URL"
          echo "$RUNNER_TEMP/shakedown/bin" >>"$GITHUB_PATH"
      - name: Check the tests
        run: shakedown hunt --check -o results --test-dir build
      # A finding fails the step above, and must still be uploaded.
      - name: Write the report
        if: ${{ !cancelled() && hashFiles('results/*.jsonl') != '' }}
        run: shakedown report results --sarif findings.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('findings.sarif') != '' }}
        with:
          sarif_file: findings.sarif
          category: shakedown
