#!/usr/bin/env bash
#SBATCH --job-name=shakedown-rtx2080ti
#SBATCH --nodes=1 --exclusive --mem=0 --gres=gpu:rtx2080ti:4
#SBATCH --time=01:30:00 --signal=B:USR1@120
gpu_model='RTX 2080 Ti' architecture=sm_75
# shellcheck source=slurm/job.sh
source slurm/job.sh || exit 2
run_suite
