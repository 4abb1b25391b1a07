#include "cli/command_line.h"

int main(int argc, char** argv) { return opsieve::Main(argc, argv); }
