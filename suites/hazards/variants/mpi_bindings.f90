! One fault through each of Fortran's three bindings: mpi_bindings BINDING faulty|repaired
program bindings
  implicit none
  character(16) :: binding, form

  call get_command_argument(1, binding)
  call get_command_argument(2, form)
  select case (binding)
  case ("with_header")
    call with_header(form == "faulty")
  case ("with_module")
    call with_module(form == "faulty")
  case ("with_f08")
    call with_f08(form == "faulty")
  case default
    error stop "no such binding"
  end select
end program

subroutine with_header(faulty)
  implicit none
  include "mpif.h"
  logical, intent(in) :: faulty
  real, save :: a(64) = 0, b(64) = 1
  integer :: request, e

  call MPI_Init(e)
  call MPI_Irecv(a, 64, MPI_REAL, 0, 0, MPI_COMM_SELF, request, e) ! earlier
  call MPI_Send(b, 64, MPI_REAL, 0, 0, MPI_COMM_SELF, e)
  if (.not. faulty) call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  call MPI_Bcast(a, 64, MPI_REAL, 0, MPI_COMM_SELF, e) ! request-unfinished
  call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  call MPI_Finalize(e)
end subroutine

subroutine with_module(faulty)
  use mpi
  implicit none
  logical, intent(in) :: faulty
  real, save :: a(64) = 0, b(64) = 1
  integer :: requests(2), e

  call MPI_Init(e)
  call MPI_Irecv(a, 64, MPI_REAL, 0, 0, MPI_COMM_SELF, requests(1), e) ! earlier
  call MPI_Isend(b, 64, MPI_REAL, 0, 0, MPI_COMM_SELF, requests(2), e)
  if (.not. faulty) call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Scan(MPI_IN_PLACE, a, 64, MPI_REAL, MPI_SUM, MPI_COMM_SELF, e) ! request-unfinished
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Finalize(e)
end subroutine

! The rows of a matrix interleave.
subroutine with_f08(faulty)
  use mpi_f08
  implicit none
  logical, intent(in) :: faulty
  real, save, asynchronous :: a(8, 8) = 0, b(8) = 1
  type(MPI_Datatype) :: row
  type(MPI_Request) :: request

  call MPI_Init()
  call MPI_Type_vector(8, 1, 8, MPI_REAL, row)
  call MPI_Type_commit(row)
  call MPI_Irecv(a(1, 1), 1, row, 0, 0, MPI_COMM_SELF, request) ! earlier
  call MPI_Send(b, 8, MPI_REAL, 0, 0, MPI_COMM_SELF)
  call MPI_Bcast(a(merge(1, 2, faulty), 1), 1, row, 0, MPI_COMM_SELF) ! request-unfinished
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Type_free(row)
  call MPI_Finalize()
end subroutine
