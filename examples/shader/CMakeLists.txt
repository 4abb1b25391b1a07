# A shader needs no build. This only makes its check a test.
cmake_minimum_required(VERSION 4.4)
project(shader_example LANGUAGES CXX)

find_package(opsieve REQUIRED)

enable_testing()
add_test(NAME rms_norm
  COMMAND opsieve::cli check --load ${PROJECT_SOURCE_DIR}/rms_norm.json --cases 500 --jobs 1)
