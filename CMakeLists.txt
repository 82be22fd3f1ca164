cmake_minimum_required(VERSION 3.20)
project(rure-tidy VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds CUDA launches that fail or waste the GPU, without a GPU")

option(RURE_WERROR "Treat compiler warnings as errors" OFF)
option(RURE_BUILD_TESTS "Build the tests (needs GoogleTest, lit and FileCheck)" ON)
option(RURE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RURE_BUILD_FUZZERS "Build the fuzzer (needs clang and libFuzzer)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -fno-exceptions $<$<BOOL:${RURE_WERROR}>:-Werror>)

include(GNUInstallDirs)
set(RURE_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/rure)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Tools)
# LLVM's libraries need not be where the loader looks.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/FindLLVM22.cmake)
if(RURE_SANITIZE)
  include(cmake/Sanitize.cmake)
endif()
include(cmake/Layers.cmake)

add_subdirectory(lib)

file(GLOB tools CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
set(RURE_TOOL_TARGETS "")
foreach(tool ${tools})
  cmake_path(GET tool PARENT_PATH folder)
  add_subdirectory(${folder})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND RURE_TOOL_TARGETS ${targets})
endforeach()
add_custom_target(rure-tools DEPENDS ${RURE_TOOL_TARGETS})
include(cmake/Package.cmake)

if(RURE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()

if(RURE_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
