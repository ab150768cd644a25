#!/usr/bin/env bash
#SBATCH --job-name=shakedown-rtx3090
#SBATCH --nodes=1 --exclusive --mem=0 --gres=gpu:rtx3090:4
#SBATCH --time=01:30:00 --signal=B:USR1@120
gpu_model='RTX 3090' architecture=sm_86
# shellcheck source=slurm/job.sh
source slurm/job.sh || exit 2
run_suite
