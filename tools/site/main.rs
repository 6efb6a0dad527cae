//! Build tooling for the page, run by `scripts/build` and `scripts/serve`.
//!
//! It stands in for Trunk, whose loader fetches the WebAssembly and whose server opens a socket.
//! The page's Content Security Policy allows neither.

mod order;
mod pack;
mod serve;
mod streams;

use std::path::Path;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pack", built, compiler, dist] => pack::pack(Path::new(built), compiler, Path::new(dist)),
        ["serve", dist] => serve::serve(Path::new(dist), None),
        ["serve", dist, port] => serve::serve(Path::new(dist), Some(port)),
        _ => Err("usage: site pack BUILT COMPILER DIST | site serve DIST [PORT]".into()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
