file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rure-tidy-plugin MODULE ${sources})
set_target_properties(rure-tidy-plugin PROPERTIES PREFIX "")
add_dependencies(rure-tidy-plugin rure-tidy)

# Not rure-llvm: clang-tidy's library must be the copy in the program that loads us.
target_include_directories(rure-tidy-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(rure-tidy-plugin PRIVATE ${CMAKE_DL_LIBS})
if(RURE_STANDALONE)
  # LLVM and the C++ library then come from that program too, whoever built it.
  set_target_properties(rure-tidy-plugin PROPERTIES INSTALL_RPATH "")
else()
  target_link_libraries(rure-tidy-plugin PRIVATE ${RURE_CLANG_LIBRARY} LLVM)
endif()
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(rure-tidy-plugin PRIVATE -fno-rtti)
endif()

file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(rure-tidy-plugin PRIVATE RURE_BIN_FROM_LIB="${bin_from_lib}")
install(TARGETS rure-tidy-plugin DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT Tools)
