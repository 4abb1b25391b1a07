cmake_minimum_required(VERSION 4.4)
project(narrow_op LANGUAGES CXX)
find_package(opsieve REQUIRED)

add_library(narrow_op MODULE softmax.cc)
target_link_libraries(narrow_op PRIVATE opsieve::torch)

enable_testing()
add_test(NAME check COMMAND opsieve::cli check --load $<TARGET_FILE:narrow_op>
  --like "aten::_softmax(dim=-1, half_to_float=False)"
  --dtype float16 --layout contiguous --domain rank=1..)
set_tests_properties(check PROPERTIES PASS_REGULAR_EXPRESSION "does not refuse self.*No new findings")
