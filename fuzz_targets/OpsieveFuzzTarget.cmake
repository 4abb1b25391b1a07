# opsieve_add_fuzz_target(<name> [SOURCES <file>...] [LOAD <library target or file>...]
#                         [KNOWN <file or folder>...] [FLAGS <flag of opsieve>...])
#
# Adds a libFuzzer program, with its seed corpus and options beside it. SOURCES
# become the library <name>_subject, which is built with coverage counters. See
# docs/reference/fuzz-targets.md.
function(opsieve_add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LOAD;KNOWN;FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_SOURCES OR arg_LOAD OR arg_FLAGS))
    message(FATAL_ERROR "opsieve_add_fuzz_target: after ${name} must come SOURCES, LOAD or FLAGS")
  endif()
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.cc)
  opsieve_fuzz_program(${name} ${wrapper})
  if(arg_SOURCES)
    add_library(${name}_subject MODULE ${arg_SOURCES})
    target_link_libraries(${name}_subject PRIVATE opsieve::opsieve)
    if(NOT DEFINED ENV{LIB_FUZZING_ENGINE})
      target_compile_options(${name}_subject PRIVATE -g1 -fsanitize=fuzzer-no-link)
    endif()
    list(APPEND arg_LOAD ${name}_subject)
  endif()

  set(flags "")
  foreach(kind LOAD KNOWN)
    string(TOLOWER --${kind} flag)
    foreach(file IN LISTS arg_${kind})
      if(TARGET ${file})
        add_dependencies(${name} ${file})
        set(file $<TARGET_FILE:${file}>)
        set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS ${file})
      else()
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
      endif()
      string(APPEND flags "\"${flag}\", R\"flag($<PATH:RELATIVE_PATH,${file},$<TARGET_FILE_DIR:${name}>>)flag\", ")
    endforeach()
  endforeach()
  foreach(flag IN LISTS arg_FLAGS)
    string(APPEND flags "R\"flag(${flag})flag\", ")
  endforeach()
  file(GENERATE OUTPUT ${wrapper} CONTENT
    "#define OPSIEVE_FUZZ_FLAGS ${flags}\n#include \"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/entry.cc\"\n")
endfunction()

# The part that the bundled targets share.
function(opsieve_fuzz_program name source)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "${name}: a fuzz target needs clang, and the compiler is ${CMAKE_CXX_COMPILER}")
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE opsieve::opsieve)
  # Loaded libraries must report to this libFuzzer, and not to the one in libopsieve.
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  if(DEFINED ENV{LIB_FUZZING_ENGINE})
    target_link_libraries(${name} PRIVATE $ENV{LIB_FUZZING_ENGINE})
  else()
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=$<TARGET_FILE:${name}> -DOUT=$<TARGET_FILE_DIR:${name}>
    -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack.cmake)
endfunction()
