//! Tells the LAN about the server, by DNS-SD over multicast DNS.

use std::net::SocketAddr;
use std::time::Duration;

use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};
use nim_protocol::{SERVICE_TYPE, ServerInfo};

/// A DNS label has 63 bytes, and the rest of it makes the name unique.
const MOST_LABEL_BYTES: usize = 40;
const GOODBYE_PATIENCE: Duration = Duration::from_millis(300);

/// Answers searches until it is dropped.
pub(crate) struct Announcement {
    daemon: ServiceDaemon,
    full_name: String,
}

impl Announcement {
    /// Announces a server that listens on `address`, for `one_room` or for all.
    pub(crate) fn start(
        info: &ServerInfo,
        address: SocketAddr,
        one_room: bool,
    ) -> mdns_sd::Result<Self> {
        let id = info.id.to_string();
        // Not from the id, which a copy of the data folder has too.
        let unique = format!("{:08x}", rand::random::<u32>());
        let stem =
            info.name[..info.name.floor_char_boundary(MOST_LABEL_BYTES)].replace(['.', '\\'], "-");
        let properties = [
            ("id", id.as_str()),
            ("name", &info.name),
            ("kind", if one_room { "room" } else { "server" }),
        ];
        let (instance, host) = (format!("{stem} {unique}"), format!("nim-{unique}.local."));
        let mut service =
            ServiceInfo::new(SERVICE_TYPE, &instance, &host, (), address.port(), &properties[..])?
                .enable_addr_auto();
        if !address.ip().is_unspecified() {
            service.set_interfaces(vec![IfKind::Addr(address.ip())]);
        } else if address.is_ipv4() {
            service.set_interfaces(vec![IfKind::IPv4]);
        }

        let announcement =
            Self { daemon: ServiceDaemon::new()?, full_name: service.get_fullname().into() };
        announcement.daemon.register(service)?;
        Ok(announcement)
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        // Without the goodbye, searchers only keep a stale entry for a while.
        if let Ok(done) = self.daemon.unregister(&self.full_name) {
            let _ = done.recv_timeout(GOODBYE_PATIENCE);
        }
        let _ = self.daemon.shutdown();
    }
}
