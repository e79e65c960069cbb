//! What to type or open on another computer.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use if_addrs::{IfOperStatus, Interface};
use nim_protocol::{DEFAULT_PORT, Reply, RoomCode};
use qrcode::render::Renderer;
use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, EcLevel, QrCode};

use crate::os;

/// More addresses than this are noise: bridges, containers and tunnels.
const MOST_ADDRESSES: usize = 4;
/// How the names of tunnels start, for those that do not call themselves point-to-point.
const TUNNELS: [&str; 9] = ["tun", "tap", "utun", "wg", "ppp", "zt", "tailscale", "ipsec", "vpn"];
/// The same for networks that lead only to containers and virtual machines.
const INNER_NETWORKS: [&str; 13] = [
    "docker",
    "br-",
    "podman",
    "cni",
    "flannel",
    "lxc",
    "lxd",
    "incus",
    "virbr",
    "vbox",
    "virtualbox",
    "vmnet",
    "vmware",
];
/// The light margin of a QR code, in modules. The standard's four would not fit 24 rows.
const QUIET_ZONE: u32 = 2;

/// The addresses at which others can reach a server.
#[derive(Clone, Debug)]
pub struct Invitation {
    likeliest: SocketAddr,
    others: Vec<SocketAddr>,
    public_url: Option<String>,
}

impl Invitation {
    /// For a server that is reached at `address`.
    pub fn to(address: SocketAddr) -> Self {
        Self { likeliest: address, others: Vec::new(), public_url: None }
    }

    /// The same for a server that browsers find at `url`, which has no slash at its end.
    pub fn with_public_url(self, url: Option<String>) -> Self {
        Self { public_url: url, ..self }
    }

    /// For a listener on this computer, which may be bound to every interface.
    pub(crate) fn for_listener(address: SocketAddr) -> Self {
        if !address.ip().is_unspecified() {
            return Self::to(address);
        }
        let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        // A link-local IPv6 address is of no use without the other computer's interface name.
        interfaces.retain(|interface| match interface.ip() {
            IpAddr::V4(ip) => !ip.is_loopback(),
            IpAddr::V6(ip) => address.is_ipv6() && !ip.is_loopback() && !ip.is_unicast_link_local(),
        });
        let outward = outward_address();
        interfaces.sort_by_key(|interface| {
            (
                is_out_of_the_room(interface),
                interface.ip().is_ipv6(),
                Some(interface.ip()) != outward,
                interface.is_link_local(),
            )
        });
        let mut addresses = interfaces
            .iter()
            .take(MOST_ADDRESSES)
            .map(|interface| SocketAddr::new(interface.ip(), address.port()));
        let likeliest = addresses.next().unwrap_or((Ipv4Addr::LOCALHOST, address.port()).into());
        Self { likeliest, others: addresses.collect(), public_url: None }
    }

    /// The link to a room for someone who has the page from `origin`. If that works on their
    /// computer alone, an address of the `listener` takes its place.
    pub(crate) fn for_page(origin: &str, room: RoomCode, listener: Option<SocketAddr>) -> Reply {
        let shared = listener.filter(|_| is_own_computer(origin)).map(Self::for_listener);
        let shared = shared.filter(|shared| !shared.likeliest.ip().is_loopback());
        let link = shared.map_or(format!("{origin}/join/{room}"), |shared| shared.link(Some(room)));
        let rows = |code: QrCode| {
            let digit = |color: &Color| color.select('1', '0');
            code.to_colors()
                .chunks(code.width())
                .map(|row| row.iter().map(digit).collect())
                .collect()
        };
        let code = QrCode::new(&link).ok().filter(|_| !is_own_computer(&link));
        Reply::Invitation { qr_code: code.map(rows).unwrap_or_default(), link }
    }

    /// Whether no other computer can reach the server.
    pub(crate) fn is_local(&self) -> bool {
        self.likeliest.ip().is_loopback()
    }

    /// The port.
    pub fn port(&self) -> u16 {
        self.likeliest.port()
    }

    /// Lines that say how to reach the server, or its `room`, from a terminal.
    pub fn commands(&self, room: Option<RoomCode>) -> Vec<String> {
        let command = room.map_or_else(|| "match".into(), |code| format!("join {code}"));
        let line = |address: &SocketAddr| match address {
            SocketAddr::V4(address) if address.port() == DEFAULT_PORT => address.ip().to_string(),
            _ => address.to_string(),
        };
        let addresses = std::iter::once(&self.likeliest).chain(&self.others);
        addresses
            .map(|address| format!("nim-client {command} --server {}", line(address)))
            .collect()
    }

    /// The address of the web page, or of its `room`.
    pub fn link(&self, room: Option<RoomCode>) -> String {
        let path = room.map(|code| format!("join/{code}")).unwrap_or_default();
        match &self.public_url {
            Some(url) => format!("{url}/{path}"),
            None => format!("http://{}/{path}", self.likeliest),
        }
    }

    /// What to allow, on a system whose firewall shuts others out until it is told not to.
    pub fn firewall_advice(&self) -> Option<String> {
        let port = self.port();
        (os::FIREWALL_IS_ON && !self.is_local()).then(|| {
            format!("Allow this program in the firewall, on this network: it needs TCP port {port}, and UDP 5353 to be found.")
        })
    }

    /// The link as a QR code in block characters, for light text on a dark
    /// ground. There is none for loopback, which no phone can reach.
    pub fn qr_code(&self, room: Option<RoomCode>) -> Option<String> {
        if is_own_computer(&self.link(room)) {
            return None;
        }
        let code = QrCode::with_error_correction_level(self.link(room), EcLevel::L).ok()?;
        let modules = code.to_colors();
        let mut picture = Renderer::<Dense1x2>::new(&modules, code.width(), QUIET_ZONE);
        Some(picture.dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build())
    }
}

/// Whether a web address leads to whichever computer it is opened on.
fn is_own_computer(link: &str) -> bool {
    let uri = link.parse::<hyper::Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.rsplit('.').next() == Some("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
}

/// Whether an interface is unplugged or virtual, so that the next desk is unlikely to reach it.
fn is_out_of_the_room(interface: &Interface) -> bool {
    let name = interface.name.to_lowercase();
    let is_lone_address = matches!(&interface.addr, if_addrs::IfAddr::V4(v4) if v4.prefixlen > 30);
    interface.is_p2p
        || is_lone_address
        || matches!(interface.oper_status, IfOperStatus::Down | IfOperStatus::LowerLayerDown)
        || TUNNELS.iter().chain(&INNER_NETWORKS).any(|start| name.starts_with(start))
}

/// The address on the default route. Connecting a UDP socket picks it and sends nothing.
fn outward_address() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9)).ok()?;
    socket.local_addr().ok().map(|address| address.ip())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn invite(origin: &str, listener: &str) -> (String, bool) {
        let reply = Invitation::for_page(origin, "KXQMB".parse().unwrap(), listener.parse().ok());
        let Reply::Invitation { link, qr_code } = reply else { panic!("{reply:?}") };
        (link, !qr_code.is_empty())
    }

    #[test]
    fn a_link_for_a_friend_never_names_this_computer_if_there_is_a_better_address() {
        for origin in
            ["http://localhost:7", "http://127.0.0.1:7", "http://[::1]:7", "http://0.0.0.0:7"]
        {
            assert_eq!(invite(origin, "10.0.0.5:7"), ("http://10.0.0.5:7/join/KXQMB".into(), true));
            assert_eq!(invite(origin, "127.0.0.1:7"), (format!("{origin}/join/KXQMB"), false));
        }
        assert_eq!(invite("https://nim.test", "10.0.0.5:7").0, "https://nim.test/join/KXQMB");
    }
}
