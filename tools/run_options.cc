#include "tools/run_options.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "core/io/status_macros.h"
#include "tools/command_line.h"
#include "tools/source_flags.h"

namespace morph {
namespace {

constexpr uint32_t kLargestPicture = 1024;

constexpr std::string_view kUsage = R"(Runs shaders on a reference interpreter or a Vulkan driver.

  spirv-morph-run case.amber     runs the AmberScript and checks its EXPECT lines
  spirv-morph-run a.spv          runs it on generated inputs, honouring a.facts
  spirv-morph-run a.spv b.spv    runs both on the same inputs and shows where they differ

A module is a shader of any stage: a binary, assembly, or GLSL or HLSL such as a.comp.
With --on=vulkan the interpreter runs it first, to rule out undefined behaviour and learn how
far a driver may stray, and the driver's result for a single module is checked against the
interpreter's.

)";

constexpr std::string_view kExitCodes = R"(
Exit codes:
  0  all is well                                  3  undefined behaviour
  1  a mismatch, or the driver crashed or failed  4  an unsupported feature
  2  bad input or usage                           5  out of steps or time
                                                  6  out of memory
)";

absl::Status SetExecutor(std::string_view text, RunOptions& options) {
  options.is_on_vulkan = text != "interpreter";
  options.vulkan.is_swiftshader = text == "swiftshader";
  if (text == "interpreter" || text == "vulkan" || text == "swiftshader") return absl::OkStatus();
  if (std::string_view file = text; absl::ConsumePrefix(&file, "vulkan:") && !file.empty()) {
    options.vulkan.icd_file = file;
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", text, "' is not interpreter, vulkan, vulkan:ICD_FILE or swiftshader"));
}

Flag ForModules(Flag flag, RunOptions& options) {
  flag.set = [&options, name = flag.name, set = flag.set](std::string_view text) {
    if (options.module_flag.empty()) options.module_flag = name;
    return set(text);
  };
  return flag;
}

std::vector<Flag> FlagsOf(RunOptions& options) {
  std::vector<Flag> flags = {
      {"--on", "WHERE", "interpreter (the default), vulkan, vulkan:ICD_FILE or swiftshader",
       [&](std::string_view text) { return SetExecutor(text, options); }},
      {"--device", "NAME", "with --on=vulkan, the installed device with NAME in its name",
       SetText(options.vulkan.device_name)},
      {"--driver-prefix", "COMMAND", "starts the driver through this, such as 'ssh lab'",
       SetText(options.vulkan.prefix)},
      {"--seed", "N", "chooses the generated inputs (default 0)",
       SetNumber<uint64_t>(options.seed, 0, UINT64_MAX)},
      ForModules({"--size", "N", "the width and height of a fragment shader's picture (default 32)",
                  SetNumber<uint32_t>(options.generation.picture_size, 1, kLargestPicture)},
                 options),
      {"--png", "FILE.png",
       "saves the picture, and if comparing, FILE.expected.png and FILE.diff.png",
       SetText(options.png_file)},
      ForModules(
          {"--amber", "FILE", "saves the last module's run as a script, with what is expected",
           SetText(options.amber_file)},
          options),
      {"--max-steps", "N", "the interpreter's budget of instructions (default 100000000)",
       SetNumber<uint64_t>(options.interpreter.max_steps, 1, UINT64_MAX)},
      {"--timeout", "TIME", "the driver's time for one dispatch or draw (default 60s)",
       SetDuration(options.vulkan.limits.time)},
      {"--help", "", "prints this", SetTrue(options.wants_help)},
      {"-h", "", "the same", SetTrue(options.wants_help)},
  };
  for (Flag& flag : SourceFlags(options.sources)) {
    // It also chooses among the entry points of a module.
    if (flag.name == "--entry-point") flag.help = "runs only this entry point, and not all";
    flags.insert(std::ranges::find(flags, "--size", &Flag::name), ForModules(flag, options));
  }
  return flags;
}

}  // namespace

absl::StatusOr<RunOptions> ParseRunOptions(absl::Span<const std::string> arguments) {
  RunOptions options;
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                         ParseFlags(FlagsOf(options), arguments, kRunProgram));
  if (options.wants_help) return options;
  if (files.empty() || files.size() > 2) {
    return absl::InvalidArgumentError("give one AmberScript, or one or two modules; " +
                                      SeeHelp(kRunProgram));
  }
  if (!options.is_on_vulkan && !options.vulkan.prefix.empty()) {
    return absl::InvalidArgumentError("--driver-prefix: needs --on=vulkan");
  }
  if (!options.is_on_vulkan && !options.vulkan.device_name.empty()) {
    return absl::InvalidArgumentError("--device: needs --on=vulkan");
  }
  options.generation.entry_point = options.sources.entry_point();
  options.files.assign(files.begin(), files.end());
  return options;
}

std::string RunHelp() {
  RunOptions unused;
  return absl::StrCat(kUsage, DescribeFlags(FlagsOf(unused)), kExitCodes);
}

}  // namespace morph
