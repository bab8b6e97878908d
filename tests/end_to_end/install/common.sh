# shellcheck shell=bash
# Shared by the tests of installing. Each works in a scratch folder outside the checkout.
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'say "${BASH_SOURCE[0]}:$LINENO failed: $BASH_COMMAND"' ERR
cd "$work" || exit
export LC_ALL=C XDG_CONFIG_HOME=$work/config
CMAKE_BUILD_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL
unset DESTDIR

fail() {
    say "$@"
    exit 1
}

# A missing tool is a skip, or under CI a failure.
need() {
    local tool
    for tool; do
        has_command "$tool" && continue
        say "$tool is not installed"
        [ -z "${CI:-}" ] || exit 1
        exit 77
    done
}

# check_suite PREFIX: every case that --quick selects is in the result, and nothing is wrong or failed.
check_suite() {
    quietly "$1/bin/vkbench" --all --quick --out run.json
    "$1/bin/vkbench" show run.json --format csv >run.csv
    "$1/bin/vkbench" --all --quick --list >ids
    local id
    while read -r id; do grep -qF "$id" run.csv || fail "$id is not in the result"; done <ids
    grep -q 'matmul/tiled.*verified' run.csv
}

# check_example PROGRAM STATIC PREFIX: a build of run_selection.c is linked as asked, and measures a case both in
# its own process and through the installed executable.
check_example() {
    local linked=ON
    [[ $(readelf -d "$1") != *libvkbench.so* ]] || linked=OFF
    [ "$linked" = "$2" ] || fail "$1 is not linked with the library that was asked for"
    [[ $("$1" matmul/naive) == *'k=64: '*' ns, spread'* ]]
    [[ $("$1" matmul/naive "$3/bin/vkbench") == *'k=64: '*' ns, spread'* ]]
}
