from pathlib import Path

from spack.package import (
    EnvironmentModifications,
    conflicts,
    depends_on,
    license,
    requires,
    variant,
    version,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage

CHECKOUT = Path(__file__).resolve().parents[6]


# Spack's CudaPackage has nvcc's limits on the host compiler, which forbid Clang 19 with CUDA 12.6.
# Clang makes the device code here, so this declares its own CUDA variants.
class Shakedown(CMakePackage):
    """A checker for OpenMP-offload and CUDA programs, with a conformance suite and a mini-app."""

    git = CHECKOUT.as_uri()

    license("MIT")

    version("main", branch="main")

    variant("cuda", default=False, description="Offload to NVIDIA GPUs, not to LLVM's host device")
    variant(
        "cuda_arch",
        default="75,80,86,90",
        values=("75", "80", "86", "89", "90"),
        multi=True,
        when="+cuda",
        description="GPUs to compile for",
    )

    depends_on("c", type="build")
    requires("%c=llvm@19:+libomptarget", msg="Shakedown needs Clang 19 or later, with offloading")

    depends_on("pkgconfig", type="build")
    depends_on("jansson@2.11:")
    depends_on("mpi", type=("build", "link", "run"))

    # The command is in Python, runs tests through CTest, and reads programs with binutils.
    depends_on("cmake@3.22:", type=("build", "run"))
    depends_on("python@3.9:", type="run")
    depends_on("binutils", type="run")

    depends_on("fftw@3: precision=double", when="~cuda")
    depends_on("openblas~ilp64+locking", when="~cuda")

    # The checker needs the Sanitizer API's headers of 12.6, and loads its library from CUDA_HOME.
    depends_on("cuda@12.6:", when="+cuda", type=("build", "link", "run"))
    conflicts(
        "^cuda@13:",
        when="+cuda %c=llvm@:21.1.1",
        msg="Before Clang 21.1.2, OpenMP can't load the device code that CUDA 13's tools make",
    )

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("~cuda"):
            env.append_path("PKG_CONFIG_PATH", self.package_dir)  # for lapacke.pc

    def cmake_args(self) -> list:
        spec = self.spec
        # With MPI_HOME, the tests' launcher comes from the MPI that they link.
        mpi = [
            self.define("MPI_HOME", spec["mpi"].prefix),
            self.define("MPI_C_COMPILER", spec["mpi"].mpicc),
        ]
        if spec.satisfies("~cuda"):
            return [*mpi, self.define("SHAKEDOWN_BACKEND", "host")]
        architectures = [f"sm_{number}" for number in spec.variants["cuda_arch"].value]
        return [
            *mpi,
            self.define("SHAKEDOWN_BACKEND", "cuda"),
            self.define("SHAKEDOWN_GPU_ARCHITECTURES", architectures),
            self.define("CUDAToolkit_ROOT", spec["cuda"].prefix),
        ]
