# shellcheck shell=bash disable=SC2034,SC2154
# Installs Clang's versions side by side, GCC, and CUDA 11.7. Source ci/install.sh first.

# shellcheck source=ci/device-runtime.sh
source "$root/ci/device-runtime.sh"

cuda_11_wheels=(nvidia-cuda-nvcc-cu11==11.7.99 nvidia-cuda-runtime-cu11==11.7.99
    nvidia-cufft-cu11==10.7.2.91 nvidia-cusolver-cu11==11.4.0.1 nvidia-cusparse-cu11==11.7.4.91
    nvidia-cublas-cu11==11.10.3.66 nvidia-nvtx-cu11==11.7.91)

# unpack_packages FOLDER PACKAGE...
unpack_packages() {
    local folder=$1 package
    rm -rf "$folder.part"
    mkdir -p "$folder.part"
    ((EUID != 0)) || update_package_lists
    quietly "Downloading ${*:2}" env -C "$folder.part" apt-get download "${@:2}"
    for package in "$folder.part"/*.deb; do
        dpkg -x "$package" "$folder.part"
        rm "$package"
    done
    mv "$folder.part" "$folder"
}

# install_clang VERSION: sets openmp_root. Debian's OpenMP packages conflict with one another, so
# all but the default's are unpacked and not installed.
install_clang() {
    local version=$1 folder=$downloads/openmp-$1
    local compiler=("clang-$version" "clang-tools-$version" "lld-$version")
    local runtime=("libomp-$version-dev" "libomp5-$version")
    if ((version == 19)); then
        openmp_root=/usr/lib/llvm-19
        return
    elif ((version > 19)); then
        compiler+=("llvm-$version")
        runtime=("libomp-$version-dev" libomp5-19 "liboffload-$version" "liboffload-$version-dev")
    fi
    # Clang 14's plug-ins need libelf, and unpacking brings no dependencies.
    install_packages "${compiler[@]}" libelf1
    openmp_root=$folder/usr/lib/llvm-$version
    [[ -d $folder ]] || unpack_packages "$folder" "${runtime[@]}"
    if ((version == 16)); then
        # libLLVM loads this runtime's plug-ins, and looks for them only beside itself.
        ln -sf /usr/lib/x86_64-linux-gnu/libLLVM-16.so.1 "$openmp_root/lib"
    fi
}

# install_gcc VERSION
install_gcc() {
    install_packages "gcc-$1" "gcc-$1-offload-nvptx" libgomp-plugin-nvptx1 nvptx-tools
}

# Sets cuda_tools and cuda_toolkit to NVIDIA's CUDA 11.7 wheels, laid out as its installer does.
# Neither PyPI nor conda-forge has that version's nvlink, so it is the default CUDA's.
install_cuda_11() {
    install_cuda
    local nvlink=$cuda_tools/bin/nvlink folder=$downloads/cuda-11.7 library
    cuda_tools=$folder
    cuda_toolkit=$folder
    [[ $(cat "$folder/installed" 2>/dev/null) != "${cuda_11_wheels[*]}" ]] || return 0

    rm -rf "$folder"
    pip_install --no-deps --target "$folder/wheels" "${cuda_11_wheels[@]}"
    mkdir "$folder"/{bin,include,lib64}
    cp -rsn "$folder"/wheels/nvidia/*/include/* "$folder/include"
    for library in "$folder"/wheels/nvidia/*/lib/lib*.so.*; do
        ln -s "$library" "$folder/lib64"
        library=${library##*/}
        ln -s "$library" "$folder/lib64/${library%.so.*}.so"
    done
    ln -s wheels/nvidia/cuda_nvcc/nvvm "$folder"
    ln -s "$nvlink" "$folder/wheels/nvidia/cuda_nvcc/bin/ptxas" "$folder/bin"
    # CMake finds a toolkit that has no nvcc by this file.
    echo "CUDA Version 11.7.99" >"$folder/version.txt"
    echo "${cuda_11_wheels[*]}" >"$folder/installed"
}
