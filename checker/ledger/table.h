// Every number that bounds or tunes the checker, and every reason for which it leaves something
// out. ledger.h and ledger.c each read this table with their own macros.
//
// TUNABLE(NAME, value, reason)       changes the cost, or what the manual never claims
// NOTE(NAME, value, reason, words)   the report says so under "Not checked", and the status stays
// LIMIT(NAME, value, reason, words)  the report says so, and the status is 3
//
// The value is CK_NAME in the code, and is 0 for a row that has none. In the words, {count} stands
// for how often the checker gave up, and {s} for the plural's ending. docs/checker-limits.md shows
// the table, as `print_ledger` prints it.

// clang-format off

// The checker itself.
LIMIT(INVARIANT, 0,
      "one of the checker's own assertions failed",
      "The checker found a fault in itself, so its verdict can't be trusted. Please report this.")
LIMIT(WATCHDOG, 0,
      "the process may start no more threads",
      "The thread that looks for hangs could not be started.")
LIMIT(ROUTINES, 0,
      "each diverted routine needs one of 8,192 stubs",
      "There were over 8,192 library routines and kinds of task. The rest ran unseen.")
LIMIT(FORK, 0,
      "a child has none of its parent's threads or devices",
      "A process that was forked in the middle of its work used CUDA unseen.")

// The engine.
LIMIT(MOST_PENDING, 1 << 20,
      "pieces of unfinished accesses that are kept",
      "Over a million ranges had work pending at once, and the oldest were forgotten.")
TUNABLE(MOST_FINISHED, 4096,
        "accesses that some thread knows to be over; one that never waits would keep them all")
TUNABLE(MOST_TWINS, 32,
        "unordered accesses that are kept of one line to the same bytes")

// The policy, and the shadow.
NOTE(JUDGED_BY_ARGUMENTS, 0,
     "`--order-only`, and regions on the host device whose storage is not the checker's",
     "what {count} kernel{s} touched, judged only by arguments or clauses")

// Kernels and graphs.
LIMIT(NO_PROBE, 0,
      "the probe is compiled for each kind of GPU",
      "This build has no probe for the GPU, so no kernel was observed. Build the cuda preset with "
      "the GPU among SHAKEDOWN_GPU_ARCHITECTURES, or pass --order-only.")
LIMIT(PATCHING, 0,
      "the Sanitizer API refused a module, or the GPU had no memory for the probe",
      "Some kernels could not be prepared for observing. Try --order-only.")
LIMIT(STALLED, 0,
      "the collector's wait for room in its ring is bounded",
      "The GPU gave up waiting to deliver footprints, so later kernels went unobserved.")
NOTE(GRAPH_IN_TURN, 0,
     "the driver doesn't give the edges of every graph",
     "the order within {count} run{s} of a graph")

// CUDA's other calls, and its libraries.
LIMIT(UNHEARD, 0,
      "the driver loads the checker only through its environment",
      "The program uses CUDA, but the driver reported nothing. A launcher must pass "
      "CUDA_INJECTION64_PATH on.")
LIMIT(LONGEST_DRAIN_SECONDS, 10,
      "a stream may be waiting for the program",
      "A stream was busy for over 10 s, and the checks that read data were given up.")

// MPI.

// Tasks and threads.
LIMIT(LONGEST_EXIT_SECONDS, 5,
      "a construct that nothing has waited for may never end",
      "The program ended before one of its `nowait` constructs, which could not be judged. Put a "
      "`taskwait` before the end.")
TUNABLE(HELD_CONSTRUCTS, 4,
        "runs of a `nowait` construct that `--shake` holds back; then the 8th, the 16th and so on")

// Protected pages, signals and the C library.

// OpenMP's constructs, and the host's copies.
NOTE(REGION_ON_HOST, 0,
     "a region that falls back to the host has one copy of its data",
     "{count} region{s} that ran on the host")

// clang-format on
