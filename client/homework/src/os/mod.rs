//! All that differs between operating systems. Each has a file with the same items.

mod folder;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "grouped/mod.rs")]
mod sandbox;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

pub(crate) use self::folder::remove_folder;
pub use self::sandbox::launch_if_asked;
pub(crate) use self::sandbox::{Sandbox, Supervised};
pub(crate) use self::system::{
    ProcessGroup, is_owned_alike, ran_out_of_time, shell, unlock_folder,
};

/// Those of a program's three streams that are piped.
pub(crate) type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);
