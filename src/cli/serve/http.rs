//! Answers requests as GitHub Pages would. No address is ever taken for a path on the disk.

use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::json;
use sourcedive_engine::hash::content_hash;
use tiny_http::{Header, Request, Server};

use super::preview::{BuildStatus, Preview};

type Response = tiny_http::Response<io::Cursor<Vec<u8>>>;

/// No file of a site is hidden, so these cannot collide with one.
const EVENTS: &str = "/.sourcedive/events";
const SCRIPT: &str = "/.sourcedive/reload.js";

/// What shows under the error while no build has succeeded.
const BLANK: &[u8] = b"<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>sourcedive</title>";

pub(super) fn spawn(listener: TcpListener, preview: Arc<Preview>) -> io::Result<()> {
    let server = Server::from_listener(listener, None).map_err(io::Error::other)?;
    let serve = move || {
        for request in server.incoming_requests() {
            let preview = Arc::clone(&preview);
            // A browser that has gone away needs no answer.
            thread::spawn(move || answer(request, &preview).ok());
        }
    };
    thread::Builder::new().spawn(serve).map(drop)
}

fn answer(request: Request, preview: &Preview) -> io::Result<()> {
    // Any web site can point a name of its own at 127.0.0.1, and would then read the preview.
    if request.headers().iter().any(|header| header.field.equiv("host") && !is_local(header.value.as_str())) {
        let refusal = Response::from_string("Open this preview at localhost or 127.0.0.1.\n");
        return request.respond(refusal.with_status_code(403));
    }
    let (path, query) = request.url().split_at(request.url().find('?').unwrap_or(request.url().len()));
    let response = match path {
        EVENTS => return send_events(request.into_writer(), preview),
        SCRIPT => file(SCRIPT, include_bytes!("reload.js"), preview),
        _ => find(preview, path, query),
    };
    request.respond(response.with_chunked_threshold(usize::MAX))
}

fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name).to_ascii_lowercase();
    matches!(name.as_str(), "127.0.0.1" | "localhost" | "[::1]") || name.ends_with(".localhost")
}

fn send_events(mut stream: impl Write, preview: &Preview) -> io::Result<()> {
    write!(stream, "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")?;
    let mut told = BuildStatus::default();
    loop {
        told = preview.wait_for(|status| *status != told);
        write!(stream, "data: {}\n\n", json!(told))?;
        stream.flush()?;
    }
}

fn find(preview: &Preview, address: &str, query: &str) -> Response {
    let path = percent_decode_str(address.strip_prefix('/').unwrap_or_default()).decode_utf8_lossy();
    let (is_folder, index) = (path.is_empty() || path.ends_with('/'), format!("{path}/index.html"));
    let names = match is_folder {
        true => vec![format!("{path}index.html")],
        false => vec![path.to_string(), format!("{path}.html"), index.clone()],
    };
    match preview.get(&names) {
        Some((name, _)) if name == index => {
            with_header(Response::from_data([]).with_status_code(302), "location", &format!("{address}/{query}"))
        }
        Some((name, bytes)) => file(&name, &bytes, preview),
        None => {
            let files = preview.last_good();
            file("404.html", files.get("404.html").map_or(BLANK, |page| page), preview).with_status_code(404)
        }
    }
}

fn file(name: &str, bytes: &[u8], preview: &Preview) -> Response {
    let response = if name.ends_with(".html") { page(bytes, preview) } else { Response::from_data(bytes) };
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    with_header(with_header(response, "content-type", &format!("{kind}{charset}")), "cache-control", "no-store")
}

/// It reloads when its address comes to have another version.
fn page(html: &[u8], preview: &Preview) -> Response {
    let version = format!("\"{:x}\"", content_hash(html) ^ preview.assets());
    // A browser moves what follows `</html>` into the body, so any template will do.
    let script = format!("<script src=\"{SCRIPT}\" data-version={version}></script>\n");
    with_header(Response::from_data([html, script.as_bytes()].concat()), "etag", &version)
}

fn with_header(mut response: Response, name: &str, value: &str) -> Response {
    Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    response
}
