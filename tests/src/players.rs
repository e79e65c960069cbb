//! Players that behave, for tests that are about something else.

use nim_client::Client;
use nim_protocol::{First, Setup, Wish};

/// The move that takes one piece from the only pile.
pub const TAKE_ONE: Wish = Wish { pile: None, count: 1 };

/// `stones` from `size`, with whoever asks moving first.
pub fn one_pile(size: u32) -> Setup {
    Setup { piles: Some(vec![size]), first: Some(First::Me), ..Setup::default() }
}

/// A new player on the server at `address`.
pub async fn player(address: &str, name: &str) -> Client {
    Client::connect_unverified(address, name).await.expect("the server lets us in")
}

/// Ana and Ben in a game from `size`, with Ana to move.
pub async fn two_at_a_table(address: &str, size: u32) -> [Client; 2] {
    let (mut ana, mut ben) = (player(address, "Ana").await, player(address, "Ben").await);
    ben.join(ana.host(one_pile(size)).await.unwrap()).await.unwrap();
    ana.turn().await.unwrap();
    [ana, ben]
}
