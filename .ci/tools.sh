# shellcheck shell=bash
# What the other scripts here share. They run from the top of the checkout.

# Where `.ci/windows` leaves the programs and sets up Wine, for the tests to find.
export NIM_WINDOWS=$PWD/target/cross/x86_64-pc-windows-gnu/debug WINEPREFIX=$PWD/target/wine
# shellcheck disable=SC2034 # The other scripts use it.
windows_tools=(x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 'wine:wine wine64')

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

fail() {
    echo "$*" >&2
    exit 1
}

# Takes COMMAND:PACKAGES pairs, and installs Debian's packages for each command that is missing.
install_missing() {
    local need packages missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for need in "$@"; do
        read -ra packages <<<"${need#*:}"
        PATH="$PATH:/usr/sbin:/sbin" command -v "${need%%:*}" >/dev/null || missing+=("${packages[@]}")
    done
    python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs Cargo for the system named first, in a folder of its own. Where that system's standard
# library is not installed, it is built from conda-forge's copy of the source, or else added by rustup.
cargo_for() (
    export CARGO_BUILD_TARGET=$1 CARGO_TARGET_DIR=$PWD/target/cross
    if [[ -d $(rustc --print target-libdir --target "$1") ]]; then
        :
    elif command -v micromamba >/dev/null; then
        version=$(rustc --version | cut -d ' ' -f 2)
        source=$PWD/target/rust-src-$version
        [[ -d $source ]] || micromamba create --quiet --yes --prefix "$source" --channel conda-forge "rust-src=$version" --no-deps
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
        export __CARGO_TESTS_ONLY_SRC_ROOT=$source/lib/rustlib/src/rust/library
    else
        rustup target add "$1"
    fi
    cargo "${@:2}"
)
