! fortran_module faulty|repaired: a region reads the old value of a module's variable.
module settings
  implicit none
  real :: step = 1
  !$omp declare target(step)
end module

program fortran_module
  use settings
  implicit none
  character(8) :: form
  real :: distance

  call get_command_argument(1, form)
  step = 0.5
  !$omp target update to(step) if (form /= "faulty")
  !$omp target map(from: distance) ! stale-device-copy
  distance = 2 * step
  !$omp end target
  print *, distance
end program
