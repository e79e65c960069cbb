//! Stands in for Windows' launchers of Python, for a test that copies it under their names.
//!
//! As `py` it runs the Python on `REAL_PATH`. As anything else it is the Store's stub.

use std::env;
use std::process::{Command, exit};

fn main() {
    if env::current_exe().unwrap().file_stem().unwrap() != "py" {
        eprintln!("Python was not found; it can be installed from the Store.");
        exit(9009);
    }
    let mut paths = env::split_paths(&env::var_os("REAL_PATH").unwrap()).collect::<Vec<_>>();
    paths.iter_mut().for_each(|folder| folder.push("python.exe"));
    let python = paths.iter().find(|path| path.exists()).unwrap();
    let arguments = env::args_os().skip(1).skip_while(|flag| flag == "-3");
    exit(Command::new(python).args(arguments).status().unwrap().code().unwrap());
}
