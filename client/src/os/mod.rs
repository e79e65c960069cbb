//! All that differs between operating systems. Each has a file with the same items.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use self::system::{
    create_private_folder, enter_raw_mode, is_double_clicked, leave_raw_mode, stop_signal, suspend,
    unbuffered_stdin, wait_for_enter,
};
