# shellcheck shell=bash
# Shared by the scripts: installing what is missing, and building. Everything here prints to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps

say() { printf 'vkbench: %s\n' "$*" >&2; }

# Keeps a command's output back unless it fails.
quietly() {
    local log status=0
    log=$("$@" 2>&1 </dev/null) || status=$?
    [ "$status" -eq 0 ] || printf '%s\n' "$log" >&2
    return "$status"
}

has_command() { command -v "$1" >/dev/null; }
has_apt() { has_command apt-get && has_command dpkg-query; }
has_header() { [ -e "/usr/include/$1" ] || [ -e "/usr/local/include/$1" ] || [ -e "${VULKAN_SDK:-/usr}/include/$1" ]; }
has_library() { [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]]; }

has_manifest() {
    local folder
    for folder in /usr/share /usr/local/share /etc; do
        compgen -G "$folder/vulkan/$1" >/dev/null && return 0
    done
    return 1
}

# Whether what a Debian package provides is here, from whatever source.
is_present() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    glslang-tools) has_command glslang || has_command glslangValidator ;;
    libvulkan-dev) has_header vulkan/vulkan.h ;;
    libvulkan-volk-dev) has_header volk.c || has_header volk/volk.c ;;
    spirv-headers) has_header spirv/unified1/spirv.h ;;
    libjansson-dev) has_header jansson.h ;;
    libcmocka-dev) has_header cmocka.h ;;
    libdrm-dev) has_header libdrm/i915_drm.h ;;
    mingw-w64-common) [ -e /usr/share/mingw-w64/include/windows.h ] ;;
    gcc-mingw-w64-x86-64-win32) has_command x86_64-w64-mingw32-gcc ;;
    gcc-aarch64-linux-gnu) has_command aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) [ -e /usr/aarch64-linux-gnu/include/stdio.h ] ;;
    qemu-user) has_command qemu-aarch64 ;;
    libopenblas0-pthread) has_library libopenblas.so.0 ;;
    wine64) has_command wine64 || [ -e /usr/lib/wine/wine64 ] ;;
    xvfb) has_command xvfb-run ;;
    llvm-15-dev) has_header llvm-c-15/llvm-c/Core.h ;;
    zlib1g-dev) has_header zlib.h ;;
    spirv-tools) has_command spirv-opt ;;
    xz-utils) has_command xz ;;
    groff-base) has_command groff ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    mesa-vulkan-drivers) has_manifest 'icd.d/lvp_icd*.json' ;;
    vulkan-validationlayers) has_manifest 'explicit_layer.d/VkLayer_khronos_validation.json' ;;
    *) has_command "$1" ;;
    esac
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    local package missing=()
    for package; do is_present "$package" || missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! has_apt || { [ "$(id -u)" -ne 0 ] && ! has_command sudo; }; then
        say "please install these packages, or your system's equivalents (the names are Debian's): ${missing[*]}"
        exit 3
    fi
    say "installing ${missing[*]}"
    # One unreachable repository makes the update fail, and need not stop the install.
    quietly as_root apt-get update || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" || {
        say "could not install ${missing[*]}"
        exit 3
    }
}

# private_apt FOLDER deb|deb-src SUITE ARGUMENT...: runs apt-get in FOLDER, on the Debian mirror that this system
# uses, with package lists of its own.
private_apt() {
    local work=$1 type=$2 suite=$3 mirror
    shift 3
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: ${suite%-backports}" | head -n 1)
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$work/sources.list"
    local apt=(apt-get "-oDir::Etc::SourceList=$work/sources.list" -oDir::Etc::SourceParts=-
        "-oDir::State::Lists=$work/lists" "-oDir::Cache=$work/cache")
    quietly "${apt[@]}" update && (cd "$work" && quietly "${apt[@]}" "$@")
}

# conda_create NAME PACKAGE...: makes .deps/NAME from conda-forge, if there is a client. A failure is
# remembered, so that later calls start at once; removing .deps tries again.
conda_create() {
    local prefix=$deps/$1 client
    shift
    [ ! -e "$prefix.done" ] || return 0
    [ ! -e "$prefix.failed" ] || return 1
    for client in micromamba mamba conda; do
        has_command "$client" || continue
        say "installing $* from conda-forge into $prefix"
        mkdir -p "$deps"
        rm -rf "$prefix"
        quietly "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" && touch "$prefix.done" && return 0
        say "that failed; going on without them"
        touch "$prefix.failed"
        break
    done
    return 1
}

# KHR cooperative matrices came with glslang 13 and the 1.3.255 headers.
toolchain_is_recent() {
    local version
    version=$({ glslang --version || glslangValidator --version; } 2>/dev/null | sed -n 's/^Glslang Version: [0-9]*:\([0-9]*\).*/\1/p')
    [ "${version:-0}" -ge 13 ] && grep -qs 'VK_KHR_cooperative_matrix 1' "${VULKAN_SDK:-/usr}/include/vulkan/vulkan_core.h"
}

install_build_packages() {
    local driver=(mesa-vulkan-drivers)
    # Where we cannot install it, any driver will do.
    if has_manifest 'icd.d/*.json' && ! { has_apt && [ "$(id -u)" -eq 0 ]; }; then driver=(); fi
    install_packages gcc libc6-dev make cmake glslang-tools libvulkan-dev libvulkan-volk-dev spirv-headers libjansson-dev \
        "${driver[@]}" "$@"
}

# Prints the prefix of a recent glslang and headers; nothing if the system's are, or must do.
find_toolchain() {
    if [ -e "$deps/toolchain.done" ] || { ! toolchain_is_recent && conda_create toolchain glslang libvulkan-headers; }; then
        echo "$deps/toolchain"
    fi
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
    local folder=$root/$1 target=$2 toolchain
    shift 2
    toolchain=$(find_toolchain)
    mkdir -p "$folder"
    (
        # Two scripts may be started at once.
        if has_command flock; then flock 9; fi
        # A folder that was configured elsewhere, or for another toolchain, holds paths that no longer apply.
        if ! grep -qsxF "VKBENCH_TOOLCHAIN:PATH=$toolchain" "$folder/CMakeCache.txt" ||
            ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" || [ ! -e "$folder/cmake_install.cmake" ]; then
            say "building in $folder"
            rm -f "$folder/CMakeCache.txt"
            set -- "$@" "-DVKBENCH_TOOLCHAIN=$toolchain"
        fi
        { [ $# -eq 0 ] || quietly cmake -S "$root" -B "$folder" "$@"; } &&
            quietly cmake --build "$folder" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
    ) 9>"$folder/.lock" || {
        say "the build failed"
        exit 3
    }
}
