//! The web page, compiled to WebAssembly.

fn main() {
    caap_workbench::run_page();
}
