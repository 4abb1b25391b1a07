cmake_minimum_required(VERSION 4.4)
project(properties LANGUAGES CXX)

find_package(opsieve REQUIRED)

add_executable(properties properties.cc)
target_link_libraries(properties PRIVATE opsieve::rapidcheck)

enable_testing()
add_test(NAME properties COMMAND properties)
set_tests_properties(properties PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
