//! The `caap` command.

/// Reading JSON makes many small values, which this hands out faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    caap_workbench::run_command()
}
