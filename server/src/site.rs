//! Where browsers find a server that stands behind a proxy, and who is on the far side of it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use hyper::Uri;

/// Short enough for a small QR code.
const MOST_URL_BYTES: usize = 200;

/// What browsers type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PublicUrl {
    /// As a browser spells it: in lower case, and without its scheme's own port.
    pub(crate) origin: String,
    /// The sub-path, which is empty or starts with a slash, and does not end with one.
    pub(crate) path: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shape = "write it as a browser shows it, such as https://example.org/nim/";
        let uri: Uri = text.trim().parse().map_err(|_| shape)?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).ok_or(shape)?;
        let (scheme, path) = (scheme.to_ascii_lowercase(), uri.path().trim_end_matches('/'));
        let has_only = |text: &str, marks: &str| {
            text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let has_good_port =
            authority.as_str() == authority.host() || authority.port_u16().is_some();
        if !matches!(&*scheme, "http" | "https")
            || !has_only(authority.as_str(), ".-_:[]")
            || !has_good_port
            || authority.host().is_empty()
        {
            Err(shape)
        } else if text.contains(['?', '#'])
            || !has_only(path, "/.-_~")
            || path.contains("//")
            || path.contains("/.")
        {
            Err("its path may have only letters, digits and - _ . ~ between its slashes")
        } else if text.len() > MOST_URL_BYTES {
            Err("it is longer than 200 characters")
        } else {
            Ok(Self { origin: origin_of(&scheme, authority.as_str()), path: path.into() })
        }
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}

/// The origin of a page from `host`, which may have a port.
pub(crate) fn origin_of(scheme: &str, host: &str) -> String {
    let usual_port = if scheme == "https" { ":443" } else { ":80" };
    format!("{scheme}://{}", host.strip_suffix(usual_port).unwrap_or(host)).to_ascii_lowercase()
}

/// Who is behind a connection from `peer`. Each proxy adds its own peer to the end of
/// `forwarded_for`, so all before the last one that is not `trusted` may be made up.
pub(crate) fn client_address(peer: IpAddr, forwarded_for: &str, trusted: &[IpAddr]) -> IpAddr {
    let read = |hop: &str| {
        let with_port = || hop.parse().ok().map(|address: SocketAddr| address.ip());
        hop.trim_matches(['[', ']']).parse().ok().or_else(with_port)
    };
    let mut hops = forwarded_for.rsplit(',').map(str::trim).map_while(read);
    let mut client = peer;
    while trusted.contains(&client)
        && let Some(hop) = hops.next()
    {
        client = hop.to_canonical();
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_url_is_spelled_as_a_browser_spells_it() {
        for (typed, spelled) in [
            ("https://example.org/nim/", "https://example.org/nim"),
            ("HTTPS://Example.ORG:443", "https://example.org"),
            ("http://example.org:443/Games/nim", "http://example.org:443/Games/nim"),
            ("http://[::1]:80/", "http://[::1]"),
        ] {
            assert_eq!(typed.parse::<PublicUrl>().unwrap().to_string(), spelled);
        }
        for typed in [
            "example.org",
            "/nim",
            "ftp://a",
            "https://a:b",
            "https://u@a",
            "https://a/x?y",
            "https://a/x#y",
            "https://a/\"x",
            "https://a//b",
            "https://a/../b",
        ] {
            assert!(typed.parse::<PublicUrl>().is_err(), "{typed}");
        }
    }

    #[test]
    fn only_what_trusted_proxies_added_is_believed() {
        let trusted = ["127.0.0.1", "10.0.0.1"].map(|ip| ip.parse().unwrap());
        for (peer, header, client) in [
            ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
            ("127.0.0.1", "1.2.3.4, 192.0.2.7, 10.0.0.1", "192.0.2.7"),
            ("127.0.0.1", "[2001:db8::7]:51000", "2001:db8::7"),
            ("127.0.0.1", "::ffff:192.0.2.7", "192.0.2.7"),
            ("127.0.0.1", "1.2.3.4, unknown", "127.0.0.1"),
            ("127.0.0.1", "", "127.0.0.1"),
            ("192.0.2.9", "1.2.3.4", "192.0.2.9"),
        ] {
            assert_eq!(client_address(peer.parse().unwrap(), header, &trusted).to_string(), client);
        }
    }
}
