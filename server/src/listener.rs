//! Listens, and sorts each new socket: a Nim client with or without TLS, a browser, or one too many.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{CloseReason, ServerMessage};
use socket2::{Domain, Socket, Type};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::connection::converse;
use crate::net::{
    Arrival, HANDSHAKE_LIMIT, Pass, Services, TcpTransport, Transport, cipher, hang_up,
};
use crate::{os, web};

const BACKLOG: i32 = 4_096;
/// Caps what the kernel holds for a client that never reads.
const SEND_BUFFER: usize = 64 * 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// How many sockets may be told at once that the server is full; the rest are just closed.
const MOST_TURNED_AWAY: usize = 32;
const FIRST_BYTE_PATIENCE: Duration = Duration::from_millis(250);
const FULL: &str = "The server is full; try again in a moment.";

/// Listens on `address`. The IPv6 wildcard takes IPv4 too.
pub(crate) fn bind(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(os::REUSE_ADDRESS)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

/// Listens on every interface, by IPv4 alone where there is no IPv6.
pub(crate) fn bind_everywhere(port: u16) -> io::Result<std::net::TcpListener> {
    bind((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|error| match error.kind() {
        io::ErrorKind::AddrInUse => Err(error),
        _ => bind((Ipv4Addr::UNSPECIFIED, port).into()),
    })
}

/// Serves each socket that comes, as a `guest` or not, in a task of its own.
pub(crate) async fn accept_forever(listener: TcpListener, services: Arc<Services>, guest: bool) {
    let turning_away = Arc::new(Semaphore::new(MOST_TURNED_AWAY));
    let mut failing = false;
    loop {
        let (socket, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                // Usually the process is out of files, and only a closing socket will help.
                if !std::mem::replace(&mut failing, true) {
                    tracing::warn!(%error, "cannot accept connections just now");
                }
                sleep(ACCEPT_RETRY).await;
                continue;
            }
        };
        failing = false;
        // A socket that refuses the option is only slower.
        let _ = socket.set_nodelay(true);
        let (conn, address) = (services.next_conn(), peer.ip().to_canonical());
        if let Some(pass) = services.gate.admit(conn, address) {
            let arrival =
                Arrival { conn, address, guest, deadline: Instant::now() + HANDSHAKE_LIMIT };
            tokio::spawn(serve(socket, arrival, pass, Arc::clone(&services)));
        } else if let Ok(permit) = Arc::clone(&turning_away).try_acquire_owned() {
            tracing::debug!(peer = %address, "turned away: the server is full");
            tokio::spawn(async move {
                turn_away(socket).await;
                drop(permit);
            });
        }
    }
}

async fn serve(socket: TcpStream, arrival: Arrival, mut pass: Pass, services: Arc<Services>) {
    let first = tokio::select! {
        first = first_byte(&socket) => first,
        // Nothing is said: a browser opens spare connections, and would take a frame for its next answer.
        () = sleep_until(arrival.deadline) => {
            return tracing::debug!(parent: &arrival.span(), "closed: it sent nothing");
        }
        () = pass.evicted() => return,
    };
    let is_http = first.is_ascii_uppercase();
    if is_http {
        // Boxed, so that a game's connection does not carry the size of an HTTP server.
        Box::pin(web::serve(socket, arrival, pass, &services)).await;
    } else {
        let tls = (first == cipher::FIRST_BYTE).then(|| Arc::clone(&services.tls));
        converse(&mut TcpTransport::new(socket, tls), arrival, &mut pass, &services).await;
    }
}

/// A frame starts with a zero byte, and an HTTP request with a capital letter.
async fn first_byte(socket: &TcpStream) -> u8 {
    let mut first = [0];
    socket.peek(&mut first).await.map_or(0, |_| first[0])
}

/// No TLS handshake is spent on this. A client whose handshake fails asks again in plain TCP.
async fn turn_away(socket: TcpStream) {
    if timeout(FIRST_BYTE_PATIENCE, first_byte(&socket))
        .await
        .is_ok_and(|first| first.is_ascii_uppercase())
    {
        return answer_http(socket, "503 Service Unavailable", FULL).await;
    }
    let mut transport = TcpTransport::new(socket, None);
    transport
        .outbox()
        .queue(&ServerMessage::Closing { reason: CloseReason::Full, text: FULL.into() });
    if transport.flush().await.is_ok() {
        transport.close().await;
    }
}

/// Answers a request that is not worth reading.
async fn answer_http(socket: TcpStream, status: &str, text: &str) {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}",
        text.len()
    );
    let (mut reader, mut writer) = socket.into_split();
    if writer.write_all(response.as_bytes()).await.is_ok() {
        hang_up(&mut reader).await;
    }
}
