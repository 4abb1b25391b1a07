# Most of a compiler's time goes to headers, so the files of a target are compiled some two dozen
# at a time. A name in an unnamed namespace must therefore be unique in its target.
#
# CMake's own unity builds put their files where ccache cannot recognise them in another project.

option(OPSIEVE_UNITE "Compile several files at a time" ON)

# Replaces `target`'s list of sources in `variable` by files that include them.
function(opsieve_unite variable target)
  if(NOT OPSIEVE_UNITE)
    return()
  endif()
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  list(LENGTH ${variable} count)
  math(EXPR units "(${count} + 27) / 28")
  set(index 0)
  foreach(source IN LISTS ${variable})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root})
    math(EXPR unit "1 + ${index} * ${units} / ${count}")
    math(EXPR index "${index} + 1")
    string(APPEND text_${unit} "#include \"${source}\"\n")
  endforeach()
  set(united "")
  foreach(unit RANGE 1 ${units})
    set(file ${CMAKE_BINARY_DIR}/opsieve_units/${target}-${unit}.cc)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_${unit}}")
    list(APPEND united ${file})
  endforeach()
  set(${variable} ${united} PARENT_SCOPE)
endfunction()
