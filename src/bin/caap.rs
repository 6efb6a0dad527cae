//! The `caap` command.

fn main() -> std::process::ExitCode {
    caap_workbench::run_command()
}
