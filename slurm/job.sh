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
runs=${SHAKEDOWN_RUNS:-50}
results=${SHAKEDOWN_RESULTS:-results/${SLURM_JOB_NAME#shakedown-}-$SLURM_JOB_ID}
read -ra selection <<<"${SHAKEDOWN_TESTS:--L conformance}"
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

check_gpus() {
    local listing name capability
    listing=$(srun --ntasks-per-node=1 nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader)
    [[ -n $listing ]] || stop 3 "nvidia-smi shows no GPU; check --gres and the partition"
    while IFS=, read -r name capability; do
        if [[ $name != *"$gpu_model"* || sm_${capability//[ .]/} != "$architecture" ]]; then
            stop 3 "this job is for the $gpu_model ($architecture), but was given: $name"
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
    mkdir -p "$build"
    {
        flock 9 # another job may be building
        quietly "Configuring $build" cmake -S . -B "$build" "${options[@]}" "${cmake_options[@]}"
        quietly "Building" cmake --build "$build" --parallel "$(nproc)"
    } 9>"$build/lock"
}

prepare() {
    [[ $backend =~ ^(cuda|host)$ ]] || stop 2 "SHAKEDOWN_BACKEND must be cuda or host"
    [[ $runs =~ ^[1-9][0-9]*$ ]] || stop 2 "SHAKEDOWN_RUNS must be a positive whole number"
    if [[ ,${SBATCH_PARTITION:-$SLURM_JOB_PARTITION}, != *,$SLURM_JOB_PARTITION,* ]]; then
        echo "note: sbatch didn't use site.sh's partition. Source that file before you submit."
    fi
    set +u # module commands use unset variables
    load_modules || stop 3 "load_modules failed; see slurm/site.sh"
    set -u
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
    hunt -n 1 --name "pwmini.$pwmini_case.ranks$2" -- slurm/pwmini-step "$build/bin/pwmini" \
        "$pwmini_case" "$2" "$results/$pwmini_case-$2-ranks.json" \
        srun "${srun_options[@]}" --nodes "$1"
}

# finish STATUS: a failure in the results counts for more than a job that didn't get through.
finish() {
    local status=$1
    "$shakedown" report "$results" --html "$results/report.html" --junit "$results/junit.xml" |
        tee "$results/report.txt"
    ((PIPESTATUS[0] != 1)) || status=1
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
    solve 1 "$ranks_per_node" || status=$?
    hunt -n "$runs" --test-dir "$build" "${selection[@]}" || status=$?
    finish "$status"
}

run_scaling() {
    prepare
    local status=0 ranks=1 most=$((nodes * ranks_per_node))
    while true; do
        solve $(((ranks + ranks_per_node - 1) / ranks_per_node)) "$ranks" || status=$?
        ((ranks < most)) || break
        ranks=$((2 * ranks < most ? 2 * ranks : most))
    done
    python3 slurm/scaling_table.py "$results/$pwmini_case"-*-ranks.json | tee "$results/scaling.txt"
    finish "$status"
}
