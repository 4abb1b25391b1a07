add_library(buggy MODULE buggy_ops.cc)
target_link_libraries(buggy PRIVATE LibTorch::LibTorch)
# Lets reports name lines.
target_compile_options(buggy PRIVATE -g1)

add_custom_target(examples DEPENDS buggy)
