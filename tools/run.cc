#include <iostream>
#include <string>
#include <vector>

#include "tools/out_of_memory.h"
#include "tools/run_command.h"

int main(int argc, char** argv) {
  morph::ExitWhenMemoryRunsOut();
  return morph::RunCommand(std::vector<std::string>(argv + 1, argv + argc), std::cout, std::cerr);
}
