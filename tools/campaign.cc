#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "tools/campaign_driver.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return morph::RunCampaignTool(arguments, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
