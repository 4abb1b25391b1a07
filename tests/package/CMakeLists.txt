# Tests that use opsieve as other projects do.

set(settings "")
foreach(name CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS
    CMAKE_CXX_FLAGS_RELEASE CMAKE_LINKER_TYPE CMAKE_PREFIX_PATH)
  if(${name})
    string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT settings.cmake CONTENT "@settings@" @ONLY)

# Outside the checkout.
string(MD5 id ${PROJECT_BINARY_DIR})
set(temporary /tmp)
if(DEFINED ENV{TMPDIR})
  set(temporary $ENV{TMPDIR})
endif()
set(scratch ${temporary}/opsieve-package-${id})

function(opsieve_package_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
    -DSETTINGS=${CMAKE_CURRENT_BINARY_DIR}/settings.cmake -DSOURCE=${PROJECT_SOURCE_DIR}
    -DBUILD=${PROJECT_BINARY_DIR} -DPREFIX=${scratch}/prefix -DWORK=${scratch}/${name} ${ARGN}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600 FIXTURES_REQUIRED scratch)
endfunction()

opsieve_package_test(package/install install)
set_tests_properties(package/install PROPERTIES FIXTURES_SETUP installed)
opsieve_package_test(package/embed embed)

file(GLOB projects CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/CMakeLists.txt)
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(FILTER projects EXCLUDE REGEX /fuzz_target/CMakeLists.txt$)
endif()
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  opsieve_package_test(example/${name} example -DEXAMPLE=${folder})
  set_property(TEST example/${name} APPEND PROPERTY FIXTURES_REQUIRED installed)
endforeach()

add_test(NAME package/clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch})
set_tests_properties(package/clean PROPERTIES FIXTURES_CLEANUP scratch)
