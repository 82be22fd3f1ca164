# Compiles with the conda-forge environment that scripts/setup makes, against its
# old glibc, and with nothing of this machine's.

get_filename_component(RURE_CONDA "${CMAKE_CURRENT_LIST_DIR}/../.deps/llvm" REALPATH)
set(RURE_STANDALONE ON CACHE BOOL "")

set(CMAKE_C_COMPILER ${RURE_CONDA}/bin/clang)
set(CMAKE_CXX_COMPILER ${RURE_CONDA}/bin/clang++)
set(CMAKE_SYSROOT ${RURE_CONDA}/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot)
set(CMAKE_PREFIX_PATH ${RURE_CONDA} ${RURE_CONDA}/../tests)

# conda's default flags would write the environment's path into the programs.
set(CMAKE_C_FLAGS_INIT --no-default-config)
set(CMAKE_CXX_FLAGS_INIT --no-default-config)
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -L\"${RURE_CONDA}/lib\"")
endforeach()
