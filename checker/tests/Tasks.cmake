# The scenarios of tasks and threads.
