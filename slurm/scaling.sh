#!/usr/bin/env bash
#SBATCH --job-name=shakedown-scaling
#SBATCH --nodes=4 --exclusive --mem=0 --gres=gpu:a100:4
#SBATCH --time=00:45:00
gpu_model='A100' architecture=sm_80
# shellcheck source=slurm/job.sh
source slurm/job.sh || exit 2
run_scaling
