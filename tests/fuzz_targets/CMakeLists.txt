find_package(Python3 REQUIRED COMPONENTS Interpreter)

opsieve_add_fuzz_target(buggy_fuzzer LOAD buggy FLAGS --timeout 1s)
opsieve_add_fuzz_target(subject_fuzzer SOURCES subject.cc FLAGS --dtype float32 --dtype float16)

set(extras ${CMAKE_CURRENT_BINARY_DIR}/extras)
add_test(NAME fuzz_targets/extras COMMAND ${Python3_EXECUTABLE} -m pip install --quiet --upgrade --no-deps
  --target ${extras} --requirement ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt)
set_tests_properties(fuzz_targets/extras PROPERTIES FIXTURES_SETUP clusterfuzz)

set(names targets)
# build.sh takes the engine from there.
if(PROJECT_BINARY_DIR PATH_EQUAL ${PROJECT_SOURCE_DIR}/build/run-release)
  list(APPEND names build_script)
endif()
foreach(name IN LISTS names)
  add_test(NAME fuzz_targets/${name} COMMAND ${Python3_EXECUTABLE} -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(fuzz_targets/${name} PROPERTIES TIMEOUT 1800 FIXTURES_REQUIRED clusterfuzz
    ENVIRONMENT "PYTHONPATH=${extras};OPSIEVE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
