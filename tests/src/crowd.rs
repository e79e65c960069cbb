//! Connections that will never play.

use std::io::Write;
use std::net::TcpStream;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const SILENT: usize = 800;
const MANGLED: usize = 2_000;

/// Opens 800 connections that say nothing, and 2,000 that send noise: bare,
/// after the length of a large frame or TLS record, or after the start of an HTTP request.
pub fn crowd_of_bad_connections(address: &str) -> Vec<TcpStream> {
    #[cfg(unix)]
    allow_files(4_096);
    let mut dice = ChaCha8Rng::seed_from_u64(2);
    let connect = |number: usize| {
        let mut socket = TcpStream::connect(address).expect("the server accepts");
        if number >= SILENT {
            let opening =
                [&b""[..], b"\0\0\x07\xff", b"GET /", b"\x16\x03\x01\x07\xff"][number % 4];
            let noise: Vec<u8> = (0..dice.random_range(1..2_000)).map(|_| dice.random()).collect();
            // The server may have hung up already.
            let _ = socket.write_all(&[opening, &noise].concat());
        }
        socket
    };
    (0..SILENT + MANGLED).map(connect).collect()
}

#[cfg(unix)]
fn allow_files(needed: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|files| files < needed) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(needed), ..limit })
            .expect("that many files are allowed");
    }
}
