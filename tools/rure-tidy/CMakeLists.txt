file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rure-tidy ${sources})
target_link_libraries(rure-tidy PRIVATE rureEngine rureReport)
# The cache tells builds apart by this.
target_link_options(rure-tidy PRIVATE LINKER:--build-id=sha1)
target_precompile_headers(rure-tidy REUSE_FROM rure-pch-support)
set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS RURE_VERSION="${PROJECT_VERSION}")

set_target_properties(rure-tidy PROPERTIES EXPORT_NAME tidy)
install(TARGETS rure-tidy EXPORT rureToolTargets)
