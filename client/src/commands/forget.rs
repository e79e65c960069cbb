//! `forget`: drops the key that is remembered for a server.

use crate::console;
use crate::data::DataFolder;
use crate::failure::Failure;
use crate::net::{self, Address};

/// Forgets the key of the server that answers at `address`, and of any that was first met there.
pub(crate) async fn forget(address: &Address, data: &DataFolder) -> Result<(), Failure> {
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
