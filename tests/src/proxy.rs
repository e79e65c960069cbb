//! A TCP proxy that cuts, stalls and dribbles.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// How many bytes are forwarded at once. Under Wine, single ones would take minutes.
const SIP: usize = if cfg!(windows) { 97 } else { 1 };

struct Tunnel {
    client: TcpStream,
    server: TcpStream,
    /// A stalled tunnel swallows everything, hang-ups included.
    stalled: AtomicBool,
    blocks_tls: bool,
    carried: Mutex<[Vec<u8>; 2]>,
}

/// Stands between clients and one server. It forwards very few bytes at a time.
pub struct Proxy {
    /// Where clients connect.
    pub address: String,
    tunnels: Arc<Mutex<Vec<Arc<Tunnel>>>>,
}

impl Proxy {
    /// A proxy that breaks nothing until it is told to.
    pub fn start(server: &str) -> Self {
        Self::cutting(server, || [usize::MAX; 2])
    }

    /// A proxy that cuts each connection once it has carried as many bytes, up
    /// or down, as `budgets` says.
    pub fn cutting(server: &str, budgets: impl FnMut() -> [usize; 2] + Send + 'static) -> Self {
        Self::new(server, false, budgets)
    }

    /// A proxy that cuts each connection that starts a TLS handshake.
    pub fn without_tls(server: &str) -> Self {
        Self::new(server, true, || [usize::MAX; 2])
    }

    fn new(
        server: &str,
        blocks_tls: bool,
        mut budgets: impl FnMut() -> [usize; 2] + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy =
            Self { address: listener.local_addr().unwrap().to_string(), tunnels: Arc::default() };
        let (server, tunnels) = (server.to_string(), Arc::clone(&proxy.tunnels));
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(&server) else { continue };
                let tunnel = Arc::new(Tunnel {
                    client,
                    server,
                    stalled: AtomicBool::new(false),
                    blocks_tls,
                    carried: Mutex::default(),
                });
                tunnels.lock().unwrap().push(Arc::clone(&tunnel));
                for (upward, budget) in [true, false].into_iter().zip(budgets()) {
                    let tunnel = Arc::clone(&tunnel);
                    thread::spawn(move || tunnel.carry(upward, budget));
                }
            }
        });
        proxy
    }

    /// How many connections have been made through it.
    pub fn connections(&self) -> usize {
        self.tunnels.lock().unwrap().len()
    }

    /// All that has gone through it, a direction of a connection at a time.
    pub fn carried(&self) -> Vec<u8> {
        let tunnels = self.tunnels.lock().unwrap();
        tunnels.iter().flat_map(|tunnel| tunnel.carried.lock().unwrap().concat()).collect()
    }

    /// Silences the present connections. Neither end is told.
    pub fn stall(&self) {
        self.tunnels
            .lock()
            .unwrap()
            .iter()
            .for_each(|tunnel| tunnel.stalled.store(true, Ordering::SeqCst));
    }

    /// Cuts the clients off, while the server still thinks that they are there.
    pub fn cut_clients_only(&self) {
        self.stall();
        self.tunnels
            .lock()
            .unwrap()
            .iter()
            .for_each(|tunnel| drop(tunnel.client.shutdown(Shutdown::Both)));
    }
}

impl Tunnel {
    fn carry(&self, upward: bool, budget: usize) {
        let (mut from, mut to) =
            if upward { (&self.client, &self.server) } else { (&self.server, &self.client) };
        let _ = to.set_nodelay(true);
        let (mut sip, mut carried) = ([0; SIP], 0);
        while carried < budget
            && let Ok(count @ 1..) = from.read(&mut sip[..SIP.min(budget - carried)])
        {
            if (self.blocks_tls && (carried, sip[0]) == (0, 0x16))
                || (!self.stalled.load(Ordering::SeqCst) && to.write_all(&sip[..count]).is_err())
            {
                break;
            }
            carried += count;
            self.carried.lock().unwrap()[usize::from(upward)].extend(&sip[..count]);
        }
        if !self.stalled.load(Ordering::SeqCst) {
            let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
        }
    }
}
