//! The system calls that a confined program may make. Any other fails, however new it is.
//!
//! Left out are those that start a process, reach another or the network, make a link, or
//! change a file in a way that Landlock does not see: its mode, owner, times or attributes.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, apply_filter,
};

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Open files.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_getdents64, SYS_sendto, SYS_recvfrom, SYS_getsockname,
    // Paths, which are Landlock's to judge.
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_umask, SYS_execve,
    // Memory.
    SYS_brk, SYS_mmap, SYS_mremap, SYS_mprotect, SYS_munmap,
    // Threads. The other filter refuses `clone3`.
    SYS_clone3, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_exit, SYS_exit_group,
    // Time and waiting.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_getitimer, SYS_setitimer, SYS_ppoll, SYS_pselect6, SYS_eventfd2,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_restart_syscall,
    // Its own signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack,
    // Facts.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
];
/// Older forms of those, which differ by processor.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_dup2, SYS_pipe, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_arch_prctl, SYS_time, SYS_alarm, SYS_pause, SYS_poll, SYS_select,
    SYS_epoll_wait, SYS_renameat,
];
/// `renameat`, for which the crate has no name here.
#[cfg(target_arch = "aarch64")]
const OLDER: &[c_long] = &[38];
/// Each call that opens a file, and which argument has its flags.
const OPENERS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// Holds this thread, and any program that it becomes, to the list.
pub(super) fn restrict() -> io::Result<()> {
    let filters = filters().map_err(io::Error::other)?;
    filters.iter().try_for_each(|filter| apply_filter(filter).map_err(io::Error::other))
}

fn filters() -> Result<[BpfProgram; 2], BackendError> {
    let mut allowed: BTreeMap<_, _> =
        HARMLESS.iter().chain(OLDER).map(|&call| (call, Vec::new())).collect();
    let mut allow = |call, argument, test: SeccompCmpOp, values: &[c_int]| {
        for &value in values {
            let (width, value) = (SeccompCmpArgLen::Dword, value.cast_unsigned().into());
            let condition = SeccompCondition::new(argument, width, test.clone(), value)?;
            allowed.entry(call).or_default().push(SeccompRule::new(vec![condition])?);
        }
        Ok::<_, BackendError>(())
    };
    let bits = |mask: c_int| MaskedEq(mask.cast_unsigned().into());
    for &(call, flags) in OPENERS {
        // Before Linux 6.2, Landlock lets a file be emptied by opening it to read.
        allow(call, flags, bits(O_TRUNC), &[0])?;
        allow(call, flags, bits(O_ACCMODE), &[O_WRONLY, O_RDWR])?;
    }
    allow(SYS_clone, 0, bits(CLONE_THREAD), &[CLONE_THREAD])?;
    for call in [SYS_kill, SYS_tgkill] {
        allow(call, 0, Eq, &[std::process::id().cast_signed()])?;
    }
    // Not F_SETOWN, which has the kernel signal any process.
    allow(SYS_fcntl, 1, Eq, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL])?;
    let requests = [TCGETS, TIOCGWINSZ, FIOCLEX, FIONCLEX, FIONBIO];
    allow(SYS_ioctl, 1, Eq, &requests.map(|request| request as c_int))?;
    allow(SYS_madvise, 2, Eq, &[MADV_DONTNEED, MADV_FREE, MADV_HUGEPAGE])?;
    // asyncio wakes itself through a pair of streams, which can reach nothing else.
    allow(SYS_socketpair, 1, bits(!(SOCK_CLOEXEC | SOCK_NONBLOCK)), &[SOCK_STREAM])?;
    // Limits may be read but not set, since root could raise them.
    let sets_nothing = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    allowed.insert(SYS_prlimit64, vec![SeccompRule::new(vec![sets_nothing])?]);

    let processor = std::env::consts::ARCH.try_into()?;
    let fail = |error: c_int| SeccompAction::Errno(error.cast_unsigned());
    // A filter cannot see the flags of `clone3`. Told that there is none, libc uses `clone`.
    let unknown = BTreeMap::from([(SYS_clone3, Vec::new())]);
    Ok([
        SeccompFilter::new(unknown, SeccompAction::Allow, fail(ENOSYS), processor)?.try_into()?,
        SeccompFilter::new(allowed, fail(EPERM), SeccompAction::Allow, processor)?.try_into()?,
    ])
}
