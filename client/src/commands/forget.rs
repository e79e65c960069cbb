//! `forget`: drops the key that is remembered for a server.

use clap::Args;

use super::flags::WithFlags;
use super::grammar::misuse;
use super::user::User;
use crate::console;
use crate::failure::Failure;
use crate::net::{self, Address};

/// Its arguments.
#[derive(Args)]
#[command(flags = "")]
pub(crate) struct Forget {
    /// The server, as HOST[:PORT] [default: that of --server]
    address: Option<Address>,
}

impl Forget {
    /// Forgets the key of the server that answers at `address`, and of any that was first met there.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let address = match (&self.address, &user.server) {
            (Some(one), Some(other)) if user.is_server_typed && one != other => {
                return Err(misuse(format!("forget takes one server, not {one} and {other}")));
            }
            (Some(address), _) | (None, Some(address)) => address,
            (None, None) => return Err(misuse("forget needs the ADDRESS of a server")),
        };
        let data = &user.data;
        let answering = net::server_at(address).await;
        let name = address.to_string();
        let mut has_forgotten = false;
        for server in data.keys_at(&name).map(|(server, _)| server).chain(answering.clone()) {
            has_forgotten |= data.forget_key(server)?;
        }
        console::print(&match has_forgotten {
            true => format!(
                "Forgot the key of the server at {address}. The next one that it shows will be remembered.\n"
            ),
            false => match answering {
                Ok(_) => format!(
                    "No key is remembered for the server at {address}, so nothing has changed.\n"
                ),
                // Its key may be remembered under another address.
                Err(why) => {
                    return Err(Failure::Unfinished(format!(
                        "No key is remembered under {address}, and no server there says who it is. {why}"
                    )));
                }
            },
        })
    }
}
