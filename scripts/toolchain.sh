# shellcheck shell=bash
# Sourced by the other scripts. Moves to the project's root, and defines how the page is built.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2
# shellcheck source=scripts/install.sh
. scripts/install.sh

export TRUNK_SKIP_VERSION_CHECK=true

has cargo || die "cargo is not installed. Install Rust 1.95 or later: https://rustup.rs"

# `with_wasm_rust`, with flags that keep this machine's paths out of the page, so that any machine builds
# the same bytes. They replace those in .cargo/config.toml.
with_release_flags() {
    local flags=(--cfg erase_components -C target-feature=+simd128) sources sysroot commit
    # This unpacks the sources, whose folder is named for the registry that they came from.
    cargo metadata --locked --format-version 1 --all-features >/dev/null
    for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
        flags+=("--remap-path-prefix=$sources=crates/")
    done
    need_wasm_rust
    sysroot=$(with_wasm_rust rustc --print sysroot)
    commit=$(with_wasm_rust rustc --version --verbose | sed -n 's/^commit-hash: //p')
    flags+=("--remap-path-prefix=$sysroot/lib/rustlib/src/rust=/rustc/$commit")
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") with_wasm_rust "$@"
}

build_page() {
    need_page_tools
    need_wasm_opt
    with_release_flags trunk build --release
}

# Usage: site_cargo SUBCOMMAND [ARGUMENT...]. It shares its build with the hook in Trunk.toml.
site_cargo() {
    with_wasm_rust cargo "$1" --quiet --locked --release --manifest-path tools/site/Cargo.toml --target-dir target/site "${@:2}"
}
