//! Answers requests from the files in memory, as GitHub Pages would. It never reads the disk.

use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::json;
use tiny_http::{Header, Request, Server};

use super::preview::{Preview, Snapshot};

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
        SCRIPT => file(SCRIPT, include_bytes!("reload.js").into(), &preview.current()),
        _ => find(&preview.current(), path, query),
    };
    request.respond(response.with_chunked_threshold(usize::MAX))
}

fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name).to_ascii_lowercase();
    matches!(name.as_str(), "127.0.0.1" | "localhost" | "[::1]") || name.ends_with(".localhost")
}

fn send_events(mut stream: impl Write, preview: &Preview) -> io::Result<()> {
    write!(stream, "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")?;
    let mut seen = 0;
    loop {
        let (build, Snapshot { version, error, .. }) = preview.after(seen);
        write!(stream, "data: {}\n\n", json!({ "version": version.to_string(), "error": error.as_deref() }))?;
        stream.flush()?;
        seen = build;
    }
}

fn find(site: &Snapshot, address: &str, query: &str) -> Response {
    let path = percent_decode_str(address.strip_prefix('/').unwrap_or_default()).decode_utf8_lossy();
    let is_folder = path.is_empty() || path.ends_with('/');
    let names =
        if is_folder { vec![format!("{path}index.html")] } else { vec![path.to_string(), format!("{path}.html")] };
    if let Some((name, bytes)) = names.iter().find_map(|name| site.files.get_key_value(name)) {
        file(name, bytes.clone(), site)
    } else if site.files.contains_key(&format!("{path}/index.html")) {
        with_header(Response::from_data([]).with_status_code(302), "location", &format!("{address}/{query}"))
    } else {
        let page = site.files.get("404.html").cloned().unwrap_or(BLANK.into());
        file("404.html", page, site).with_status_code(404)
    }
}

fn file(name: &str, mut bytes: Vec<u8>, site: &Snapshot) -> Response {
    if name.ends_with(".html") {
        // A browser moves what follows `</html>` into the body, so any template will do.
        bytes.extend(format!("<script src=\"{SCRIPT}\" data-version=\"{}\"></script>\n", site.version).bytes());
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    let response = with_header(Response::from_data(bytes), "content-type", &format!("{kind}{charset}"));
    with_header(response, "cache-control", "no-store")
}

fn with_header(mut response: Response, name: &str, value: &str) -> Response {
    Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    response
}
