# The examples of the manual, which are written for the toolchain and the build of ./run.

if(OPSIEVE_PYTHON AND PROJECT_BINARY_DIR PATH_EQUAL ${PROJECT_SOURCE_DIR}/build/run-release)
  add_test(NAME docs COMMAND python3 -m pytest -q -rs -o verbosity_subtests=1 -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(docs PROPERTIES TIMEOUT 1800 ENVIRONMENT OPSIEVE_BUILD=${PROJECT_BINARY_DIR})
endif()
