//! Whether a request may become a WebSocket, and if not, why.

use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{self, AsHeaderName};
use hyper::{Request, StatusCode};
use nim_protocol::printable;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::Page;
use crate::site::{PublicUrl, origin_of};

/// A browser hides why a WebSocket failed, so the page asks again in plain HTTP, with its origin in this header.
const PAGE_ORIGIN: &str = "nim-origin";
const MOST_QUOTED_CHARS: usize = 100;

/// The response that accepts `request`, or a status with a sentence for the log and the page.
pub(super) fn accept(
    request: &Request<Incoming>,
    public: Option<&PublicUrl>,
) -> Result<Page, (StatusCode, String)> {
    let host = text_of(request, header::HOST).unwrap_or_default();
    // A browser always names the page that opens a WebSocket; other programs need not.
    let origin = text_of(request, header::ORIGIN).or_else(|| text_of(request, PAGE_ORIGIN));
    let is_own = |origin: &String| {
        let own = ["http", "https"].map(|scheme| origin_of(scheme, &host));
        own.iter().chain(public.map(|url| &url.origin)).any(|own| own.eq_ignore_ascii_case(origin))
    };
    if let Some(origin) = origin.as_ref().filter(|origin| !is_own(origin)) {
        let [origin, host] = [origin, &host]
            .map(|text| printable(text).chars().take(MOST_QUOTED_CHARS).collect::<String>());
        let why = match public {
            Some(url) => {
                format!("this server's --public-url is {url}/. Open that, or correct the flag")
            }
            None => format!(
                "the server was asked for as {host}. Behind a proxy, start nim-server with --public-url and the page's address"
            ),
        };
        return Err((
            StatusCode::FORBIDDEN,
            format!("A page from {origin} cannot connect, since {why}."),
        ));
    }
    create_response_with_body(request, Full::default).map_err(|_| {
        let text = match origin {
            Some(_) => "The WebSocket does not get through. A proxy on the way must use HTTP/1.1, and pass on the Upgrade and Connection headers.",
            None => "This address is for a WebSocket.",
        };
        (StatusCode::BAD_REQUEST, text.into())
    })
}

/// Whether `request` is only the page's asking why.
pub(super) fn is_inquiry(request: &Request<Incoming>) -> bool {
    request.headers().contains_key(PAGE_ORIGIN)
}

fn text_of(request: &Request<Incoming>, name: impl AsHeaderName) -> Option<String> {
    request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into())
}
