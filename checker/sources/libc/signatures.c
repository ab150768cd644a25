#include "checker/sources/libc/signatures.h"

#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>

// A name also stands for its forms with 64 behind it, and for those that _FORTIFY_SOURCE calls.
static const struct {
    const char *signature;
    const char *names;
} rows[] = {
    // Data.
    {"-R", "write pwrite send"},
    {"-W", "read pread recv"},
    {"-R--r", "sendto"},
    {"-W--wi", "recvfrom"},
    {"-W---wi", "__recvfrom_chk"},
    {"W", "getrandom getentropy arc4random_buf"},
    {"f", "fwrite fwrite_unlocked"},
    {"F", "fread fread_unlocked"},
    {"G", "__fread_chk __fread_unlocked_chk"},
    {"-v", "writev pwritev pwritev2 pwritev64v2"},
    {"-V", "readv preadv preadv2 preadv64v2"},
    {"-V-X", "process_vm_readv"},
    {"-v-X", "process_vm_writev"},
    {"-X", "vmsplice process_madvise"},
    {"-b", "msgsnd"},
    {"-B", "msgrcv"},
    {"r", "puts fputs fputs_unlocked"},
    {"-m", "sendmsg"},
    {"-M", "recvmsg"},
    {"-n", "sendmmsg"},
    {"-N--i", "recvmmsg"},
    {"-b", "mq_send"},
    {"-b--r", "mq_timedsend"},
    {"-B-i", "mq_receive"},
    {"-B-ir", "mq_timedreceive"},
    {"-a", "getgroups setgroups modify_ldt bpf"},
    {"-i-i", "splice copy_file_range"},
    {"--i", "sendfile"},

    // Files.
    {"r", "open creat access mkdir rmdir chdir chroot opendir unlink remove truncate chmod lchmod "
          "chown lchown mknod mkfifo acct umount umount2 swapon swapoff uselib mq_unlink shm_open "
          "shm_unlink memfd_create fsopen delete_module euidaccess eaccess pathconf scandir ftok"},
    {"rr", "fopen freopen rename link symlink utime utimes lutimes pivot_root removexattr "
           "lremovexattr"},
    {"-r", "openat mkdirat mknodat mkfifoat fchownat unlinkat fchmodat fchmodat2 faccessat "
           "faccessat2 inotify_add_watch fremovexattr futimens futimes open_tree fspick "
           "open_by_handle_at"},
    {"-rr", "futimesat utimensat openat2"},
    {"-r-r", "renameat renameat2 linkat move_mount mount_setattr"},
    {"r-r", "symlinkat"},
    {"rw", "stat lstat statfs statvfs"},
    {"-w", "fstat fstatfs fstatvfs ustat"},
    {"-rw", "fstatat newfstatat __xstat __lxstat"},
    {"--w", "__fxstat"},
    {"--rw", "__fxstatat"},
    {"-r--w", "statx"},
    {"rB", "readlink listxattr llistxattr"},
    {"-rB", "readlinkat fgetxattr"},
    {"rrB", "getxattr lgetxattr"},
    {"rrb", "setxattr lsetxattr"},
    {"-rb", "fsetxattr"},
    {"B", "getcwd"},
    {"-B", "getdents flistxattr syslog klogctl ttyname_r lookup_dcookie"},
    {"a", "mkstemp mkostemp mkstemps mkostemps mkdtemp"},
    {"--a", "ioctl seccomp"},
    {"--w", "fcntl msgctl shmctl"},
    {"i", "pipe pipe2"},
    {"-rwi", "name_to_handle_at"},
    {"----r", "fanotify_mark"},
    {"rrr-r", "mount"},
    {"--rr", "fsconfig"},
    {"-r-a", "quotactl"},
    {"---a", "semctl quotactl_fd"},
    {"r--r", "mq_open"},

    // Sockets, and waiting for files.
    {"-r", "connect bind"},
    {"-wi", "accept accept4 getsockname getpeername"},
    {"---i", "socketpair"},
    {"---r", "setsockopt"},
    {"---ai", "getsockopt"},
    {"e", "poll"},
    {"e-ir", "ppoll"},
    {"-wwwi", "select"},
    {"-wwwir", "pselect pselect6"},
    {"-e", "epoll_wait"},
    {"-e--r", "epoll_pwait"},
    {"-e-rr", "epoll_pwait2"},
    {"---r", "epoll_ctl"},
    {"-i", "eventfd_read"},

    // Time.
    {"i", "time"},
    {"ii", "gettimeofday"},
    {"rr", "settimeofday"},
    {"ri", "nanosleep thrd_sleep"},
    {"--ri", "clock_nanosleep"},
    {"-i", "clock_gettime clock_getres sched_rr_get_interval"},
    {"-r", "clock_settime"},
    {"-w", "getitimer timer_gettime timerfd_gettime clock_adjtime"},
    {"-rw", "setitimer mq_getsetattr mq_setattr"},
    {"--rw", "timer_settime timerfd_settime prlimit"},
    {"-Ti", "timer_create"},
    {"w", "adjtimex ntp_adjtime times"},

    // Processes and signals.
    {"i", "wait"},
    {"-i", "waitpid sched_getparam getrlimit"},
    {"i-w", "wait3"},
    {"-i-w", "wait4"},
    {"--w-w", "waitid"},
    {"-w", "getrusage mq_getattr arch_prctl"},
    {"w", "uname sysinfo sigpending rt_sigpending set_thread_area get_thread_area perf_event_open"},
    {"iii", "getresuid getresgid"},
    {"ii", "getcpu"},
    {"-ii", "get_robust_list"},
    {"iw", "capget capset"},
    {"-r", "setrlimit sched_setparam sched_setattr signalfd signalfd4 mq_notify set_mempolicy"},
    {"--r", "sched_setscheduler rt_sigqueueinfo pidfd_send_signal landlock_add_rule"},
    {"---r", "rt_tgsigqueueinfo mbind"},
    {"-B", "sched_getattr"},
    {"--c", "sched_getaffinity pthread_getaffinity_np"},
    {"--r", "sched_setaffinity pthread_setaffinity_np"},
    {"-r", "pthread_setname_np"},
    {"-B", "pthread_getname_np"},
    {"b", "sethostname setdomainname mlock mlock2 landlock_create_ruleset clone3"},
    {"b-r", "init_module"},
    {"-r", "finit_module"},
    {"r", "system popen"},
    {"ssssssss", "execl execlp execle"},
    {"sp", "execv execvp"},
    {"spp", "execve execvpe"},
    {"-pp", "fexecve"},
    {"-spp", "execveat"},
    {"-r--pp", "posix_spawn posix_spawnp"},
    {"r", "sigsuspend rt_sigsuspend sigwait"},
    {"rwr", "sigtimedwait rt_sigtimedwait sigwaitinfo"},
    {"-rw", "sigprocmask pthread_sigmask rt_sigaction"},
    {"-kw", "rt_sigprocmask"},
    {"-k", "pthread_attr_setsigmask_np"},
    {"-w", "prctl"},
    {"-aaaa", "ptrace keyctl sysfs"},
    {"rrb", "add_key"},
    {"rrr", "request_key"},
    {"ia", "get_mempolicy"},
    {"--rr", "migrate_pages"},
    {"--aaa", "move_pages"},

    // Locks.
    {"l--r", "futex"},
    {"l", "futex_wake futex_wait"},
    {"y--r", "futex_waitv"},
    {"-e-r", "semtimedop"},
    {"-e", "semop"},
    {"l", "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock pthread_rwlock_rdlock "
          "pthread_rwlock_wrlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock "
          "pthread_rwlock_unlock pthread_cond_signal pthread_cond_broadcast pthread_cond_destroy "
          "pthread_barrier_wait pthread_barrier_destroy sem_wait sem_post mtx_lock mtx_unlock "
          "cnd_signal cnd_broadcast cnd_destroy"},
    {"i", "pthread_once call_once"},
    {"lr", "pthread_mutex_timedlock pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock "
           "sem_timedwait mtx_timedlock"},
    {"l-r", "pthread_mutex_clocklock pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock "
            "sem_clockwait"},
    {"ll", "pthread_cond_wait cnd_wait"},
    {"llr", "pthread_cond_timedwait cnd_timedwait"},
    {"ll-r", "pthread_cond_clockwait"},
    {"--r", "pthread_timedjoin_np"},
    {"---r", "pthread_clockjoin_np"},

    // The address space.
    {"u", "munmap mremap"},
    {"x", "mmap"},
    {"P", "mprotect pkey_mprotect"},
    {"d", "madvise"},
    {"--a", "mincore"},

    // Memory that stays in use.
    {"-L", "setvbuf"},
    {"-Z", "setbuf"},
    {"-K", "setbuffer pthread_attr_setstack ibv_reg_mr ibv_reg_mr_iova ibv_reg_mr_iova2"},
    {"K", "rseq set_robust_list"},
    {"Sw", "sigaltstack"},
    {"C", "makecontext"},
    {"A", "aio_read"},
    {"O", "aio_write"},
    {"-Q", "aio_fsync"},
    {"-I", "lio_listio"},
    {"E", "aio_error aio_return"},
    {"--r", "aio_suspend"},
    {"-i", "io_setup"},
    {"--z", "io_submit"},
    {"-rw", "io_cancel"},
    {"---arr", "io_getevents io_pgetevents"},
    {"U", "io_uring_enter io_uring_register io_uring_submit io_uring_submit_and_wait "
          "io_uring_submit_and_wait_timeout io_uring_submit_and_get_events "
          "io_uring_register_buffers"},
    {"-w", "io_uring_setup"},
    {"#", "syscall"},

    // These use none that can be watched, or a process doesn't come back from them as it went in.
    {"", "alarm brk clone close close_range dup dup2 dup3 epoll_create epoll_create1 eventfd "
         "eventfd2 exit exit_group fadvise fallocate fanotify_init fchdir fchmod fchown fdatasync "
         "flock fork fsmount fsync ftruncate getegid geteuid getgid getpgid getpgrp getpid getppid "
         "getpriority getsid gettid getuid inotify_init inotify_init1 inotify_rm_watch io_destroy "
         "ioperm iopl ioprio_get ioprio_set kcmp kexec_file_load kexec_load kill "
         "landlock_restrict_self listen lseek membarrier memfd_secret mlockall msgget msync "
         "munlock munlockall pause personality pidfd_getfd pidfd_open pkey_alloc pkey_free "
         "process_mrelease readahead reboot remap_file_pages restart_syscall rt_sigreturn "
         "sched_get_priority_max sched_get_priority_min sched_getscheduler sched_yield semget "
         "set_mempolicy_home_node set_tid_address setfsgid setfsuid setgid setns setpgid "
         "setpriority setregid setresgid "
         "setresuid setreuid setsid setuid shmat shmdt shmget shutdown socket sync sync_file_range "
         "syncfs tee tgkill timer_delete timer_getoverrun timerfd_create tkill umask unshare "
         "userfaultfd vfork vhangup"},

    // Linux has numbers for these, and no code.
    {"", "_sysctl afs_syscall create_module epoll_ctl_old epoll_wait_old get_kernel_syms getpmsg "
         "nfsservctl putpmsg query_module security tuxcall vserver"},
};

// The build lists these from <sys/syscall.h>.
static const char *const names_by_number[] = {
#include "system_call_names.inc"
};

enum {
    NUMBERS = sizeof names_by_number / sizeof *names_by_number
};

static const char *by_number[NUMBERS];

static bool is_among(const char *names, const char *name, size_t length) {
    const char *const end = names + strlen(names);
    for (const char *at = names; (at = memmem(at, end - at, name, length)) != NULL; at++) {
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static const char *find(const char *name, size_t length) {
    for (size_t i = 0; length > 0 && i < sizeof rows / sizeof *rows; i++) {
        if (is_among(rows[i].names, name, length)) {
            return rows[i].signature;
        }
    }
    return NULL;
}

static size_t without(const char *ending, const char *name, size_t length) {
    const size_t cut = strlen(ending);
    return length > cut && memcmp(name + length - cut, ending, cut) == 0 ? length - cut : length;
}

const char *ck_signature_of(const char *name) {
    if (name[0] == '_' && name[1] == 'Z') {
        return NULL; // C++ has thousands
    }
    const size_t whole = strlen(name);
    const char *found = find(name, whole);
    size_t length = without("_2", name, without("_chk", name, whole));
    if (length < whole && strncmp(name, "__", 2) == 0) {
        name += 2;
        length -= 2;
    }
    length = without("64", name, length);
    return found == NULL && length < whole ? find(name, length) : found;
}

void ck_signatures_number(void) {
    static bool is_done;
    for (int number = 0; !is_done && number < NUMBERS; number++) {
        const char *name = names_by_number[number];
        by_number[number] = name != NULL ? ck_signature_of(name) : NULL;
    }
    is_done = true;
}

const char *ck_signature_of_number(long number) {
    const char *known = number >= 0 && number < NUMBERS ? by_number[number] : NULL;
    return known != NULL ? known : "aaaaaa";
}
