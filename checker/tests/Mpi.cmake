# The scenarios of MPI.
