# find_package(rure) gives rure::Model and, where the tools are installed too,
# rure::tidy and rure_add_tidy_target.

include("${CMAKE_CURRENT_LIST_DIR}/rureModelTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/rureToolTargets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/RureTidyTarget.cmake" OPTIONAL)
