//! HTTP on the game's own port: the built-in page, and the upgrade to a WebSocket.

mod page;
mod routes;
mod socket;

use std::convert::Infallible;
use std::sync::OnceLock;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use self::page::File;
use self::routes::Route;
use self::socket::WebTransport;
use crate::net::{Arrival, HANDSHAKE_LIMIT, Pass, Services, converse};

/// The most bytes in a request's line and headers. Cookies for the whole host count too.
const MOST_HEAD_BYTES: usize = 16 * 1024;
/// How long one connection may go on fetching files.
const LONGEST_VISIT: Duration = Duration::from_secs(30);
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Page = Response<Full<Bytes>>;

/// Serves one browser's connection, and plays over it if it becomes a WebSocket.
pub(crate) async fn serve(
    socket: TcpStream,
    arrival: Arrival,
    mut pass: Pass,
    services: &Services,
) {
    let upgrade = OnceLock::new();
    let service =
        service_fn(|request| std::future::ready(Ok::<_, Infallible>(respond(request, &upgrade))));
    let http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HANDSHAKE_LIMIT)
        .max_buf_size(MOST_HEAD_BYTES)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    let served = tokio::select! {
        served = timeout(LONGEST_VISIT, Box::pin(http)) => matches!(served, Ok(Ok(()))),
        () = pass.evicted() => false,
    };
    if served
        && let Some(upgrade) = upgrade.into_inner()
        && let Ok(stream) = upgrade.await
    {
        let arrival = Arrival { deadline: Instant::now() + HANDSHAKE_LIMIT, ..arrival };
        converse(&mut WebTransport::new(stream).await, arrival, &mut pass, services).await;
    }
}

fn respond(mut request: Request<Incoming>, upgrade: &OnceLock<OnUpgrade>) -> Page {
    let mut response = match routes::find(request.uri().path()) {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            let mut refusal =
                plain(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD are served.");
            refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            refusal
        }
        // The page says that there is no such address, and leads on from there.
        None => file(StatusCode::NOT_FOUND, &page::INDEX, &request),
        Some(Route::File(found)) => file(StatusCode::OK, found, &request),
        Some(Route::Socket) if !is_same_origin(&request) => {
            plain(StatusCode::FORBIDDEN, "Only this server's own page may open its WebSocket.")
        }
        Some(Route::Socket) => match create_response_with_body(&request, Full::default) {
            Ok(accepted) => {
                upgrade.get_or_init(|| hyper::upgrade::on(&mut request));
                accepted
            }
            Err(_) => plain(StatusCode::BAD_REQUEST, "This address is for a WebSocket."),
        },
    };
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy_for(&request));
    response
}

/// Before Safari 15.4, `'self'` does not cover a site's own WebSocket, so the policy names it.
fn policy_for(request: &Request<Incoming>) -> HeaderValue {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let is_plain =
        |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    let named =
        |host| format!("{CONTENT_SECURITY_POLICY}; connect-src 'self' ws://{host} wss://{host}");
    let policy = host.filter(is_plain).and_then(|host| named(host).try_into().ok());
    policy.unwrap_or(HeaderValue::from_static(CONTENT_SECURITY_POLICY))
}

/// A browser always names the page that opens a WebSocket; other programs need not.
fn is_same_origin(request: &Request<Incoming>) -> bool {
    let Some(origin) = request.headers().get(header::ORIGIN) else { return true };
    let origin = origin.as_bytes();
    let authority = origin.strip_prefix(b"http://").or_else(|| origin.strip_prefix(b"https://"));
    let host = request.headers().get(header::HOST).map(HeaderValue::as_bytes);
    authority.zip(host).is_some_and(|(authority, host)| authority.eq_ignore_ascii_case(host))
}

fn file(status: StatusCode, file: &'static File, request: &Request<Incoming>) -> Page {
    let accepted =
        request.headers().get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok());
    let gzip = accepted.is_some_and(|list| list.split(',').any(|name| name.trim() == "gzip"));
    let mut response =
        page(status, &file.content_type, if gzip { &file.gzipped } else { &file.plain });
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    if gzip {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response
}

fn plain(status: StatusCode, text: &'static str) -> Page {
    page(status, "text/plain; charset=utf-8", text.as_bytes())
}

fn page(status: StatusCode, content_type: &'static str, body: &'static [u8]) -> Page {
    let mut response = Response::new(Full::new(Bytes::from_static(body)));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
