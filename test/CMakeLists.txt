find_program(RURE_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(RURE_FILECHECK FileCheck
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)

configure_file(lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
configure_file(unit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

# lit runs the GoogleTest programs too, so that one run gives one count.
set(run_tests ${RURE_LIT} -sv --xunit-xml-output=${PROJECT_BINARY_DIR}/test-results.xml
  ${CMAKE_CURRENT_BINARY_DIR}/lit ${CMAKE_CURRENT_BINARY_DIR}/unit)
get_property(unittests GLOBAL PROPERTY RURE_UNITTESTS)
add_custom_target(check COMMAND ${run_tests} DEPENDS rure-tools ${unittests} USES_TERMINAL)
add_test(NAME lit COMMAND ${run_tests})

# Only the tests and users compile these. Listing them here gives clang-tidy
# their commands, and holds them to the same warnings.
add_library(rure-other-sources OBJECT
  ${PROJECT_SOURCE_DIR}/fuzz/BaselineFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/fuzz/BinaryFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/fuzz/CommandFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/fuzz/ConfigFuzzer.cpp
  ${PROJECT_SOURCE_DIR}/lib/Plan/Harness/harness.cc
  lit/plan/Inputs/MockDriver.cpp)
target_include_directories(rure-other-sources SYSTEM PRIVATE ${RURE_CUDA_OCCUPANCY_DIR})
target_link_libraries(rure-other-sources PRIVATE rureConfig)
