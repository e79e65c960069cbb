//! HTTP on the game's own port: the built-in page, its health, and the upgrade to a WebSocket.

mod page;
mod routes;
mod socket;
mod upgrade;

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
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

use self::page::File;
use self::routes::Route;
use self::socket::WebTransport;
use crate::connection::converse;
use crate::limits::Limit;
use crate::net::{Arrival, HANDSHAKE_LIMIT, Pass, Services};
use crate::site::{self, PublicUrl};

/// The most bytes in a request's line and headers. Cookies for the whole host count too.
const MOST_HEAD_BYTES: usize = 16 * 1024;
/// How long one connection may go on fetching files.
const LONGEST_VISIT: Duration = Duration::from_secs(30);
/// The hash is that of the one script inside `index.html`.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'sha256-Nen2KFkAGrcbmhnvb/sFsK5CaSpk7HCDavXR5SlG7CI='; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Page = Response<Full<Bytes>>;

/// Serves one browser's connection, and plays over it if it becomes a WebSocket.
pub(crate) async fn serve(
    socket: TcpStream,
    arrival: Arrival,
    mut pass: Pass,
    services: &Arc<Services>,
) {
    let upgrade = OnceLock::new();
    let service = service_fn(|request| async {
        Ok::<_, Infallible>(respond(request, arrival, services, &upgrade).await)
    });
    let http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HANDSHAKE_LIMIT)
        .max_buf_size(MOST_HEAD_BYTES)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    let served = tokio::select! {
        served = timeout(LONGEST_VISIT, Box::pin(http)) => {
            // Running out of time is how a browser's spare connection ends, and so is no news.
            if matches!(&served, Ok(Err(error)) if error.is_parse_too_large()) {
                pass.reached(Limit::HeadBytes);
            }
            matches!(served, Ok(Ok(())))
        }
        () = pass.evicted() => false,
    };
    if served
        && let Some((upgrade, address)) = upgrade.into_inner()
        && let Ok(stream) = upgrade.await
        && let Some(mut pass) = pass.hand_to(address)
    {
        let arrival = Arrival { address, deadline: Instant::now() + HANDSHAKE_LIMIT, ..arrival };
        let mut transport = WebTransport::new(stream).await;
        converse(&mut transport, arrival, &mut pass, services).await;
    }
}

async fn respond(
    mut request: Request<Incoming>,
    arrival: Arrival,
    services: &Services,
    upgrade: &OnceLock<(OnUpgrade, IpAddr)>,
) -> Page {
    let public = services.public_url.as_ref();
    let sub_path = public.map_or("", |url| &url.path);
    let mut response = match routes::find(request.uri().path(), sub_path) {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            let mut refusal =
                plain(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD are served.");
            refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            refusal
        }
        Some(Route::Health) => match services.store.is_writable().await {
            true => plain(StatusCode::OK, "The store can be written."),
            false => plain(StatusCode::SERVICE_UNAVAILABLE, "The store cannot be written."),
        },
        _ if !services.info.web => {
            plain(StatusCode::NOT_FOUND, "This Nim server has its web page turned off.")
        }
        // The page says that there is no such address, and leads on from there.
        None => file(StatusCode::NOT_FOUND, &page::index(sub_path), &request),
        Some(Route::Screen) => file(StatusCode::OK, &page::index(sub_path), &request),
        Some(Route::File(found)) => file(StatusCode::OK, found, &request),
        Some(Route::Socket) => {
            let hops = request.headers().get_all("x-forwarded-for").iter();
            let hops: Vec<_> = hops.map(|hops| String::from_utf8_lossy(hops.as_bytes())).collect();
            let address =
                site::client_address(arrival.address, &hops.join(","), &services.trusted_proxies);
            match upgrade::accept(&request, public) {
                Ok(accepted) => {
                    upgrade.get_or_init(|| (hyper::upgrade::on(&mut request), address));
                    accepted
                }
                Err((status, why)) => {
                    if !upgrade::is_inquiry(&request) {
                        tracing::warn!(parent: &Arrival { address, ..arrival }.span(), "refused a WebSocket. {why}");
                    }
                    plain(status, why)
                }
            }
        }
    };
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy_for(&request, public));
    response
}

/// Before Safari 15.4, `'self'` does not cover a site's own WebSocket, so the policy names it.
fn policy_for(request: &Request<Incoming>, public: Option<&PublicUrl>) -> HeaderValue {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let public = public.and_then(|url| Some(url.origin.split_once("://")?.1));
    let is_plain =
        |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    let hosts = host.into_iter().chain(public).filter(is_plain);
    let sockets: String = hosts.map(|host| format!(" ws://{host} wss://{host}")).collect();
    let policy = format!("{CONTENT_SECURITY_POLICY}; connect-src 'self'{sockets}").try_into();
    policy.unwrap_or(HeaderValue::from_static(CONTENT_SECURITY_POLICY))
}

fn file(status: StatusCode, file: &File, request: &Request<Incoming>) -> Page {
    let accepted =
        request.headers().get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok());
    let gzip = accepted.is_some_and(|list| list.split(',').any(|name| name.trim() == "gzip"));
    let mut response =
        page(status, file.content_type, if gzip { &file.gzipped } else { &file.plain }.clone());
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    if gzip {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response
}

fn plain(status: StatusCode, text: impl Into<Bytes>) -> Page {
    page(status, "text/plain; charset=utf-8", text.into())
}

fn page(status: StatusCode, content_type: &'static str, body: Bytes) -> Page {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
