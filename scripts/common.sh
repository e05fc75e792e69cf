# shellcheck shell=bash
# What the scripts share: the Debian 12 packages that each job needs, and the build.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build_dir=$(realpath -m "${RASTRUM_BUILD_DIR:-$root/build}")

# Debian's Python packages are installed for Debian's interpreter, which may not be first on PATH.
export PYTHON=/usr/bin/python3
export PYTHONPATH=$root/scripts

declare -A packages=(
    [build]="gcc libc6-dev make cmake pkgconf libglib2.0-dev libjansson-dev libyaml-dev
             libassimp-dev libpng-dev libstb-dev libcglm-dev libzstd-dev libjs-chart.js"
    [mesa]="python3 python3-numpy python3-pil python3-yaml libegl1 libegl-mesa0 libgles2
            libgl1-mesa-dri"
    [python]="python3"
    [rtl]="verilator g++"
    [wave]="gtkwave"
    [test]="libcriterion-dev iverilog xvfb xauth libegl-dev libgl-dev libopengl-dev libx11-dev
            bash-completion groff-base"
    [slurm]="slurmctld slurmd slurm-client munge iproute2"
    [browser]="chromium chromium-driver python3-selenium"
    [package]="dpkg-dev file"
    [zstd]="zstd"
    [clang]="clang llvm"
    [fuzz]="clang libclang-rt-dev llvm"
    [bench]="time"
    [glmark2]="glmark2-x11 glmark2-es2-x11 xvfb xauth"
    [piglit]="piglit"
    [neverball]="neverball apitrace"
    [lint]="git clang clang-format clang-tidy shellcheck flake8 mypy python3-typeshed eslint"
)

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

# install_packages GROUP...: touches the system only when something is missing.
install_packages() {
    local group package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here: assuming the packages listed in $root/scripts/common.sh." >&2
        return
    fi
    for group in "$@"; do
        for package in ${packages[$group]}; do
            is_installed "$package" || missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "That needs sudo. Or run as root: apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# with_display COMMAND...: an X server of its own, which does not restart when a client leaves.
with_display() {
    xvfb-run --auto-servernum --server-args="-screen 0 1280x1024x24 -noreset" "$@"
}

# configure [CMAKE_OPTION...]
configure() {
    cmake -S "$root" -B "$build_dir" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF \
        -DCMAKE_TARGET_MESSAGES=OFF --no-warn-unused-cli "$@" >/dev/null
}

# build TARGET [CMAKE_OPTION...]
build() {
    echo "Building in $build_dir" >&2
    configure "${@:2}"
    cmake --build "$build_dir" --parallel "$(nproc)" --target "$1" >&2
}
