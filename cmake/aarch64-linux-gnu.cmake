# A toolchain file, for building the version for 64-bit Arm Linux on another Linux. It finds the libraries of
# Debian's :arm64 packages, whether they are installed or `scripts/test-arm --build` has unpacked them.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

cmake_path(SET arm64_root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.deps/arm64)
if(EXISTS ${arm64_root}.done)
  list(APPEND CMAKE_PREFIX_PATH ${arm64_root}/usr)
else()
  set(arm64_root /)
endif()

# The program that writes the manual page and the completions runs during the build.
find_program(QEMU_AARCH64 qemu-aarch64)
if(QEMU_AARCH64)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${QEMU_AARCH64} -L ${arm64_root})
endif()
