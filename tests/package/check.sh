#!/usr/bin/env bash
# Installs the build folder $1, moves the result, and uses it from outside through CMake and through pkg-config.
# $2 is the prefix's folder for libraries.
set -euo pipefail -x

consumer=$(realpath "$(dirname "$0")/consumer")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$CMAKE" --install "$1" --prefix installed
mv installed moved
prefix=$scratch/moved
libdir=$prefix/$2

"$CMAKE" -S "$consumer" -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
"$CMAKE" --build build
build/consumer cmake.h5

read -ra flags < <(PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs pentad)
"$CXX" -std=c++20 "$consumer/main.cpp" "${flags[@]}" -o consumer
LD_LIBRARY_PATH=$libdir ./consumer pkg-config.h5

# A C program for libhdf5 builds against the drop-in alone, which exports only HDF5's and netCDF's names.
for abi in 1.14 2; do
  read -ra flags < <(PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs "pentad-hdf5-$abi")
  cc "$consumer/../../compat/calls.c" "${flags[@]}" -o calls
  ./calls calls.h5
  nm --dynamic --defined-only --just-symbols "$libdir/pentad/hdf5-$abi/libhdf5.so" >exports
  if grep -Ev '^(H5|pentad_netcdf_functions$)' exports; then exit 1; fi
done

"$prefix/bin/pentad" ls cmake.h5 >listing
grep squares listing

# The library exports nothing from outside its namespace, and does not lean on libhdf5.
nm --dynamic --defined-only --just-symbols "$libdir/libpentad.so" >exports
if grep -Ev '^_Z[A-Za-z0-9_]{0,8}N[KRO]*6pentad' exports; then exit 1; fi
ldd "$libdir/libpentad.so" "$prefix/bin/pentad" >libraries
if grep libhdf5 libraries; then exit 1; fi

# What joins other people's programs leaves the choice of a C++ library to them.
ldd "$prefix/bin/pentad" "$libdir"/pentad/*.so "$libdir"/pentad/*/*.so >libraries
if grep 'libstdc++' libraries; then exit 1; fi
