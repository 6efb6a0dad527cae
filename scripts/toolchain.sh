# shellcheck shell=bash
# Sourced by the other scripts. Moves to the project's root and defines `wasm_cargo`: a cargo that
# can build for WebAssembly.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

WASM_TARGET=wasm32-unknown-unknown
# The Rust that is fetched when the machine's own has no WebAssembly target.
CONDA_RUST=1.96.0
CONDA_PREFIX_DIR=$PWD/.toolchain/conda

die() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

command -v cargo >/dev/null || die "cargo is not installed. Install Rust 1.95 or later: https://rustup.rs"

has_wasm_target() {
    local libraries
    libraries=$("$1" --print target-libdir --target "$WASM_TARGET" 2>/dev/null) &&
        compgen -G "$libraries/libstd-*" >/dev/null
}

conda_manager() {
    command -v micromamba || command -v mamba || command -v conda
}

fetch_conda_rust() {
    local manager
    manager=$(conda_manager) ||
        die "this Rust cannot build for WebAssembly. Run 'rustup target add $WASM_TARGET', or install micromamba, mamba or conda, and try again."
    echo "Fetching Rust $CONDA_RUST with the WebAssembly target into .toolchain/" >&2
    # An interrupted fetch leaves a folder that the managers refuse to fill.
    rm -rf "$CONDA_PREFIX_DIR"
    "$manager" create --yes --quiet --prefix "$CONDA_PREFIX_DIR" --override-channels --channel conda-forge \
        "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST" >&2
}

# Runs a command with a Rust on the PATH that can build for WebAssembly.
with_wasm_rust() {
    local path=$PATH
    if has_wasm_target rustc; then
        :
    elif has_wasm_target "$CONDA_PREFIX_DIR/bin/rustc"; then
        path=$CONDA_PREFIX_DIR/bin:$PATH
    elif ! { rustup target add "$WASM_TARGET" >/dev/null 2>&1 && has_wasm_target rustc; }; then
        fetch_conda_rust
        path=$CONDA_PREFIX_DIR/bin:$PATH
    fi
    PATH=$path "$@"
}

# It has a target folder of its own, since it may be another compiler than the native one.
wasm_cargo() {
    # erase_components makes Leptos's views smaller. The rest keeps this machine's paths out of the
    # page, so that any machine builds the same bytes.
    local flags=(--cfg erase_components) sources IFS=$'\x1f'
    # This unpacks the sources, whose folder is named for the registry that they came from.
    cargo metadata --locked --format-version 1 --all-features >/dev/null
    for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
        flags+=("--remap-path-prefix=$sources=crates/")
    done
    flags+=("--remap-path-prefix=$(with_wasm_rust rustc --print sysroot)/lib/rustlib/src/rust=/rustc/$(
        with_wasm_rust rustc --version --verbose | sed -n 's/^commit-hash: //p'
    )")
    CARGO_ENCODED_RUSTFLAGS=${flags[*]} CARGO_TARGET_DIR=target/wasm with_wasm_rust cargo "$@"
}

build_page() {
    wasm_cargo build --locked --profile page --target "$WASM_TARGET" --no-default-features --features page --bins
    echo "Packing the page. The first time, this takes a few minutes." >&2
    cargo run --locked --quiet --example site -- \
        pack "target/wasm/$WASM_TARGET/page" "$(with_wasm_rust rustc --version)" dist
}

install_node_tools() {
    command -v npm >/dev/null || die "this needs npm. Install Node.js 20 or later and try again."
    [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}
