# The readers of users' files, built again with coverage and sanitizers.

file(GLOB signature_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/generators/signature/*.cc)
list(FILTER signature_sources EXCLUDE REGEX "/(generate|draw_variable).cc$")
set(manifest_sources
  backends/binding.cc backends/schema.cc backends/shader/features.cc backends/shader/precision.cc
  backends/shader/program.cc engine/folder/files.cc engine/manifest/manifest.cc engine/manifest/reference.cc
  engine/manifest/variants.cc engine/manifest/wiring.cc)
list(TRANSFORM manifest_sources PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB own_sources CONFIGURE_DEPENDS *.cc)
list(APPEND own_sources ${signature_sources})
opsieve_unite(own_sources parsers)
opsieve_unite(manifest_sources manifest_parsers)

add_executable(parsers_fuzzer ${own_sources} ${manifest_sources} $<TARGET_PROPERTY:opsieve_core,SOURCES>)
target_compile_definitions(parsers_fuzzer PRIVATE SPV_ENABLE_UTILITY_CODE)
target_include_directories(parsers_fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(parsers_fuzzer PRIVATE
  $<TARGET_PROPERTY:opsieve_core,LINK_LIBRARIES> opsieve_vulkan_kernels ${CMAKE_DL_LIBS})
set(fuzzing -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(parsers_fuzzer PRIVATE ${fuzzing})
target_link_options(parsers_fuzzer PRIVATE ${fuzzing})

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
add_test(NAME parsers COMMAND parsers_fuzzer -seed=1 -runs=6000 -verbosity=0
  ${CMAKE_CURRENT_BINARY_DIR}/corpus ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
