#include <cstdio>
#include <cstdlib>

#include "backends/python_host.h"
#include "cli/command_line.h"

int main(int argc, char** argv) {
  opsieve::AllowHandover(argv);
  const int status = opsieve::Main(argc, argv);
  // LibTorch's destructors would take a fifth of a short run.
  std::fflush(nullptr);
  std::quick_exit(status);
}
