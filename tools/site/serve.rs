//! Serves the built page on loopback.

use std::fs::File;
use std::path::Path;

use tiny_http::{Header, Response, Server};

use crate::Result;

const DEFAULT_PORT: u16 = 8080;

/// With no port given, takes the default one, or any free one if that is in use.
pub fn serve(dist: &Path, port: Option<&str>) -> Result<()> {
    let listen = |port: u16| Server::http(("127.0.0.1", port));
    let server = match port {
        Some(given) => {
            let port = given
                .parse()
                .map_err(|_| format!("{given:?} is not a port. Give a number, such as 8080"))?;
            listen(port)
                .map_err(|error| format!("port {port} cannot be used ({error}). Give another"))?
        }
        None => listen(DEFAULT_PORT).or_else(|_| listen(0))?,
    };
    println!("CAAP Workbench is at http://{}/ (Ctrl+C stops it)", server.server_addr());

    for request in server.incoming_requests() {
        let (name, kind) = match request.url().split('?').next() {
            Some("/" | "/index.html" | "/caap-workbench.html") => ("index.html", "html"),
            Some("/caap-workbench.html.sha256") => ("caap-workbench.html.sha256", "plain"),
            _ => {
                let _ = request.respond(Response::from_string("Not found").with_status_code(404));
                continue;
            }
        };
        let header = Header::from_bytes("Content-Type", format!("text/{kind}; charset=utf-8"));
        let file = Response::from_file(File::open(dist.join(name))?);
        // A browser that went away is no reason to stop.
        let _ = request.respond(file.with_header(header.map_err(|()| "bad header")?));
    }
    Ok(())
}
