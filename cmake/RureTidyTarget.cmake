# For users' projects: a target that runs rure-tidy on the compile database.

# rure_add_tidy_target(Name [ALL] [BASELINE File] [OPTIONS Option...] [DEPENDS Target...])
# With a baseline, the target Name-baseline writes it.
function(rure_add_tidy_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "BASELINE" "OPTIONS;DEPENDS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rure_add_tidy_target does not know: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if("BASELINE" IN_LIST ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "rure_add_tidy_target needs a file after BASELINE")
  endif()
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    message(FATAL_ERROR "rure_add_tidy_target needs "
                        "set(CMAKE_EXPORT_COMPILE_COMMANDS ON) before the CUDA targets")
  endif()

  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  set(compare "")
  set(targets ${name})
  set(how WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  if(DEFINED ARG_BASELINE)
    get_filename_component(baseline "${ARG_BASELINE}" ABSOLUTE)
    set(compare "--baseline=${baseline}")
    add_custom_target(${name}-baseline
      COMMAND rure::tidy -p "${CMAKE_BINARY_DIR}" "--write-baseline=${baseline}" ${ARG_OPTIONS}
      ${how})
    list(APPEND targets ${name}-baseline)
  endif()
  add_custom_target(${name} ${all}
    COMMAND rure::tidy -p "${CMAKE_BINARY_DIR}" ${compare} ${ARG_OPTIONS} ${how})
  if(ARG_DEPENDS)
    foreach(target IN LISTS targets)
      add_dependencies(${target} ${ARG_DEPENDS})
    endforeach()
  endif()
endfunction()
