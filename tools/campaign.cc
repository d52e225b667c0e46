#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "tools/campaign_driver.h"
#include "tools/out_of_memory.h"

int main(int argc, char** argv) {
  morph::ExitWhenMemoryRunsOut();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return morph::RunCampaignTool(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
