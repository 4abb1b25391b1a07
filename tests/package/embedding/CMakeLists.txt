# A project that builds opsieve as a part of itself.
cmake_minimum_required(VERSION 4.4)
project(embedding LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(opsieve GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(opsieve)
else()
  add_subdirectory(${CHECKOUT} _deps/opsieve-build)
endif()

add_executable(user_test user_test.cc)
target_link_libraries(user_test PRIVATE opsieve::gtest)

enable_testing()
add_test(NAME user_test COMMAND user_test)
add_test(NAME cli COMMAND opsieve::cli check --backend cpu --op neg --cases 20 --jobs 1)
