#include "tools/campaign_options.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/engine/pass.h"
#include "core/engine/sequence_file.h"
#include "core/io/status_macros.h"
#include "core/profile/profiles.h"
#include "tools/command_line.h"
#include "tools/program_flags.h"
#include "tools/source_flags.h"

namespace morph {
namespace {

constexpr std::string_view kName = "spirv-morph-campaign";

constexpr std::string_view kUsage =
    R"(Generates programs and varies shaders, gives them to compilers,
and reduces each distinct failure.

  spirv-morph-campaign [SHADER_OR_DIR...] [--target=T]... --out=DIR [--variants=N | --time=10m]
  spirv-morph-campaign --out=DIR                       goes on with the campaign in DIR
  spirv-morph-campaign --out=DIR --recheck [--target=T]...
  spirv-morph-campaign --out=DIR --merge SHARD_DIR...
  spirv-morph-campaign --reproduce=FINDING_DIR [--target=T] [MODULE]

Inputs are modules, GLSL, HLSL and .amber scripts; with none, it only generates programs.
T is one of:

)";

constexpr std::string_view kWhereToLook = R"(
Stages in a row, as in 'A | B', each take the last one's file. One that is written helper:B
only helps to test the others, and its failures are set apart.

Open DIR/report.html for the findings. Each has a folder in DIR/findings.

)";

constexpr std::string_view kExitCodes = R"(
Exit codes:
  0  no new finding, or all are fixed           3    none, but spirv-morph made a bad test
  1  new, confirmed findings                    6    out of memory
  2  bad input or set-up, or nothing judged     130  interrupted
)";

std::string DescribeTargets() {
  std::string text;
  for (const campaign::TargetKind& kind : campaign::TargetKind::All()) {
    absl::StrAppendFormat(&text, "  %-25s %s\n", kind.usage, kind.summary);
  }
  return text;
}

std::vector<Flag> ValidatorFlagsFor(proto::ValidatorFlags& flags) {
  using Flags = proto::ValidatorFlags;
  const auto as_for_validator = [&](std::string_view name, void (Flags::*set)(bool)) {
    return Flag{name, "", "As for spirv-val.", [&flags, set](std::string_view) {
                  (flags.*set)(true);
                  return absl::OkStatus();
                }};
  };
  return {
      {"--target-env", "ENV", "What modules must be valid for. By default Vulkan, if the input is.",
       [&flags](std::string_view name) {
         if (!ParseTargetEnv(name)) {
           return absl::InvalidArgumentError(
               absl::StrCat("'", name, "' is not an environment, such as vulkan1.3 or spv1.6"));
         }
         flags.set_target_env(campaign::Printable(name));
         return absl::OkStatus();
       }},
      as_for_validator("--before-hlsl-legalization", &Flags::set_before_hlsl_legalization),
      as_for_validator("--relax-block-layout", &Flags::set_relax_block_layout),
      as_for_validator("--relax-logical-pointer", &Flags::set_relax_logical_pointer),
      as_for_validator("--relax-struct-store", &Flags::set_relax_struct_store),
      as_for_validator("--scalar-block-layout", &Flags::set_scalar_block_layout),
      as_for_validator("--skip-block-layout", &Flags::set_skip_block_layout),
  };
}

std::vector<Flag> TargetFlags(proto::CampaignTarget& target) {
  return {
      {"--profile", "P", "What the targets take: webgpu, vulkan1.1, or a file of your own.",
       [&target](std::string_view name) {
         MORPH_ASSIGN_OR_RETURN(*target.mutable_profile(), ReadProfile(name));
         return absl::OkStatus();
       }},
      {"--skip-exit-code", "N", "With it a command says that a module is unsupported. By default 77.",
       [&target](std::string_view text) {
         uint32_t code = 0;
         MORPH_RETURN_IF_ERROR(SetNumber<uint32_t>(code, 1, 255)(text));
         target.set_skip_exit_code(code);
         return absl::OkStatus();
       }},
      {"--device", "NAME", "Part of a Vulkan device's name. By default the first.",
       [&target](std::string_view name) {
         target.mutable_driver()->set_device(campaign::StoredText(name));
         return absl::OkStatus();
       }},
      {"--compile-only", "", "A driver makes pipelines, and runs nothing.",
       [&target](std::string_view) {
         target.mutable_driver()->set_compiles_only(true);
         return absl::OkStatus();
       }},
      {"--driver-prefix", "COMMAND", "Start a driver through this, such as 'ssh lab'.",
       [&target](std::string_view line) {
         target.mutable_driver()->set_prefix(campaign::StoredText(line));
         return absl::OkStatus();
       }},
  };
}

std::vector<Flag> VariantFlags(proto::FuzzSettings& fuzz) {
  return {
      {"--passes", "A,B", "Make variants with only these. By default a random half for each.",
       [&fuzz](std::string_view names) {
         for (std::string_view name : absl::StrSplit(names, ',')) {
           const Pass* pass = Pass::Named(absl::StripAsciiWhitespace(name));
           if (pass == nullptr) {
             return absl::InvalidArgumentError(
                 absl::StrCat("no pass is named '", name, "'; see spirv-morph --list-passes"));
           }
           fuzz.add_passes(pass->name);
         }
         return absl::OkStatus();
       }},
      {"--max-transformations", "N", "A variant's steps. By default 200 to 1,000, or more.",
       [&fuzz](std::string_view text) {
         uint32_t steps = 0;
         MORPH_RETURN_IF_ERROR(SetNumber<uint32_t>(steps, 0, 1'000'000)(text));
         fuzz.set_max_transformations(steps);
         return absl::OkStatus();
       }},
      {"--fuzzing-target", "T", "spir-v (default), or wgsl to add only what WGSL can express.",
       [&fuzz](std::string_view name) {
         fuzz.set_keeps_within_wgsl(name == "wgsl");
         return name == "wgsl" || name == "spir-v"
                    ? absl::OkStatus()
                    : absl::InvalidArgumentError(absl::StrCat("'", name, "' is not spir-v or wgsl"));
       }},
  };
}

absl::Status AddSources(std::string_view text, CampaignCommand& command) {
  for (std::string_view name : absl::StrSplit(text, ',')) {
    proto::Source source = proto::SOURCE_UNKNOWN;
    if (!proto::Source_Parse(absl::AsciiStrToUpper(absl::StripAsciiWhitespace(name)), &source) ||
        source == proto::SOURCE_UNKNOWN) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", name, "' is not variants, mutants or programs"));
    }
    command.sources.insert(source);
  }
  return absl::OkStatus();
}

absl::Status SetShard(std::string_view text, CampaignCommand& command) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  auto& [index, count] = command.shard.emplace();
  if (absl::SimpleAtoi(parts.first, &index) && absl::SimpleAtoi(parts.second, &count) &&
      index < count) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("'", text, "' is not I/N with I from 0 to N-1"));
}

}  // namespace

absl::StatusOr<CampaignCommand> ParseCampaignCommand(absl::Span<const std::string> arguments) {
  CampaignCommand command;
  bool help = false, version = false;
  std::vector<Flag> flags = {
      {"--out", "DIR", "The campaign's folder.", SetText(command.out)},
      {"--target", "T", "A compiler to test. It may be repeated.",
       [&](std::string_view name) {
         if (std::ranges::count(command.targets, name) == 0) command.targets.emplace_back(name);
         return absl::OkStatus();
       }},
      {"--target-version", "TEXT", "What to call a target's version. Give one for each, or none.",
       [&](std::string_view text) {
         command.versions.emplace_back(text);
         return absl::OkStatus();
       }},
      {"--known", "PATH", "An earlier campaign's folder, or its known.json. It may be repeated.",
       [&](std::string_view path) {
         command.known.emplace_back(path);
         return absl::OkStatus();
       }},
      {"--variants", "N", "Stop at N tests, counting earlier runs and all shards.",
       SetNumber<uint32_t>(command.variants, 0, std::numeric_limits<uint32_t>::max())},
      {"--time", "TIME", "Stop this run after so long. By default 10m, without --variants.",
       SetDuration(command.time)},
      {"--jobs", "J", "Threads. By default one for each core.",
       SetNumber<uint32_t>(command.jobs, 1, 1024)},
      {"--seed", "S", "That of the first test. By default a random one.",
       SetNumber<uint64_t>(command.seed, 0, std::numeric_limits<uint64_t>::max())},
      {"--shard", "I/N", "Take only every Nth test, from number I, which counts from 0.",
       [&](std::string_view text) { return SetShard(text, command); }},
      {"--donors", "PATH", "A list file or folder of modules. By default the bundled ones.",
       SetText(command.donors)},
      {"--sources", "A,B",
       "Of variants, mutants and programs. By default all, or without inputs only programs.",
       [&](std::string_view text) { return AddSources(text, command); }},
      {"--mutate", "", "The same as --sources=mutants.",
       [&](std::string_view) { return AddSources("mutants", command); }},
      {"--timeout", "TIME", "A target's time for one module. By default 10s.",
       SetDuration(command.timeout)},
      {"--memory", "MB", "A target's resident memory. By default 4096.",
       SetNumber<uint32_t>(command.megabytes, 1, 1 << 24)},
      {"--continue-after-device-loss", "",
       "Go on with a GPU that was lost, and reduce that too. It may freeze the machine.",
       SetTrue(command.continues_after_device_loss)},
      {"--merge", "", "Join the folders of a campaign's shards into one report.",
       SetTrue(command.merge)},
      {"--recheck", "", "Run the stored findings again, and say which are fixed.",
       SetTrue(command.recheck)},
      {"--reproduce", "DIR",
       "What a finding's repro.sh runs: exits with 0 while its fault is there.",
       SetText(command.reproduce)},
      {"--bisect", "", "With that, exit as `git bisect run` wants: 0 gone, 1 there, 125 cannot tell.",
       SetTrue(command.bisect)},
      {"--version", "", "Print the version.", SetTrue(version)},
      {"--help", "", "Print this.", SetTrue(help)},
      {"-h", "", "The same.", SetTrue(help)},
  };
  const auto insert_before = [&](std::string_view name, const std::vector<Flag>& more) {
    flags.insert(std::ranges::find(flags, name, &Flag::name), more.begin(), more.end());
  };
  insert_before("--known", TargetFlags(command.target_settings));
  insert_before("--timeout", SourceFlags(command.glsl_and_hlsl));
  insert_before("--timeout", VariantFlags(command.fuzz));
  insert_before("--timeout", ProgramFlags(command.programs));
  insert_before("--merge", ValidatorFlagsFor(command.validator));
  MORPH_ASSIGN_OR_RETURN(command.inputs, ParseFlags(flags, arguments, kName));
  if (version) command.text_to_print = absl::StrCat("spirv-morph ", kToolVersion, "\n");
  if (help)
    command.text_to_print =
        absl::StrCat(kUsage, DescribeTargets(), kWhereToLook, DescribeFlags(flags), kExitCodes);
  if (command.text_to_print) return command;
  if (!command.out && !command.reproduce) {
    return absl::InvalidArgumentError("no folder to write to: --out=DIR" + SeeHelp(kName));
  }
  if (command.reproduce && (command.targets.size() > 1 || command.inputs.size() > 1)) {
    return absl::InvalidArgumentError("--reproduce takes at most one --target and one module");
  }
  if (command.bisect && !command.reproduce) {
    return absl::InvalidArgumentError("--bisect is for a finding's repro.sh, or --reproduce");
  }
  if (!command.known.empty() && (command.recheck || command.reproduce)) {
    return absl::InvalidArgumentError("--known is for a campaign, and not for a recheck");
  }
  const auto belongs_to_merge = [](std::string_view argument) {
    return !argument.starts_with("--") || argument == "--" || argument == "--merge" ||
           argument.starts_with("--out");
  };
  if (command.merge && !std::ranges::all_of(arguments, belongs_to_merge)) {
    return absl::InvalidArgumentError("--merge takes only --out and the shards' folders");
  }
  if (!command.variants && command.time == absl::ZeroDuration()) command.time = absl::Minutes(10);
  return command;
}

}  // namespace morph
