# shellcheck shell=bash
# Helpers for test scripts, which find this file on the PATH. Each script works in its own folder.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "Skipped: $*"
    exit 77
}

# on_ranks N COMMAND...
on_ranks() {
    if (($1 == 1)); then
        "${@:2}"
    else
        launch "$@" </dev/null
    fi
}

# run_for STATUS COMMAND...: leaves the command's output in the files out and err.
run_for() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    if ((status != $1)); then
        cat out err
        fail "exit status $status, not $1, from: ${*:2}"
    fi
}

# require_text FILE REGEX
require_text() {
    if ! grep -aqE -- "$2" "$1"; then
        cat "$1"
        fail "the text above has nothing like: $2"
    fi
}

# field NAME FILE: the word after the first NAME that starts a line.
field() {
    awk -v name="$1" '$1 == name { print $2; exit }' "$2"
}

# require_close WHAT ACTUAL EXPECTED TOLERANCE
require_close() {
    [[ $2 =~ ^-?[0-9] ]] || fail "$1 is '$2', which is no number"
    if ! awk -v a="$2" -v b="$3" -v t="$4" 'BEGIN { exit !(a - b <= t && b - a <= t) }'; then
        fail "$1 is $2, not $3 within $4"
    fi
}

# json FILE KEY...: one value, read by CMake, which is there wherever CTest is.
json() {
    cmake -DFILE="$1" -DKEYS="${*:2}" -P "$SHAKEDOWN_ROOT/libexec/json-value.cmake" 2>&1
}

# Whether pwmini, left to choose, gives MPI device addresses.
mpi_takes_device_addresses() {
    on_ranks 2 pwmini "$SHAKEDOWN_ROOT/share/h2.vasp" --ecut 1 --tol 1 >probe ||
        fail "pwmini doesn't run on two ranks"
    [[ $(field transport probe) == device ]]
}
