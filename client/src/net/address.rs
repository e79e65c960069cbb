//! Where a server or a room is, as a person writes it.

use std::fmt;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use nim_protocol::{DEFAULT_PORT, RoomCode};

use crate::failure::Failure;

/// A host and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Ip(SocketAddr),
    Name(String, u16),
    /// The server inside this client.
    Own(SocketAddr),
}

impl Address {
    /// The failure that the server here has done `what`.
    pub(super) fn complaint(&self, what: &str) -> Failure {
        Failure::Unfinished(format!("The server at {self} {what}."))
    }

    /// The same, when trying again may help.
    pub(super) fn unreachable(&self, what: &str) -> Failure {
        Failure::Unreachable(self.complaint(what).to_string())
    }

    /// The socket addresses to try, IPv4 first.
    pub(super) async fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        let mut found = match self {
            Self::Ip(address) | Self::Own(address) => vec![*address],
            Self::Name(host, port) => {
                tokio::net::lookup_host((host.as_str(), *port)).await?.collect()
            }
        };
        found.sort_by_key(SocketAddr::is_ipv6);
        Ok(found)
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        if text.starts_with("https://") {
            return Err(
                "https is for a browser, and a terminal needs just HOST, or HOST:PORT with the server's own port",
            );
        }
        // The address of the web page will do as well.
        let text = text
            .strip_prefix("http://")
            .map_or(text, |link| link.split('/').next().unwrap_or(link));
        let (host, port) = match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((host, "")) => (host, None),
            Some((host, rest)) => (host, Some(rest.strip_prefix(':').unwrap_or_default())),
            None if text.matches(':').count() > 1 => (text, None),
            None => text.split_once(':').map_or((text, None), |(host, port)| (host, Some(port))),
        };
        let port = match port {
            None => DEFAULT_PORT,
            Some(port) => port
                .parse()
                .ok()
                .filter(|&port| port > 0)
                .ok_or("its port must be from 1 to 65535")?,
        };
        let with_zone = host.split_once('%').is_some_and(|(ip, _)| ip.parse::<IpAddr>().is_ok());
        if let Ok(ip) = host.parse::<IpAddr>() {
            Ok(Self::Ip(SocketAddr::new(ip, port)))
        } else if with_zone
            || (!host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c)))
        {
            Ok(Self::Name(host.into(), port))
        } else {
            Err("write a name or an IP address, and a port after a colon if need be")
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ip(address) | Self::Own(address) => address.fmt(f),
            Self::Name(host, port) if host.contains(':') => write!(f, "[{host}]:{port}"),
            Self::Name(host, port) => write!(f, "{host}:{port}"),
        }
    }
}

/// A room, a class or a tournament, named by its code or by a link to it.
#[derive(Clone)]
pub(crate) struct RoomLink {
    pub(crate) code: RoomCode,
    /// The link's host and port.
    pub(crate) server: Option<Address>,
    /// An `https` link names a web proxy, which a terminal cannot play through.
    pub(crate) is_https: bool,
}

impl FromStr for RoomLink {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A link that is copied out of a sentence brings punctuation along.
        let text = text.trim().trim_start_matches(['<', '(']).to_ascii_lowercase();
        let text = text.split(['?', '#']).next().unwrap_or_default();
        let text = text.trim_end_matches(['/', '.', ',', ';', '!', ')', '>']);
        let pages = ["/join/", "/tournament/", "/class/", "/watch/"];
        let Some((base, code)) = pages.into_iter().find_map(|page| text.rsplit_once(page)) else {
            if text.contains('/') {
                return Err("a link must end in /join/ and the five letters of a code".into());
            }
            return Ok(Self { code: text.parse()?, server: None, is_https: false });
        };
        let (scheme, rest) = base.split_once("://").unwrap_or(("", base));
        let host = rest.split('/').next().unwrap_or_default();
        let has_port = host.contains(':') && !host.ends_with(']');
        let port = if scheme == "http" && !has_port { ":80" } else { "" };
        let server = Some(format!("{host}{port}").parse()?);
        Ok(Self { code: code.parse()?, server, is_https: scheme == "https" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_address_is_read_and_written_back() {
        for (text, expected) in [
            ("den", "den:6460"),
            ("den.local:80", "den.local:80"),
            ("10.0.0.7", "10.0.0.7:6460"),
            ("::1", "[::1]:6460"),
            ("[::1]", "[::1]:6460"),
            ("[::1]:7", "[::1]:7"),
            ("fe80::1%eth0", "[fe80::1%eth0]:6460"),
            ("[fe80::1%2]:7", "[fe80::1%2]:7"),
            ("http://10.0.0.7:7/join/KXQMB", "10.0.0.7:7"),
        ] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), expected);
        }
    }

    #[test]
    fn a_link_gives_its_code_host_and_port() {
        for (text, server) in [
            ("kxqmb.", None),
            ("http://10.0.0.7:7/join/KXQMB", Some("10.0.0.7:7")),
            ("<http://[::1]:7/join/KXQMB/>.", Some("[::1]:7")),
            ("HTTP://den/nim/join/kxqmb?from=chat", Some("den:80")),
            ("den/join/KXQMB", Some("den:6460")),
        ] {
            let link: RoomLink = text.parse().unwrap();
            assert_eq!(link.code.to_string(), "KXQMB");
            assert_eq!(link.server.map(|server| server.to_string()).as_deref(), server);
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for text in [":80", "den:", "den:0", "den:65536", "den:x", "a b", "[::1]7", "[::1", "a:b:c"]
        {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
