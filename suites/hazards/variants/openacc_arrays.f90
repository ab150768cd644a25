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
  call double_on_device(x)

contains

  ! GCC puts a dummy argument's pointer just after its elements.
  subroutine double_on_device(part)
    real(8) :: part(17)
    integer :: k

    !$acc enter data copyin(part)
    !$acc parallel loop present(part)
    do k = 1, size(part)
      part(k) = 2 * part(k)
    end do
    !$acc exit data copyout(part)
  end subroutine double_on_device
end program openacc_arrays
