# What is installed beside the programs, and the .deb and the tarball.

install(EXPORT rureToolTargets NAMESPACE rure:: DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Tools)
install(FILES cmake/RureTidyTarget.cmake DESTINATION ${RURE_PACKAGE_DIR} COMPONENT Tools)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Manual)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Manual)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Tools)
if(NOT RURE_STANDALONE)
  return()
endif()

# Debian's name for it.
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
# The licences of what is linked in or carried along, under each package's name and version.
foreach(package llvmdev clangdev libz3 zlib zstd-static lz4-c-static libstdcxx libgcc)
  file(GLOB record ${RURE_CONDA}/conda-meta/${package}-[0-9]*.json)
  cmake_path(GET record STEM LAST_ONLY name)
  file(READ ${record} json)
  string(JSON unpacked GET "${json}" extracted_package_dir)
  if(package MATCHES "^lib(stdcxx|gcc)$")
    set(licenses ${unpacked}/share/licenses)
  else()
    set(licenses ${unpacked}/info/licenses)
  endif()
  install(DIRECTORY ${licenses}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses/${name})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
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
# CPack would ask dpkg, which this machine may lack.
string(REPLACE x86_64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})
# The C++ library's headers are read at run time, and nvcc runs g++. The toolkit
# is left to the user: its packages have no common name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), g++")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clangd-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})
include(CPack)
