# shellcheck shell=bash
# Sourced by toolchain.sh. Gets the programs that this machine lacks, into .toolchain/ where it can.

TOOLCHAIN=$PWD/.toolchain
PATH=$TOOLCHAIN/bin:$PATH

WASM_TARGET=wasm32-unknown-unknown
TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
# The Rust that is fetched when the machine's own has no WebAssembly target.
CONDA_RUST=1.96.0
RUFF_VERSION=0.16.9
MYPY_VERSION=2.3.0

die() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

say() {
    printf '== %s\n' "$*" >&2
}

has() {
    command -v "$1" >/dev/null
}

conda_manager() {
    command -v micromamba || command -v mamba || command -v conda
}

# Usage: from_conda FOLDER PACKAGE...
from_conda() {
    local prefix=$TOOLCHAIN/$1 manager
    shift
    manager=$(conda_manager) || return
    say "Fetching $* from conda-forge into .toolchain/"
    # An interrupted fetch leaves a folder that the managers refuse to fill.
    rm -rf "$prefix"
    "$manager" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# Usage: programs_from_conda PACKAGE PROGRAM...
programs_from_conda() {
    local folder=$2 program
    from_conda "$folder" "$1" || return
    mkdir -p "$TOOLCHAIN/bin"
    for program in "${@:2}"; do
        ln -sf "../$folder/bin/$program" "$TOOLCHAIN/bin/$program"
    done
}

# Unoptimised, since optimising these tools takes minutes and saves seconds.
from_cargo() {
    cargo install --quiet --force --debug --config profile.dev.debug=false --root "$TOOLCHAIN" "$@"
}

# Usage: from_pip FOLDER ARGUMENT...
from_pip() {
    local prefix=$TOOLCHAIN/$1
    say "Installing ${*:2} with pip into .toolchain/"
    # Debian's Python has no venv unless another package is installed.
    "$prefix/bin/python" -m pip --version >/dev/null 2>&1 || python3 -m venv --clear "$prefix" >/dev/null ||
        from_conda "$1" python pip || { from_apt python3-venv && python3 -m venv --clear "$prefix"; } || return
    "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}" >&2
}

# Installs a Debian package for the whole machine, as root or through sudo.
from_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    has apt-get || return
    if [ "$(id -u)" -ne 0 ]; then
        has sudo || return
        apt=(sudo "${apt[@]}")
    fi
    say "Installing $1 on this machine with apt-get"
    "${apt[@]}" update >&2 && "${apt[@]}" install --yes "$1" >&2
}

# Unpacks a Debian browser, and the libraries that the machine lacks for it, without being root.
browser_from_debs() {
    local browser=$1 folder=$TOOLCHAIN/$1 archive
    local apt=(apt-get -qq -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o Debug::NoLocking=1)
    has apt-get || return
    say "Unpacking Debian's $browser into .toolchain/"
    mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial" "$TOOLCHAIN/bin"
    "${apt[@]}" update >&2 || return
    "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "$browser" >&2 || return
    for archive in "$folder"/apt/archives/*.deb; do
        dpkg --extract "$archive" "$folder" || return
    done
    rm -rf "$folder/apt"
    [ -x "$folder/usr/lib/$browser/$browser" ] || return
    cat >"$TOOLCHAIN/bin/$browser" <<END
#!/bin/sh
root=\$(dirname "\$0")/../$browser
export LD_LIBRARY_PATH="\$root/usr/lib/$(uname -m)-linux-gnu:\$root/usr/lib/$(uname -m)-linux-gnu/pulseaudio:\$root/lib/$(uname -m)-linux-gnu"
exec "\$root/usr/lib/$browser/$browser" "\$@"
END
    chmod +x "$TOOLCHAIN/bin/$browser"
}

has_wasm_target() {
    local libraries
    libraries=$("$1" --print target-libdir --target "$WASM_TARGET" 2>/dev/null) &&
        compgen -G "$libraries/libstd-*" >/dev/null
}

# Sets WASM_PATH to a PATH whose Rust can build for WebAssembly.
need_wasm_rust() {
    WASM_PATH=$PATH
    has_wasm_target rustc && return
    if ! has_wasm_target "$TOOLCHAIN/conda/bin/rustc"; then
        if has rustup; then
            say "Adding Rust's WebAssembly target with rustup"
            rustup target add "$WASM_TARGET" >/dev/null 2>&1 && has_wasm_target rustc && return
        fi
        from_conda conda "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST" ||
            die "this Rust cannot build for WebAssembly. Run 'rustup target add $WASM_TARGET', or install micromamba, mamba or conda, and try again."
    fi
    WASM_PATH=$TOOLCHAIN/conda/bin:$PATH
}

# Runs a command with a Rust that can build for WebAssembly. That may be another compiler than the
# native one, so it has a target folder apart.
with_wasm_rust() {
    need_wasm_rust
    PATH=$WASM_PATH CARGO_TARGET_DIR=$PWD/target/wasm "$@"
}

need_trunk() {
    [ "$(trunk --version 2>/dev/null)" = "trunk $TRUNK_VERSION" ] && return
    programs_from_conda "trunk=$TRUNK_VERSION" trunk && return
    say "Compiling Trunk into .toolchain/. 'cargo binstall trunk@$TRUNK_VERSION' would be quicker."
    from_cargo --locked "trunk@$TRUNK_VERSION"
}

# It must have the version of the library in Cargo.lock. Trunk would download it from GitHub, which not
# every machine reaches.
need_wasm_bindgen() {
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
    [ "$(wasm-bindgen --version 2>/dev/null | cut -d ' ' -f 2)" = "$version" ] && return
    say "Compiling wasm-bindgen $version into .toolchain/"
    from_cargo --bin wasm-bindgen "wasm-bindgen-cli@$version"
}

# Only the released page needs it. Without conda, Trunk downloads it from GitHub.
need_wasm_opt() {
    [ "$(wasm-opt --version 2>/dev/null | cut -d ' ' -f 3)" = "$BINARYEN_VERSION" ] ||
        programs_from_conda "binaryen=$BINARYEN_VERSION" wasm-opt || say "Trunk will download wasm-opt"
}

need_page_tools() {
    need_wasm_rust
    need_trunk
    need_wasm_bindgen
}

# Usage: need_program DEBIAN_PACKAGE CONDA_PACKAGE PROGRAM...
need_program() {
    has "$3" || programs_from_conda "${@:2}" || from_apt "$1" ||
        die "the tests need $3, and neither conda nor apt-get could get it. Install it and try again."
}

# Usage: need_python_tool PROGRAM VERSION. Another version would have other lints.
need_python_tool() {
    [ "$("$1" --version 2>/dev/null | cut -d ' ' -f 2)" = "$2" ] && return
    if from_pip "$1" "$1==$2"; then
        mkdir -p "$TOOLCHAIN/bin"
        ln -sf "../$1/bin/$1" "$TOOLCHAIN/bin/$1"
    else
        programs_from_conda "$1=$2" "$1" ||
            die "the tests need $1 $2, and neither pip nor conda could get it. Install it and try again."
    fi
    hash -r
}

# Usage: need_browser VARIABLE DEBIAN_PACKAGE OTHER_PROGRAM...
need_browser() {
    local program
    [ -z "${!1:-}" ] || return 0
    for program in "${@:2}"; do
        has "$program" && return
    done
    # A browser also needs fonts and their settings, which only root can add to a machine without any.
    if [ "$(id -u)" -ne 0 ] && [ -e /etc/fonts/fonts.conf ]; then
        browser_from_debs "$2" && return
    fi
    from_apt "$2" || die "the tests need $2. Install it, or set $1 to its path, and try again."
}

need_browser_tools() {
    need_program npm 'nodejs>=20' npm npx node
    if ! [ node_modules/.package-lock.json -nt package-lock.json ]; then
        say "Installing the packages of package.json into node_modules/"
        npm ci --no-audit --no-fund
    fi
    need_program unzip unzip unzip
    need_browser CHROMIUM chromium chromium-browser google-chrome
}

need_test_tools() {
    local component
    for component in fmt:rustfmt clippy:clippy; do
        cargo "${component%:*}" --version >/dev/null 2>&1 && continue
        say "Adding ${component#*:} with rustup"
        rustup component add "${component#*:}"
    done
    need_program python3 python python3
    need_python_tool ruff "$RUFF_VERSION"
    need_python_tool mypy "$MYPY_VERSION"
    need_program shellcheck shellcheck shellcheck
    need_browser_tools
    need_browser FIREFOX firefox-esr firefox
}
