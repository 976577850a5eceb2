#!/bin/sh
# usage: download.sh [ARCHITECTURE]
# Unpacks MLton from Debian sid into the current folder, with the runtime and GMP for a foreign
# ARCHITECTURE if one is given. Needs no root, and uses the mirror in this machine's apt sources.
set -eu
foreign=${1:-}
[ -n "$foreign" ] || ! command -v mlton >/dev/null || exit 0

native=$(dpkg --print-architecture)
mirror=$(apt-get --print-uris update | sed -n "s|^'\(.*\)/dists/bookworm/InRelease'.*|\1|p" | head -n 1)
if [ -z "$mirror" ]; then
    echo "apt's sources name no mirror of Debian 12; put mlton on PATH instead" >&2
    exit 1
fi

state=$PWD/apt
mkdir -p "$state/lists/partial"
key=signed-by=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [$key] $mirror sid main" >"$state/sources.list"
[ -z "$foreign" ] || echo "deb [$key arch=$foreign] $mirror bookworm main" >>"$state/sources.list"

private_apt() {
    "$@" -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
        -o APT::Architectures="$native${foreign:+,$foreign}" -o Acquire::Languages=none \
        -o APT::Sandbox::User="$(id -un)"
}

runtime_package() {
    echo "mlton-runtime-$(dpkg-architecture -a"$1" -qDEB_HOST_GNU_TYPE 2>/dev/null | tr _ -):$1"
}

set -- mlton-compiler mlton-basis mlton-tools "$(runtime_package "$native")"
# GMP comes from Debian 12, to suit the cross compiler's libc.
[ -z "$foreign" ] || set -- "$@" "$(runtime_package "$foreign")" "libgmp-dev:$foreign/bookworm"
private_apt apt-get update
private_apt apt-get download "$@"
for package in *.deb; do
    dpkg-deb --extract "$package" .
done

# Only the archive is kept, so that programs need no more than libc on the target.
if [ -n "$foreign" ]; then
    mkdir usr/gmp
    find usr/include usr/lib \( -name 'gmp*.h' -o -name libgmp.a \) -exec mv {} usr/gmp \;
fi
rm -rf "$state" ./*.deb
