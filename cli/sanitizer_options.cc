// Defaults that a sanitizer's runtime asks the executable for.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

// LibTorch and Vulkan drivers leak by design, and an absurd size is no bug.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:allocator_may_return_null=1:allow_addr2line=1";
}

// A report must end the worker for the supervisor to hear of it.
extern "C" const char* __ubsan_default_options() {
  return "halt_on_error=1:print_stacktrace=1:allow_addr2line=1";
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
