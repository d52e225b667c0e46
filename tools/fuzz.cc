#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "tools/fuzz_driver.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return morph::RunFuzzTool(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
