// `fuzz --reduce` as a program of its own, to call where a script calls spirv-reduce.

#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "tools/fuzz_driver.h"
#include "tools/out_of_memory.h"

int main(int argc, char** argv) {
  morph::ExitWhenMemoryRunsOut();
  std::vector<std::string> arguments = {"--reduce"};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  return morph::RunFuzzTool(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
