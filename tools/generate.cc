#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "tools/generate_command.h"
#include "tools/out_of_memory.h"

int main(int argc, char** argv) {
  morph::ExitWhenMemoryRunsOut();
  return morph::GenerateCommand(std::vector<std::string>(argv + 1, argv + argc),
                                {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
