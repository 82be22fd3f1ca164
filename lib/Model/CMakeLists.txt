rure_add_layer(Model)

# The one installed API: find_package(rure) gives rure::Model.
include(CMakePackageConfigHelpers)

set_target_properties(rureModel PROPERTIES EXPORT_NAME Model POSITION_INDEPENDENT_CODE ON)
target_compile_features(rureModel INTERFACE cxx_std_17)

write_basic_package_version_file(rureConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS rureModel EXPORT rureModelTargets
  ARCHIVE COMPONENT Model
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rure/Model
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rure COMPONENT Model)
install(EXPORT rureModelTargets NAMESPACE rure::
  DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Model)
install(FILES ${PROJECT_SOURCE_DIR}/cmake/rureConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/rureConfigVersion.cmake
  DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Model)
