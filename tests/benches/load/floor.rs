//! The least that any tokio server could do for a move: one read and two writes.
//!
//! One thread, one task for both players, a buffer on the stack, and no parsing.

use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

/// Pairs connections in the order in which they come, and relays for ever.
pub async fn relay() {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4_096).unwrap();
    println!("Listening on {}", listener.local_addr().unwrap());
    loop {
        let (first, second) =
            (listener.accept().await.unwrap().0, listener.accept().await.unwrap().0);
        tokio::spawn(relay_pair(first, second));
    }
}

async fn relay_pair(mut mover: TcpStream, mut opponent: TcpStream) -> io::Result<()> {
    mover.set_nodelay(true)?;
    opponent.set_nodelay(true)?;
    // Larger than a frame, so that a short read tells tokio not to try another.
    let mut frame = [0; 64];
    loop {
        let length = mover.read(&mut frame).await?;
        if length == 0 {
            return Ok(());
        }
        opponent.write_all(&frame[..length]).await?;
        mover.write_all(&frame[..length]).await?;
        std::mem::swap(&mut mover, &mut opponent);
    }
}
