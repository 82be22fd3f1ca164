# A CUDA project with rure-tidy as its gate; docs/ci.md walks through it.

cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The GPUs to build for")
project(relax LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(relax src/relax.cu)
target_include_directories(relax PUBLIC include)

find_package(rure 0.1 REQUIRED)
rure_add_tidy_target(tidy BASELINE rure-baseline.json)
