#!/bin/bash
# Builds the bundled fuzz targets into $OUT, for ClusterFuzzLite and OSS-Fuzz.
# It starts in the checkout.
set -euo pipefail

# The engine is not under test, so it is the ordinary build, with the toolchain's
# own compiler. It would only be slower with coverage, and mislead the fuzzer.
run() { env -u CFLAGS -u CXXFLAGS OPSIEVE_PRESET=release ./run "$@"; }
run --version
toolchain=$(run exec printenv CMAKE_PREFIX_PATH)
toolchain=${toolchain%%:*}
cmake=$toolchain/bin/cmake
"$cmake" --install build/run-release --prefix "$WORK/opsieve" >/dev/null

# Only $OUT gets to where the targets run, so it takes all but the C library.
# MKL, the Vulkan driver and the validation layer are opened at run time, and
# ldd does not show libgomp, which is a second name of libomp.
mkdir -p "$OUT"/{lib,share/opsieve,share/vulkan/icd.d}
roots=("$WORK/opsieve/lib/libopsieve.so" "$toolchain"/lib/lib{vulkan_lvp,VkLayer_khronos_validation}.so
  "$toolchain/lib/libgomp.so.1" "$toolchain"/lib/libmkl_{def,mc3,avx*,vml_*}.so.*)
{
  printf '%s\n' "${roots[@]}"
  ldd "${roots[@]}" | sed -nE 's|.* => (/.*) \(0x.*|\1|p'
} | grep -vE '/(lib(c|m|dl|rt|pthread|util)\.so|ld-linux)[^/]*$' | awk -F/ '!seen[$NF]++' |
  xargs -d '\n' cp --dereference --remove-destination -t "$OUT/lib"
cp -r "$WORK/opsieve/share/opsieve/corpus" "$OUT/share/opsieve"
cp -r "$toolchain/share/vulkan/explicit_layer.d" "$OUT/share/vulkan"
sed 's|"[^"]*/libvulkan_lvp.so"|"../../../lib/libvulkan_lvp.so"|' \
  "$toolchain"/share/vulkan/icd.d/lvp_icd.*.json >"$OUT/share/vulkan/icd.d/lavapipe.json"

# LibTorch is built for libstdc++.
flags=${CXXFLAGS//-stdlib=libc++/}

# The code under test takes the place of the ordinary copies: the operators'
# front ends, and the CUDA kernels with their emulator. Shaders count their own blocks.
tested=(opsieve_kernels opsieve_cuda_emulator opsieve_cuda_host_kernels)
# shellcheck disable=SC2016
CXXFLAGS=$flags "$cmake" -S kernels -B "$WORK/kernels" -G Ninja --log-level=WARNING \
  -DCMAKE_MAKE_PROGRAM="$toolchain/bin/ninja" -DCMAKE_PREFIX_PATH="$toolchain" \
  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH='$ORIGIN' \
  -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
"$cmake" --build "$WORK/kernels" --parallel "$(nproc)" --target "${tested[@]}"
for name in "${tested[@]}"; do cp "$WORK/kernels/lib/lib$name.so" "$OUT/lib"; done

# One program, under the name of each target. With its suffix it is not taken for one.
# shellcheck disable=SC2016,SC2086
$CXX $flags -std=c++17 -I. fuzz_targets/entry.cc $LIB_FUZZING_ENGINE -o "$OUT/all.bin" -rdynamic \
  "$OUT/lib/libopsieve.so" -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,'$ORIGIN/lib'
"$toolchain/bin/strip" --strip-debug "$OUT/all.bin"
"$cmake" -DPROGRAM="$OUT/all.bin" -DOUT="$OUT" -P fuzz_targets/pack.cmake
rm "$OUT/all.bin"
