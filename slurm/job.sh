# shellcheck shell=bash disable=SC2154
# What all the jobs share. Each sets gpu_model and architecture, and starts in the checkout.
set -uo pipefail
root=$PWD
# shellcheck source=ci/install.sh
source ci/install.sh
# shellcheck source=slurm/site.sh
source "${SHAKEDOWN_SITE:-slurm/site.sh}" || exit 2

[[ -n ${SLURM_JOB_ID:-} ]] || exec sbatch "$@" "$0"

backend=${SHAKEDOWN_BACKEND:-cuda}
runs=${SHAKEDOWN_RUNS:-}
results=${SHAKEDOWN_RESULTS:-results/${SLURM_JOB_NAME#shakedown-}-$SLURM_JOB_ID}
nodes=$SLURM_JOB_NUM_NODES
ranks_per_node=${SLURM_GPUS_ON_NODE:-4}
if [[ $backend == cuda ]]; then
    build=build/$architecture
    pwmini_case=si216
else
    build=build/host
    pwmini_case=si8
fi
pwmini_case=${SHAKEDOWN_CASE:-$pwmini_case}
shakedown=$build/bin/shakedown

# split_words VARIABLE: its value as the array `words`. Quotes group words, and nothing is expanded.
split_words() {
    mapfile -d '' words < <(python3 slurm/split_words.py "${!1:-}")
    wait $! || stop 2 "$1 has a quote that isn't closed"
}

# Sets hunt_options, and whether it is Shakedown's own suite that is tested.
choose_tests() {
    [[ $runs =~ ^([1-9][0-9]*)?$ ]] || stop 2 "SHAKEDOWN_RUNS must be a positive whole number"
    split_words SHAKEDOWN_HUNT
    hunt_options=(${runs:+-n "$runs"} "${words[@]}")
    own_suite=0
    if [[ -n ${SHAKEDOWN_COMMAND:-} ]]; then
        [[ -z ${SHAKEDOWN_TEST_DIR:-}${SHAKEDOWN_TESTS:-} ]] ||
            stop 2 "give either SHAKEDOWN_COMMAND, or SHAKEDOWN_TEST_DIR and SHAKEDOWN_TESTS"
        split_words SHAKEDOWN_COMMAND
        hunt_options+=(-- "${words[@]}")
        return
    fi
    split_words SHAKEDOWN_TESTS
    if [[ -z ${SHAKEDOWN_TEST_DIR:-} ]]; then
        own_suite=1
        ((${#words[@]} > 0)) || words=(-L conformance)
    elif [[ ! -f $SHAKEDOWN_TEST_DIR/CTestTestfile.cmake ]]; then
        stop 2 "SHAKEDOWN_TEST_DIR is no CTest build folder: $SHAKEDOWN_TEST_DIR"
    fi
    hunt_options+=(--test-dir "${SHAKEDOWN_TEST_DIR:-$build}" "${words[@]}")
}

check_gpus() {
    local listing name capability
    # Without --ntasks, a count of tasks that the job was submitted with would take precedence.
    listing=$(srun --nodes "$nodes" --ntasks "$nodes" --ntasks-per-node 1 "$list_gpus")
    [[ -n $listing ]] || stop 3 "nvidia-smi shows no GPU; check --gres and the partition"
    while IFS=, read -r _ name _ capability _; do
        if [[ $name != *"$gpu_model"* || sm_${capability//[ .]/} != "$architecture" ]]; then
            stop 3 "this job is for the $gpu_model ($architecture), but was given:$name"
        fi
    done <<<"$listing"
}

build_if_needed() {
    local options=("-DSHAKEDOWN_BACKEND=$backend" -DCMAKE_BUILD_TYPE=Release)
    if [[ $backend == cuda ]]; then
        options+=("-DSHAKEDOWN_GPU_ARCHITECTURES=$architecture")
        # What ci/bootstrap found serves here too.
        [[ ! -f build/cuda/CMakeCache.txt ]] || mapfile -t -O "${#options[@]}" options < <(
            sed -nE 's/^(SHAKEDOWN_CUDA_TOOLS|CUDAToolkit_ROOT):/-D&/p' build/cuda/CMakeCache.txt
        )
    fi
    local goals=()
    ((own_suite)) || goals=(--target shakedown)
    mkdir -p "$build"
    {
        flock 9 # another job may be building
        quietly "Configuring $build" cmake -S . -B "$build" "${options[@]}" "${cmake_options[@]}"
        quietly "Building" cmake --build "$build" --parallel "$(nproc)" "${goals[@]}"
    } 9>"$build/lock"
}

prepare() {
    [[ $backend =~ ^(cuda|host)$ ]] || stop 2 "SHAKEDOWN_BACKEND must be cuda or host"
    if [[ ,${SBATCH_PARTITION:-$SLURM_JOB_PARTITION}, != *,$SLURM_JOB_PARTITION,* ]]; then
        echo "note: sbatch didn't use site.sh's partition. Source that file before you submit."
    fi
    set +u # module commands use unset variables
    load_modules || stop 3 "load_modules failed; see slurm/site.sh"
    set -u
    choose_tests
    [[ $backend == host ]] || check_gpus
    build_if_needed
    mkdir -p "$results" || exit 3
    # The tests' ranks stay on this node, and many start at once, so they aren't job steps.
    export HYDRA_LAUNCHER=fork
    "$shakedown" doctor | tee "$results/doctor.txt" || exit 3
}

# Slurm signals this script alone before the time limit. A shell hears that only in `wait`.
out_of_time=0
hunt() {
    ((out_of_time == 0)) || return 3
    "$shakedown" hunt -o "$results" "$@" >/dev/null &
    local hunter=$! status
    trap 'out_of_time=1; kill "$hunter"' USR1 TERM
    wait "$hunter"
    status=$?
    if ((out_of_time)); then
        wait "$hunter"
        status=3
    fi
    trap 'out_of_time=1' USR1 TERM
    return "$status"
}

# solve NODES RANKS: one verified run of pwmini, stored as a hunt's and in a JSON file.
solve() {
    # Otherwise srun would inherit the job's --ntasks-per-node, as a maximum.
    local on_each_node=$((($2 + $1 - 1) / $1))
    hunt -n 1 --name "pwmini.$pwmini_case.ranks$2" -- slurm/pwmini-step "$build/bin/pwmini" \
        "$pwmini_case" "$2" "$results/$pwmini_case-$2-ranks.json" \
        srun "${srun_options[@]}" --nodes "$1" --ntasks-per-node "$on_each_node"
}

# finish STATUS: a failure in the results counts for more than a job that didn't get through.
finish() {
    local status=$1 forms=(--html "$results/report.html" --junit "$results/junit.xml")
    [[ ! ${SHAKEDOWN_HUNT:-} =~ --(check|shake) ]] || forms+=(--sarif "$results/findings.sarif")
    "$shakedown" report "$results" "${forms[@]}" | tee "$results/report.txt"
    case ${PIPESTATUS[*]} in
    '0 0') ;;
    1\ *) status=1 ;;
    *) ((status != 0)) || status=3 ;;
    esac
    echo "The report is $results/report.html"
    if ((out_of_time)); then
        echo "The job was cut short. To go on from here, submit it with SHAKEDOWN_RESULTS=$results"
    fi
    exit "$status"
}

run_suite() {
    trap 'out_of_time=1' USR1
    prepare
    local status=0
    if ((own_suite)); then
        solve 1 "$ranks_per_node" || status=$?
    fi
    hunt "${hunt_options[@]}" || status=$?
    finish "$status"
}

run_scaling() {
    [[ -z ${SHAKEDOWN_TEST_DIR:-}${SHAKEDOWN_COMMAND:-} ]] || stop 2 "this job runs only pwmini"
    prepare
    local status=0 ranks=1 most=$((nodes * ranks_per_node))
    while true; do
        solve $(((ranks + ranks_per_node - 1) / ranks_per_node)) "$ranks" || status=$?
        ((ranks < most)) || break
        ranks=$((2 * ranks < most ? 2 * ranks : most))
    done
    python3 slurm/scaling_table.py --gpus-per-node "$ranks_per_node" \
        --benchmark "${SHAKEDOWN_BENCHMARK:-}" "$results/$pwmini_case"-*-ranks.json |
        tee "$results/scaling.txt"
    finish "$status"
}
