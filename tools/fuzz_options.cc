#include "tools/fuzz_options.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/engine/sequence_file.h"
#include "core/io/status_macros.h"
#include "core/registry.h"
#include "tools/command_line.h"
#include "tools/fuzz_reduce.h"
#include "tools/source_flags.h"

namespace morph {
namespace {

constexpr std::string_view kUsage =
    R"(Rewrites a SPIR-V module by many small, recorded steps that keep its behaviour.

  spirv-morph in.spv                                  writes in.variant.spv here
  spirv-morph in.spv -o out.spv --seed=N              makes the same variant every time
  spirv-morph in.spv -o DIR --count=N [--jobs=J]      writes DIR/in.SEED.spv for N seeds
  spirv-morph in.spv -o out.spv --replay=x.transformations
  spirv-morph in.spv -o out.spv --shrink=x.transformations -- TEST [ARGS...]
  spirv-morph in.spv -o out.spv --reduce -- TEST [ARGS...]

The input is a binary, assembly text, or GLSL or HLSL such as in.comp or in.hlsl. Facts about it are
read from in.facts, if that exists. The steps are written beside the output as .transformations and
.transformations_json; either replays.
TEST gets a candidate's path as its last argument, and exits with 0 if it is interesting.
Exits with 1 if spirv-morph made an invalid module, 2 on bad input or usage, 6 if out of memory.

)";

template <typename... Pieces>
absl::Status Refuse(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

Flag::Setter SetPasses(std::vector<const Pass*>& passes) {
  return [&passes](std::string_view names) {
    for (std::string_view name : absl::StrSplit(names, ',')) {
      passes.push_back(Pass::Named(absl::StripAsciiWhitespace(name)));
      if (passes.back() == nullptr)
        return Refuse("no pass is named '", name, "'; see spirv-morph --list-passes");
    }
    return absl::OkStatus();
  };
}

Flag::Setter SetStrategy(Strategy& strategy) {
  return [&strategy](std::string_view name) {
    if (name != "looped" && name != "random" && name != "simple") {
      return Refuse("'", name, "' is not looped, random or simple");
    }
    strategy = name == "looped"   ? Strategy::kLooped
               : name == "random" ? Strategy::kRandom
                                  : Strategy::kSimple;
    return absl::OkStatus();
  };
}

Flag::Setter SetEnv(FuzzCommand& command) {
  return [&command](std::string_view name) {
    const std::optional<spv_target_env> env = ParseTargetEnv(name);
    if (!env) return Refuse("'", name, "' is not an environment, such as vulkan1.3 or spv1.6");
    command.target.env = *env;
    command.env_name = name;
    return absl::OkStatus();
  };
}

Flag::Setter SetFuzzingTarget(bool& is_wgsl) {
  return [&is_wgsl](std::string_view name) {
    is_wgsl = name == "wgsl";
    return is_wgsl || name == "spir-v" ? absl::OkStatus()
                                       : Refuse("'", name, "' is not spir-v or wgsl");
  };
}

std::string ListPasses() {
  std::string text;
  for (const Pass& pass : Pass::All())
    absl::StrAppendFormat(&text, "%-36s %s\n", pass.name, pass.summary);
  return text;
}

std::string ListTransformations() {
  std::string text;
  for (const Kind& kind : Kind::All())
    absl::StrAppendFormat(&text, "%-36s %s\n", kind.name(), kind.summary());
  return text;
}

absl::Status CheckCombination(const FuzzCommand& command) {
  if (command.replay && command.count)
    return Refuse("--replay and --count cannot be used together");
  if (command.shrink && (command.replay || command.count || command.force_render_red)) {
    return Refuse("--shrink cannot be used with --replay, --count or --force-render-red");
  }
  if ((command.shrink || command.reduce) && command.test.empty()) {
    return Refuse(command.shrink ? "--shrink" : "--reduce",
                  " needs a test: end the command with -- TEST [ARGS...]");
  }
  if (!command.replay && command.replay_range) return Refuse("--replay-range needs --replay");
  if (!command.replay && !command.shrink && (command.replay_validation || command.skip_unproven)) {
    return Refuse("--replay-validation and --skip-unproven need --replay or --shrink");
  }
  if (command.force_render_red && (command.replay || command.count)) {
    return Refuse("--force-render-red cannot be used with --replay or --count");
  }
  if (command.count && !command.output) return Refuse("--count needs a folder to write to: -o DIR");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<FuzzCommand> ParseFuzzCommand(absl::Span<const std::string> arguments) {
  constexpr uint32_t kMost32 = std::numeric_limits<int32_t>::max();
  FuzzCommand command;
  Target& target = command.target;
  bool help = false, version = false, list_passes = false, list_kinds = false, all_passes = false;
  std::vector<Flag> flags = {
      {"-o", "PATH", "The output module, or with --count its folder.", SetText(command.output)},
      {"--seed", "N", "The seed, or the first of them. By default a random one.",
       SetNumber<uint64_t>(command.seed, 0, std::numeric_limits<uint64_t>::max())},
      {"--count", "N", "Make N variants, the same as N single runs would.",
       SetNumber<uint32_t>(command.count, 1, kMost32)},
      {"--jobs", "J", "Threads for --count. By default one for each core.",
       SetNumber<uint32_t>(command.jobs, 1, 1024)},
      {"--json", "", "With --count, write .transformations_json too.", SetTrue(command.json)},
      {"--max-transformations", "N",
       "Steps to take. By default 200 to 1,000, more if the input is large.",
       SetNumber<uint32_t>(command.fuzz.max_steps, 0, 1'000'000)},
      {"--passes", "A,B", "Run only these. By default a random half for each seed.",
       SetPasses(command.fuzz.passes)},
      {"--enable-all-passes", "", "Run them all.", SetTrue(all_passes)},
      {"--repeated-pass-strategy", "S",
       "How passes follow each other: looped (default), random, simple.",
       SetStrategy(command.fuzz.strategy)},
      {"--fuzzer-pass-validation", "", "Validate after every step. Slow.",
       SetTrue(command.fuzz.checks.validity)},
      {"--check-analyses", "", "Recompute and compare every analysis after every step. Slow.",
       SetTrue(command.fuzz.checks.analyses)},
      {"--replay", "FILE", "Apply a stored sequence, binary or JSON.", SetText(command.replay)},
      {"--replay-range", "N", "Only the first N steps; for -N, all but the last N; for 0, all.",
       SetNumber<int64_t>(command.replay_range, -int64_t{kMost32}, kMost32)},
      {"--replay-validation", "", "Validate after every replayed step. Slow.",
       SetTrue(command.replay_validation)},
      {"--skip-unproven", "", "Skip replayed steps that may change behaviour.",
       SetTrue(command.skip_unproven)},
      {"--target-env", "ENV", "What to stay valid for. By default Vulkan, if the input is.",
       SetEnv(command)},
      {"--no-validate", "", "Do not validate the output.", SetTrue(command.no_validate)},
      {"--before-hlsl-legalization", "", "As for spirv-val.",
       SetTrue(target.before_hlsl_legalization)},
      {"--relax-block-layout", "", "As for spirv-val.", SetTrue(target.relax_block_layout)},
      {"--relax-logical-pointer", "", "As for spirv-val.", SetTrue(target.relax_logical_pointer)},
      {"--relax-struct-store", "", "As for spirv-val.", SetTrue(target.relax_struct_store)},
      {"--scalar-block-layout", "", "As for spirv-val.", SetTrue(target.scalar_block_layout)},
      {"--skip-block-layout", "", "As for spirv-val.", SetTrue(target.skip_block_layout)},
      {"--donors", "PATH", "A list file or folder of shaders. By default the bundled ones.",
       SetText(command.donors)},
      {"--fuzzing-target", "T", "spir-v (default), or wgsl to add only what WGSL can express.",
       SetFuzzingTarget(command.fuzz.keep_within_wgsl)},
      {"--shrink", "FILE", "Drop steps of a stored sequence while TEST exits with 0.",
       SetText(command.shrink)},
      {"--shrinker-step-limit", "N",
       "The most calls of TEST, besides the first two. By default 1,000.",
       SetNumber<uint32_t>(command.shrinker_step_limit, 0, kMost32)},
      {"--shrinker-timeout", "TIME", "A call that takes longer is not interesting. By default 5m.",
       SetDuration(command.shrinker_timeout)},
      {"--shrinker-temp-file-prefix", "P", "Keep the candidates, as P0000.spv and so on.",
       SetText(command.shrinker_temp_file_prefix)},
      {"--reduce", "", "Cut down the module itself while TEST exits with 0, as spirv-morph-reduce.",
       SetTrue(command.reduce)},
      {"--mutate", "", "Let variants compute something else. They stay valid and defined.",
       SetTrue(command.fuzz.mutate)},
      {"--force-render-red", "", "Do not fuzz; make a fragment shader skip its code and write red.",
       SetTrue(command.force_render_red)},
      {"--list-passes", "", "List the passes.", SetTrue(list_passes)},
      {"--list-transformations", "", "List the kinds of step.", SetTrue(list_kinds)},
      {"--version", "", "Print the version.", SetTrue(version)},
      {"--help", "", "Print this.", SetTrue(help)},
      {"-h", "", "The same.", SetTrue(help)},
  };
  if (AsksToReduce(arguments)) flags = ReduceFlags(command, flags);
  const std::vector<Flag> source_flags = SourceFlags(command.sources);
  flags.insert(std::ranges::find(flags, "--target-env", &Flag::name), source_flags.begin(),
               source_flags.end());
  const std::string_view program = AsksToReduce(arguments) ? "spirv-morph-reduce" : "spirv-morph";
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> inputs,
                         ParseFlags(flags, arguments, program));

  if (list_kinds) command.text_to_print = ListTransformations();
  if (list_passes) command.text_to_print = ListPasses();
  if (version) {
    command.text_to_print = absl::StrCat("spirv-morph ", kToolVersion, ", with SPIRV-Tools ",
                                         spvSoftwareVersionString(), "\n");
  }
  if (help) {
    command.text_to_print =
        absl::StrCat(command.reduce ? kReduceUsage : kUsage, DescribeFlags(flags));
  }
  if (command.text_to_print) return command;

  if (inputs.empty()) return Refuse("no input module; ", SeeHelp(program));
  if (command.shrink || command.reduce) command.test.assign(inputs.begin() + 1, inputs.end());
  if (command.test.empty() && inputs.size() > 1)
    return Refuse("more than one input: ", inputs[0], " and ", inputs[1]);
  command.input = inputs.front();
  if (all_passes && command.fuzz.passes.empty()) {
    for (const Pass& pass : Pass::All()) command.fuzz.passes.push_back(&pass);
  }
  MORPH_RETURN_IF_ERROR(CheckCombination(command));
  return command;
}

}  // namespace morph
