//! Answers requests from the files in memory, as GitHub Pages would. It never reads the disk.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, LOCATION};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::preview::{Preview, Snapshot};

/// No file of a site is hidden, so these cannot collide with one.
const EVENTS: &str = "/.sourcedive/events";
const SCRIPT: &str = "/.sourcedive/reload.js";

/// What shows under the error while no build has succeeded.
const BLANK: &[u8] = b"<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>sourcedive</title>";

pub(super) fn spawn(listener: TcpListener, preview: Arc<Preview>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let router = Router::new().fallback(get(answer)).with_state(preview);
    std::thread::Builder::new().spawn(move || runtime.block_on(async { axum::serve(listener, router).await }))?;
    Ok(())
}

async fn answer(State(preview): State<Arc<Preview>>, uri: Uri, headers: HeaderMap) -> Response {
    // Any web site can point a name of its own at 127.0.0.1, and would then read the preview.
    if !headers.get(HOST).is_none_or(|host| host.to_str().is_ok_and(is_local)) {
        return (StatusCode::FORBIDDEN, "Open this preview at localhost or 127.0.0.1.\n").into_response();
    }
    match uri.path() {
        EVENTS => events(&preview),
        SCRIPT => ([(CONTENT_TYPE, "text/javascript")], include_str!("reload.js")).into_response(),
        _ => find(&preview.current(), &uri),
    }
}

fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name).to_ascii_lowercase();
    matches!(name.as_str(), "127.0.0.1" | "localhost" | "[::1]") || name.ends_with(".localhost")
}

fn events(preview: &Preview) -> Response {
    let states = futures_util::stream::unfold(preview.subscribe(), |mut receiver| async move {
        receiver.changed().await.ok()?;
        let Snapshot { version, error, .. } = receiver.borrow_and_update().clone();
        let state = json!({ "version": version.to_string(), "error": error.as_deref() });
        Some((Ok::<_, Infallible>(Event::default().data(state.to_string())), receiver))
    });
    Sse::new(states).into_response()
}

fn find(site: &Snapshot, uri: &Uri) -> Response {
    let path = percent_decode_str(uri.path().strip_prefix('/').unwrap_or_default()).decode_utf8_lossy();
    let is_folder = path.is_empty() || path.ends_with('/');
    let names =
        if is_folder { vec![format!("{path}index.html")] } else { vec![path.to_string(), format!("{path}.html")] };
    if let Some((name, bytes)) = names.iter().find_map(|name| site.files.get_key_value(name)) {
        file(StatusCode::OK, name, bytes.clone(), site)
    } else if site.files.contains_key(&format!("{path}/index.html")) {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        (StatusCode::FOUND, [(LOCATION, format!("{}/{query}", uri.path()))]).into_response()
    } else {
        let page = site.files.get("404.html").cloned().unwrap_or(Bytes::from_static(BLANK));
        file(StatusCode::NOT_FOUND, "404.html", page, site)
    }
}

fn file(status: StatusCode, name: &str, mut bytes: Bytes, site: &Snapshot) -> Response {
    if name.ends_with(".html") {
        // A browser moves what follows `</html>` into the body, so any template will do.
        let script = format!("<script src=\"{SCRIPT}\" data-version=\"{}\"></script>\n", site.version);
        bytes = [&bytes[..], script.as_bytes()].concat().into();
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    (status, [(CONTENT_TYPE, format!("{kind}{charset}")), (CACHE_CONTROL, "no-store".to_owned())], bytes)
        .into_response()
}
