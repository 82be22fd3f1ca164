# All but main, so that the unit tests can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/RureClangd\\.cpp$")
add_library(rureEditor STATIC ${sources})
target_include_directories(rureEditor INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rureEditor PUBLIC rureEngine)
target_precompile_headers(rureEditor REUSE_FROM rure-pch-support)

add_executable(rure-clangd RureClangd.cpp)
target_link_libraries(rure-clangd PRIVATE rureEditor)
target_precompile_headers(rure-clangd REUSE_FROM rure-pch-support)
set_property(SOURCE RureClangd.cpp PROPERTY COMPILE_DEFINITIONS RURE_VERSION="${PROJECT_VERSION}")
add_dependencies(rure-clangd rure-tidy)

install(TARGETS rure-clangd COMPONENT Tools)
