! openacc_arrays faulty|repaired: the host reads an allocatable array that a queue is to download.
program openacc_arrays
  use openacc
  implicit none
  integer, parameter :: n = 32768
  real(8), allocatable :: x(:)
  character(len=16) :: form
  integer :: i

  call get_command_argument(1, form)
  allocate (x(n))
  x = 1
  !$acc enter data copyin(x)
  !$acc parallel loop present(x) async(1)
  do i = 1, n
    x(i) = x(i) + i
  end do
  call acc_update_self_async(x, 1) ! earlier
  if (form /= 'faulty') call acc_wait(1)
  if (x(n / 2) < 0) stop 1 ! nowait-unfinished
  !$acc wait
  !$acc exit data delete(x)
end program openacc_arrays
