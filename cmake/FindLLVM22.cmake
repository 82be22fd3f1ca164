# Defines rure-llvm: LLVM 22 and Clang, with their headers.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)

add_library(rure-llvm INTERFACE)
target_include_directories(rure-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(rure-llvm INTERFACE Threads::Threads)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(rure-llvm INTERFACE -fno-rtti)
endif()

if(RURE_STANDALONE)
  include(${CMAKE_CURRENT_LIST_DIR}/Standalone.cmake)
  return()
endif()

# ClangConfig.cmake insists on every tool that was built beside the libraries,
# and distributions package those apart.
find_library(RURE_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_library(RURE_CLANG_TIDY_LIBRARY clangTidy HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(rure-llvm INTERFACE ${RURE_CLANG_TIDY_LIBRARY} ${RURE_CLANG_LIBRARY} LLVM)
# They need not be where the loader looks.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
