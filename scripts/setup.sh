# shellcheck shell=bash disable=SC2034  # the scripts that source this file use its variables
#
# The set-up that the scripts share. It prints to standard error only, and leaves the working folder alone.
#
#   TINTYPE_PRESET   a preset of CMakePresets.json: default (in build/), or another (in build-NAME/)
#   TINTYPE_CUDA     OFF leaves CUDA out of that build from now on, and ON brings it back
#   TINTYPE_OPTIX    OFF leaves the OptiX tracer out, ON insists on it, and AUTO takes it if its headers are found
#   TINTYPE_WERROR   ON makes compiler warnings errors
#   TINTYPE_OIDN     the folder of an Open Image Denoise of your own; none is installed
#   TINTYPE_USD_PYTHON   a Python of your own that has OpenUSD; none is installed

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
preset=${TINTYPE_PRESET:-default}
build_dir=$root/build
[[ $preset == default ]] || build_dir+=-$preset
cmake_options=()
export HOME=${HOME:-$build_dir}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

build_packages=(
    cmake g++ ninja-build pkg-config
    libcli11-dev libfmt-dev libglm-dev libtbb-dev libembree-dev libgtest-dev libgmock-dev
    libopenexr-dev libpng-dev libjpeg-dev libwebp-dev libstb-dev zlib1g-dev libxxhash-dev libutf8proc-dev
    libtiff-dev libzstd-dev libheif-dev libzip-dev
    nlohmann-json3-dev libdraco-dev libmeshoptimizer-dev libpugixml-dev libtomlplusplus-dev
    libglfw3-dev libwayland-dev python3-glad libimgui-dev libfontconfig-dev fonts-inter
    libgl-dev libgl1-mesa-dri libglx-mesa0
)
if [[ $preset == sanitize ]]; then
    build_packages+=(clang-19 libclang-rt-19-dev llvm-19)
else
    build_packages+=(libassimp-dev libocct-data-exchange-dev) # for the converters
fi
cluster_packages=(libopenmpi-dev openmpi-bin)
test_packages=(
    ccache imagemagick openexr openimageio-tools xvfb xauth xdotool x11-apps libx11-dev sway fontconfig fonts-ipafont-gothic xz-utils
    ffmpeg groff-base desktop-file-utils zsh fish locales
)
lint_packages=(clang-format-19 shellcheck)
python_packages=(python3-venv python3-dev)

say() {
    echo "tintype: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# install_missing PACKAGE...
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu, so nothing is installed; the equivalents of these are needed: $*"
        return
    fi

    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if (($(id -u) == 0)); then
        say "installing ${missing[*]}"
    else
        command -v sudo >/dev/null || fail "packages are missing; as root, run: apt-get install ${missing[*]}"
        say "installing through sudo: ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update >&2 || say "the package lists could not all be updated; trying with those at hand"
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 ||
        fail "the packages could not be installed; as root, run: apt-get install ${missing[*]}"
}

# The program that installs conda-forge's packages, if there is one.
find_conda() {
    type -P micromamba || type -P mamba || type -P conda
}

# Optional, so a failure only says so. The program looks in this folder when it first wants the library.
install_denoiser() {
    local prefix=$HOME/.local/share/tintype/oidn conda
    [[ -z ${TINTYPE_OIDN:-} && ! -e $prefix/lib/libOpenImageDenoise.so.2 ]] || return 0
    conda=$(find_conda) || return 0
    say "installing Open Image Denoise from conda-forge into $prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge 'openimagedenoise=2' >&2 ||
        say "Open Image Denoise could not be installed; everything but denoising works without it"
}

# Optional too, and looked for in the same way.
install_usd() {
    local venv=$HOME/.local/share/tintype/usd
    [[ -z ${TINTYPE_USD_PYTHON:-} ]] || return 0
    "$venv/bin/python" -c 'import pxr' &>/dev/null && return
    say "installing OpenUSD from PyPI into $venv"
    (install_python_tools "$venv" 'usd-core>=24.11') ||
        say "OpenUSD could not be installed; everything but USD files works without it"
}

# install_python_tools VENV REQUIREMENT...
install_python_tools() {
    install_missing "${python_packages[@]}"
    "$1/bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$1"
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}" >&2
}

# Makes the next `configure` build the Python package too, in an environment that has what its tests need.
use_python() {
    local venv=$root/build/python-venv
    install_python_tools "$venv" nanobind==3.1.0 numpy pytest opencv-python-headless OpenEXR pillow
    cmake_options+=(-DTINTYPE_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")
}

# cached NAME: its value in the build folder's CMake cache, if there is one.
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build_dir/CMakeCache.txt" 2>/dev/null || true
}

configure() {
    local options=(--preset "$preset" -B "$build_dir" --log-level=NOTICE "${cmake_options[@]}")
    if [[ $(cached CMAKE_HOME_DIRECTORY) -ef $root ]]; then
        options+=(-G "$(cached CMAKE_GENERATOR)") # someone may have configured it by hand
    else
        options+=(--fresh) # the checkout is new, or has been moved
    fi
    [[ -z ${TINTYPE_CUDA:-} ]] || options+=("-DTINTYPE_CUDA=$TINTYPE_CUDA")
    [[ -z ${TINTYPE_OPTIX:-} ]] || options+=("-DTINTYPE_OPTIX=$TINTYPE_OPTIX")
    [[ -z ${TINTYPE_WERROR:-} ]] || options+=("-DTINTYPE_WERROR=$TINTYPE_WERROR")
    (cd "$root" && cmake "${options[@]}" >&2)
}

# build TARGET...
build() {
    configure
    cmake --build "$build_dir" --parallel "$jobs" --target "$@" >&2
}

# Whether the configured build has the CUDA back end.
built_with_cuda() {
    grep -q '"file": ".*\.cu"' "$build_dir/compile_commands.json"
}

# Whether it has the OptiX tracer too.
built_with_optix() {
    grep -q '"file": ".*/optix_tracer\.cpp"' "$build_dir/compile_commands.json"
}
