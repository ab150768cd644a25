# For a CTest project. Add this to .gitlab-ci.yml, and set the CI/CD variable SHAKEDOWN_GIT_URL to
# where git can clone Shakedown.
shakedown:
  # The runner needs your compiler, CMake 3.22, git, binutils, Python 3.9 with venv, and a GPU for
  # GPU code. Choose it with `tags` or `image`.
  script:
    - cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
    - cmake --build build
    - python3 -m venv .venv
    - .venv/bin/pip install "git+$SHAKEDOWN_GIT_URL"
    - .venv/bin/shakedown hunt --check -o results --test-dir build
  # This runs even if a finding has failed the job.
  after_script:
    - .venv/bin/shakedown report results --junit junit.xml --html report.html
  artifacts:
    when: always
    paths:
      - report.html
    reports:
      junit: junit.xml
