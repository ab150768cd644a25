#!/usr/bin/env bash
#SBATCH --job-name=shakedown-a100
#SBATCH --nodes=1 --exclusive --mem=0 --gres=gpu:a100:4
#SBATCH --time=01:30:00 --signal=B:USR1@120
gpu_model='A100' architecture=sm_80
# shellcheck source=slurm/job.sh
source slurm/job.sh || exit 2
run_suite
