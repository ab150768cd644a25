! fortran faulty|repaired: a region reads what cuBLAS scales on a stream of its own.
program fortran
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function create_stream(stream, flags) bind(c, name="cudaStreamCreateWithFlags")
      import
      type(c_ptr) :: stream
      integer(c_int), value :: flags
    end function
    integer(c_int) function wait_for(stream) bind(c, name="cudaStreamSynchronize")
      import
      type(c_ptr), value :: stream
    end function
    integer(c_int) function create_handle(handle) bind(c, name="cublasCreate_v2")
      import
      type(c_ptr) :: handle
    end function
    integer(c_int) function set_stream(handle, stream) bind(c, name="cublasSetStream_v2")
      import
      type(c_ptr), value :: handle, stream
    end function
    integer(c_int) function scale_by(handle, n, factor, x, step) bind(c, name="cublasDscal_v2")
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n, step
      real(c_double) :: factor
    end function
  end interface

  integer, parameter :: n = 100000, non_blocking = 1
  real(c_double), target, save :: x(n) = 1, y(n)
  type(c_ptr) :: stream, handle
  character(8) :: form
  integer :: i, status

  call get_command_argument(1, form)
  !$omp target data map(to: x) map(from: y)
  status = create_stream(stream, non_blocking)
  status = create_handle(handle)
  status = set_stream(handle, stream)
  !$omp target data use_device_addr(x)
  status = scale_by(handle, n, 3.0_c_double, c_loc(x), 1) ! earlier
  !$omp end target data
  if (form /= "faulty") status = wait_for(stream)
  !$omp target teams distribute parallel do ! missing-wait
  do i = 1, n
    y(i) = x(i) + 1
  end do
  !$omp end target data
  print *, sum(y)
end program
