shakedown_add_library(shakedown_interop blas.c exchange.c platform.c stream.c)
target_link_libraries(shakedown_interop PUBLIC shakedown_offload)

if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_sources(shakedown_interop PRIVATE
    cuda/blas.c cuda/check.c cuda/fft.c cuda/platform.c cuda/queue.c cuda/solvers.c)
  target_compile_definitions(shakedown_interop PRIVATE
    SD_GPU_ARCHITECTURES="${gpu_architectures}")
  target_link_libraries(shakedown_interop PRIVATE
    CUDA::cudart CUDA::cufft CUDA::cublas CUDA::cusolver ${CMAKE_DL_LIBS})
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(host_libraries REQUIRED IMPORTED_TARGET fftw3 openblas lapacke)
  target_sources(shakedown_interop PRIVATE
    host/blas.c host/fft.c host/platform.c host/queue.c host/solvers.c)
  target_link_libraries(shakedown_interop PRIVATE PkgConfig::host_libraries)
endif()

foreach(unit IN ITEMS dense fft stream)
  shakedown_add_test_program(${unit}_test shakedown_interop ${unit}_test.c)
  shakedown_add_test(unit.${unit} COMMAND ${unit}_test)
endforeach()
shakedown_add_test_program(exchange_test shakedown_interop exchange_test.c)
shakedown_add_test(unit.exchange COMMAND launch 3 exchange_test RANKS 3)
