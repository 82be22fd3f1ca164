# What is installed beside the programs, and the .deb and the tarball.

install(EXPORT rureToolTargets NAMESPACE rure:: DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Tools)
install(FILES cmake/RureTidyTarget.cmake DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Tools)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Manual)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Manual)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Tools)
# Debian's name for it.
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Tools)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The rure-tidy maintainers" CACHE STRING "Who answers for the packages")
set(CPACK_PACKAGE_DESCRIPTION
  "Checks kernel launches against the limits of each architecture, offers fixes\n"
  "that it has verified by recompiling, and gates changes in CI. It needs a CUDA\n"
  "toolkit, and rure-tidy --doctor says how to get one.")
list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# clang's own headers and the C++ library's are read at run time, and nvcc runs
# g++. The toolkit is left to the user: its packages have no common name.
# dpkg-shlibdeps misses libLLVM, which it finds through a link of llvm-dev's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clangd-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
include(CPack)
