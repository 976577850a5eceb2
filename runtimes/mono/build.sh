#!/bin/sh
# usage: build.sh [CONFIGURE-FLAG...]
# Builds Mono's runtime from Debian's source package, as a tree in the current folder.
set -eu
"$(dirname "$0")/../../scripts/get-source" source mono
find source -mindepth 1 -maxdepth 1 -exec mv -t . {} +
rmdir source
autoreconf -fi
./configure "$@" --disable-mcs-build --disable-boehm --disable-btls --disable-nls \
    --disable-libraries --disable-support-build --with-ikvm-native=no ac_cv_header_zlib_h=no \
    CFLAGS=-O0 CXXFLAGS=-O0
make -j"${BRINGUP_JOBS:-$(nproc)}" -C mono

# --disable-libraries halves the build, and leaves the profilers out. Given no -rpath, libtool would
# make an archive of this one.
make -C mono/profiler libmono-profiler-log.la 'am_libmono_profiler_log_la_rpath=-rpath /usr/local/lib'

# That is a gigabyte of unused source. IL is portable, and Debian's own comes from this same source.
rm -rf external mcs
mkdir -p mcs/class/lib
cp -RL /usr/lib/mono/4.5 mcs/class/lib/net_4_x
rm -f mcs/class/lib/net_4_x/*.exe mcs/class/lib/net_4_x/*.so
