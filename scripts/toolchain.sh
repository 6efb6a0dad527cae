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

fetch_conda_rust() {
    local manager
    manager=$(command -v micromamba || command -v mamba || command -v conda) ||
        die "this Rust cannot build for WebAssembly. Run 'rustup target add $WASM_TARGET', or install micromamba, mamba or conda, and try again."
    echo "Fetching Rust $CONDA_RUST with the WebAssembly target into .toolchain/" >&2
    # An interrupted fetch leaves a folder that the managers refuse to fill.
    rm -rf "$CONDA_PREFIX_DIR"
    "$manager" create --yes --quiet --prefix "$CONDA_PREFIX_DIR" --override-channels --channel conda-forge \
        "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST" >&2
}

# It has a target folder of its own, since it may be another compiler than the native one.
wasm_cargo() {
    local path=$PATH
    if has_wasm_target rustc; then
        :
    elif has_wasm_target "$CONDA_PREFIX_DIR/bin/rustc"; then
        path=$CONDA_PREFIX_DIR/bin:$PATH
    elif ! { rustup target add "$WASM_TARGET" >/dev/null 2>&1 && has_wasm_target rustc; }; then
        fetch_conda_rust
        path=$CONDA_PREFIX_DIR/bin:$PATH
    fi
    PATH=$path RUSTFLAGS="--cfg erase_components" CARGO_TARGET_DIR=target/wasm cargo "$@"
}

build_page() {
    wasm_cargo build --locked --profile page --target "$WASM_TARGET" --no-default-features --features page --bin page
    cargo run --locked --quiet --example site -- pack "target/wasm/$WASM_TARGET/page/page.wasm" dist
}
