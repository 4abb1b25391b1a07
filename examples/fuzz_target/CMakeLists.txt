# A libFuzzer target for a custom operator. See docs/reference/fuzz-targets.md.
cmake_minimum_required(VERSION 4.4)
project(fuzz_target LANGUAGES CXX)
find_package(opsieve REQUIRED)

opsieve_add_fuzz_target(magnitude_fuzzer SOURCES magnitude.cc FLAGS --like aten::abs --dtype float32)

enable_testing()
add_test(NAME fuzz COMMAND magnitude_fuzzer -seed=1 -runs=100000 -exact_artifact_path=crash)
set_tests_properties(fuzz PROPERTIES
  PASS_REGULAR_EXPRESSION "agreement: .* wrong.*Test unit written" FIXTURES_SETUP crash)
add_test(NAME minimize COMMAND opsieve::cli minimize crash
  --load $<TARGET_FILE:magnitude_fuzzer_subject> --like aten::abs --dtype float32)
set_tests_properties(minimize PROPERTIES
  PASS_REGULAR_EXPRESSION "agreement: 1 of 1 element" FIXTURES_REQUIRED crash)
