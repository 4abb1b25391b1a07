# Most of a compiler's time goes to headers, so the files of a folder are compiled a dozen at a
# time. A name in an unnamed namespace must therefore be unique in its folder.
#
# CMake's own unity builds put their files where ccache cannot recognise them in another project.

option(OPSIEVE_UNITE "Compile several files at a time" ON)

# Replaces `target`'s list of sources in `variable` by files that include them.
function(opsieve_unite variable target)
  if(NOT OPSIEVE_UNITE)
    return()
  endif()
  foreach(source IN LISTS ${variable})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND in_${folder} ${source})
    list(LENGTH in_${folder} count)
    math(EXPR dozen "(${count} + 11) / 12")
    list(APPEND units ${folder}/${dozen})
    string(APPEND text_${folder}/${dozen} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    string(REPLACE / - name ${unit})
    set(file ${CMAKE_BINARY_DIR}/opsieve_units/${target}/${name}.cc)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_${unit}}")
    list(APPEND files ${file})
  endforeach()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
