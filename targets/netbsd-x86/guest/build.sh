#!/bin/sh
# usage: build.sh DOWNLOADS RELEASE MIRROR
# Makes a NetBSD guest in the current folder, as docs/hosts.md describes. Needs no root.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
downloads=$1/$2 release=$2 mirror=${3%/}
PATH=$PATH:/usr/sbin:/sbin
umask 022

fail() {
    echo "$1" >&2
    exit 1
}

fetch() {
    curl --fail --location --globoff --silent --show-error --connect-timeout 30 \
        --speed-limit 1000 --speed-time 60 --output "$2" --url "$1" 2>complaint
}

# People give a mirror's top, its release, or the release's port.
find_port() {
    for port in "$mirror/NetBSD-$release/i386" "$mirror/i386" "$mirror"; do
        fetch "$port/binary/sets/SHA512" sets.sums && return
        first=${first:-$(cat complaint)}
    done
    fail "cannot get $mirror/NetBSD-$release/i386/binary/sets/SHA512: $first
Check --release and --mirror. An old release moves to the archive's mirrors."
}

# The lines of a list are "SHA512 (NAME) = SUM".
listed_sum() {
    tr -d '\r' <"$1.sums" | awk -v name="($2)" '$2 == name { print $4; exit }'
}

has_sum() {
    [ -f "$1" ] && [ "$(sha512sum <"$1" | cut -d ' ' -f 1)" = "$2" ]
}

# get FOLDER NAME...: sets `file` to a checked copy of the first NAME that the folder's list has.
get() {
    folder=$1
    shift
    for name; do
        sum=$(listed_sum "$folder" "$name")
        [ -z "$sum" ] || break
    done
    [ -n "$sum" ] || fail "$port/binary/$folder/SHA512 does not list $1; try another --mirror"
    file=$downloads/$name url=$port/binary/$folder/$name
    has_sum "$file" "$sum" && return
    fetch "$url" part || fail "cannot get $url: $(cat complaint)
Run this again, or try another --mirror."
    has_sum part "$sum" || fail "$url is damaged: its checksum is not the one in SHA512
Run this again, or try another --mirror."
    mv part "$file"
}

unpack_set() {
    get sets "$1.tgz" "$1.tar.xz"
    tar -xf "$file" -C root --no-same-owner --no-same-permissions --exclude=./usr/share/man \
        --exclude=./usr/share/doc --exclude=./libdata --exclude='*_p.a' --exclude=./dev/'*' ||
        fail "cannot unpack $url"
    chmod -R u+rwX root
}

# A set may hold a link to anywhere, and on this machine an absolute one leads out of the tree.
keep_links_inside() {
    find root -type l -lname '/*' | while IFS= read -r link; do
        target=$(realpath -ms --relative-to="$(dirname "$link")" "root$(readlink "$link")")
        ln -sfn "$target" "$link"
    done
}

# Old releases' sshd reads neither Ed25519 keys nor OpenSSH's own file format.
make_keys() {
    rm -f root/etc/ssh/host_key root/etc/ssh/host_key.pub
    ssh-keygen -q -t ecdsa -m PEM -N '' -C bringup -f root/etc/ssh/host_key
    ssh-keygen -q -t ecdsa -N '' -C bringup -f key
    mv key.pub root/etc/ssh/authorized_keys
    echo "* $(cat root/etc/ssh/host_key.pub)" >known_hosts
}

for program in curl makefs ssh-keygen; do
    command -v $program >/dev/null || fail "$program is not installed; install it, and run this again"
done
mkdir -p "$downloads" root
find_port
fetch "$port/binary/kernel/SHA512" kernel.sums ||
    fail "cannot get $port/binary/kernel/SHA512: $(cat complaint)"
get kernel netbsd-GENERIC.gz
gzip -dc <"$file" >kernel || fail "cannot unpack $url"
for name in base etc comp; do
    unpack_set $name
done
keep_links_inside
for needed in sbin/init bin/sh usr/sbin/sshd etc/spwd.db usr/include/stdio.h usr/lib/crt0.o; do
    [ -f root/$needed ] || fail "the sets in $port/binary/sets have no /$needed; try another --mirror"
done

(cd root && mkdir -p dev etc/ssh proc root tmp var/chroot/sshd var/run var/shm var/tmp)
cp --remove-destination "$here/rc" root/etc/rc
cp --remove-destination "$here/sshd_config" root/etc/ssh/sshd_config
# With no terminals listed, init starts no logins.
cp --remove-destination /dev/null root/etc/ttys
make_keys
makefs -t ffs -B le -M 8m -b 10% -f 10% -F "$here/files.mtree" disk root >complaint 2>&1 ||
    fail "makefs cannot make the disk: $(cat complaint)"

# Cases are compiled against the release's own files, which also name the frames of a backtrace.
mkdir -p sysroot/usr
for kept in lib libexec usr/include usr/lib; do
    [ ! -d root/$kept ] || mv root/$kept sysroot/$kept
done
rm -rf root complaint sets.sums kernel.sums
