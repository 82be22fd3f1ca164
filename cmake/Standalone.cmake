# The self-contained build. LLVM is linked in, and what conda-forge has only as
# shared libraries goes with clang's headers into libexec/rure-tidy.

set(CMAKE_INSTALL_LIBDIR lib)
# Not in lib, which "pip install --target" drops.
set(RURE_PRIVATE_DIR libexec/rure-tidy)
set(private ${PROJECT_BINARY_DIR}/${RURE_PRIVATE_DIR})

# The linker takes only the members that are used, in any order.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
foreach(codec lz4 zstd z)
  string(TOUPPER ${codec} name)
  find_library(RURE_${name}_LIBRARY lib${codec}.a REQUIRED)
  list(APPEND archives ${RURE_${name}_LIBRARY})
endforeach()
target_link_libraries(rure-llvm INTERFACE ${archives} rt ${CMAKE_DL_LIBS})
target_compile_options(rure-llvm INTERFACE -ffunction-sections -fdata-sections)
# Unlike RUNPATH, RPATH comes before the LD_LIBRARY_PATH of a cluster's modules.
target_link_options(rure-llvm INTERFACE LINKER:--gc-sections,--as-needed,--disable-new-dtags)
set(CMAKE_INSTALL_RPATH $ORIGIN/../${RURE_PRIVATE_DIR})
set(CMAKE_BUILD_RPATH ${CMAKE_INSTALL_RPATH})

# A wheel holds no links, so these copies follow them.
file(MAKE_DIRECTORY ${private})
foreach(library libz3.so libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_READELF} -d ${LLVM_LIBRARY_DIR}/${library}
    OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "soname: \\[([^]]+)\\]" match "${dynamic}")
  execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded ${LLVM_LIBRARY_DIR}/${library}
    -o ${private}/${CMAKE_MATCH_1} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND ${CMAKE_COMMAND} -E copy_directory_if_different
  ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
  ${private}/clang/${LLVM_VERSION_MAJOR}/include COMMAND_ERROR_IS_FATAL ANY)
install(DIRECTORY ${private} DESTINATION libexec)
