# Set-up that the scripts share. It speaks on standard error, so that --json output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
lock=$root/requirements.lock
oldest_python=3.11 newest_python=3.15

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'gammoneye: %s\n' "$*" >&2; exit 2; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@" >&2
    else
        command -v sudo >/dev/null || fail "sudo is missing. As root, run: $*"
        say "Using sudo for: $*"
        sudo "$@" >&2
    fi
}

apt_update() {
    command -v apt-get >/dev/null || fail "this system has no apt. Install the equivalent of: $*"
    [ -n "${apt_is_fresh:-}" ] || as_root apt-get update -qq || say "Some package lists could not be updated."
    apt_is_fresh=yes
}

apt_install() {
    say "Installing system packages: $*"
    apt_update "$@"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" ||
        fail "apt could not install $*. Mend what it reports above and run this again."
}

# Of a package's names in different releases, sets `package` to the first that apt has.
choose_package() {
    apt_update "$@"
    for package in "$@"; do
        [ -z "$(apt-cache madison "$package")" ] || return 0
    done
}

find_python() {
    for python in python3 python3.{15,14,13,12,11}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return 0
    done
    return 1
}

make_venv() {
    "$venv/bin/python" -c 'import pip' 2>/dev/null && return 0
    find_python || command -v python3 >/dev/null || apt_install python3-venv
    find_python || apt_install python3.11-venv # Ubuntu 22.04, whose python3 is 3.10
    find_python || fail "Python 3.11 or later is needed."
    "$python" -c 'import ensurepip' 2>/dev/null || apt_install "$python-venv"
    say "Making a Python environment in $venv"
    "$python" -m venv --clear "$venv"
}

install_opencv_libraries() {
    [ "$(uname)" = Linux ] || return 0
    "$venv/bin/python" -c 'import ctypes; ctypes.CDLL("libGL.so.1"); ctypes.CDLL("libglib-2.0.so.0")' 2>/dev/null && return 0
    choose_package libglib2.0-0t64 libglib2.0-0
    apt_install libgl1 "$package" libsm6 libxext6
}

# The tools that build the project come from the lock file too, which pip's own build environment would ignore.
install_locked() {
    local install=("$venv/bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$lock")
    "${install[@]}" hatchling editables setuptools
    exec "${install[@]}" --no-build-isolation --editable "$1"
}

# Installs the project with the given extras, such as "[dev]", unless its dependencies are as they were the last time.
install_project() {
    local extras=${1:-} wanted
    make_venv
    wanted="$root $(cat "$root/pyproject.toml" "$lock" | cksum)"
    [ "$(cat "$venv/installed$extras" 2>/dev/null)" != "$wanted" ] || return 0
    if [ "$(uname -m)" = aarch64 ] && "$venv/bin/python" -c 'import sys; sys.exit(sys.version_info < (3, 13))'; then
        apt_install gcc libc6-dev python3-dev swig liblgpio-dev # lgpio has no wheel for these Pythons
    fi
    say "Installing gammoneye$extras and its Python packages"
    # In the background, because OpenCV's system libraries can take as long.
    install_locked "$root$extras" >&2 &
    local pip=$!
    trap "kill $pip 2>/dev/null" EXIT
    install_opencv_libraries
    wait "$pip" || fail "pip could not install the project. Mend what it reports above and run this again."
    trap - EXIT
    printf '%s\n' "$wanted" >"$venv/installed$extras"
}

# Tries once. Everything but analysis works without it, so a failure stops nothing.
offer_gnubg() {
    [ ! -e "$venv/gnubg-offered" ] || return 0
    touch "$venv/gnubg-offered"
    ! PATH=$PATH:/usr/games:/opt/local/bin command -v gnubg >/dev/null || return 0
    if command -v port >/dev/null; then (as_root port -N install gnubg); else (apt_install gnubg); fi ||
        say "GNU Backgammon is not installed, so nothing is analysed. docs/player/installing.md says how to get it."
}

# Sets `uv`, which the dev extra brings.
need_uv() {
    uv=$venv/bin/uv
    [ -x "$uv" ] || install_project "[dev]"
}
