# shellcheck shell=bash disable=SC2034
# This cluster's settings. No other file needs editing.

# sbatch reads these from its environment, and they override a script's #SBATCH lines. So either
# run `source slurm/site.sh` before sbatch, or run slurm/a100.sh itself, which does both.
# export SBATCH_ACCOUNT=my-project
# export SBATCH_PARTITION=gpu
# export SBATCH_GRES=gpu:4

# Must put Clang 19, CUDA, MPI, CMake and Python 3.9 or later on the PATH.
load_modules() {
    : # module load llvm/19 cuda/12.6 mpich cmake python
}

# For instance: (-DSHAKEDOWN_CUDA_TOOLS=/opt/cuda-12.6)
cmake_options=()

# How pwmini's ranks are started. Without --mpi, srun may start each as a job of its own.
srun_options=(--mpi=pmi2)
