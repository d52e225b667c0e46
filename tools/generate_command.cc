#include "tools/generate_command.h"

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/profile/profiles.h"
#include "execution/amber/writer.h"
#include "generator/settings.h"
#include "generator/soundness.h"
#include "generator/tally.h"
#include "tools/command_line.h"
#include "tools/program_flags.h"

namespace morph {
namespace {

using generator::Program;

constexpr char kProgram[] = "spirv-morph-generate";
constexpr int kExitOurFault = 3;

constexpr std::string_view kUsage =
    R"(Writes programs with their expected results, for any test harness.

  spirv-morph-generate --out=DIR --count=100

The program of seed N is DIR/N.spv. DIR/N.amber runs it and checks every output. A program
with several inputs has a script for each of the others, from DIR/N.2.amber on.

)";

constexpr std::string_view kExitCodes = R"(
Exit codes:
  0  all is well
  2  bad usage, or a file cannot be written
  3  a program is invalid, undefined or not certain, which is spirv-morph's fault
  6  out of memory
)";

struct Options {
  std::string profile;
  std::filesystem::path out;
  uint64_t seed = 0;
  uint32_t count = 1;
  bool is_for_optimizers = false, has_steps = false, only_checks = false, lists = false,
       helps = false;
  proto::ProgramSettings settings;
};

std::vector<Flag> FlagsOf(Options& options) {
  std::vector<Flag> flags = {
      {"--out", "DIR", "The folder to write to.", SetText(options.out)},
      {"--count", "N", "How many programs (default 1).",
       SetNumber<uint32_t>(options.count, 1, std::numeric_limits<uint32_t>::max())},
      {"--seed", "N", "The first program's seed (default 0).",
       SetNumber<uint64_t>(options.seed, 0, std::numeric_limits<uint64_t>::max())},
      {"--for-optimizers", "", "Larger programs, with results that a Vulkan driver need not give.",
       SetTrue(options.is_for_optimizers)},
      {"--profile", "P", "What programs keep to: webgpu, vulkan1.1, or a file of your own.",
       SetText(options.profile)},
      {"--steps", "", "Also write N.empty.spv, and the N.transformations that replay on it.",
       SetTrue(options.has_steps)},
      {"--check", "", "Only check the programs, and write nothing.", SetTrue(options.only_checks)}};
  for (Flag& flag : ProgramFlags(options.settings)) flags.push_back(std::move(flag));
  flags.push_back({"--list", "", "Name the generators.", SetTrue(options.lists)});
  flags.push_back({"--help", "", "Show this text.", SetTrue(options.helps)});
  return flags;
}

absl::Status Write(const Program& program, const Options& options, uint64_t seed) {
  const std::vector<TestCase> inputs = program.Inputs(program.all());
  const absl::StatusOr<std::vector<Outcome>> expected =
      generator::ExpectedResults(inputs, program.features().freedoms);
  if (!expected.ok()) return generator::CheckProgram(program);
  if (options.only_checks) return absl::OkStatus();
  const auto path = [&](auto... ending) { return options.out / absl::StrCat(seed, ending...); };
  std::vector<OutputFile> files = {{path(".spv"), ModuleBytes(inputs[0].shaders.back().words)}};
  for (size_t i = 0; i < inputs.size(); ++i) {
    MORPH_ASSIGN_OR_RETURN(std::string script, amber::WriteScript(inputs[i], &(*expected)[i]));
    files.push_back({i == 0 ? path(".amber") : path(".", i + 1, ".amber"), std::move(script)});
  }
  if (options.has_steps) {
    proto::Provenance provenance;
    provenance.set_seed(seed);
    provenance.set_input_checksum(ModuleChecksum(program.empty_shader()));
    files.push_back({path(".empty.spv"), ModuleBytes(program.empty_shader())});
    files.push_back(
        {path(".transformations"), SerializeSequence(program.Steps(program.all()), provenance)});
  }
  return WriteFiles(files);
}

absl::Status Generate(const Options& options, const Console& console) {
  if (options.out.empty() != options.only_checks) {
    return absl::InvalidArgumentError("give either --out=DIR or --check; " + SeeHelp(kProgram));
  }
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  std::vector<proto::Profile> profiles;
  if (!options.profile.empty()) {
    MORPH_ASSIGN_OR_RETURN(profiles.emplace_back(), ReadProfile(options.profile));
  }
  MORPH_ASSIGN_OR_RETURN(
      generator::ProgramOptions program_options,
      generator::OptionsOf(options.settings,
                           options.is_for_optimizers ? Freedoms::OfOptimizer() : Freedoms(),
                           profiles));
  std::error_code error;
  if (!options.only_checks) std::filesystem::create_directories(options.out, error);
  if (error) return FileError(options.out, error.message());

  uint64_t probes = 0;
  generator::Tally tally;
  for (uint32_t i = 0; i < options.count; ++i) {
    console.ShowStatus(absl::StrCat("program ", i + 1, " of ", options.count));
    program_options.seed = options.seed + i;
    const Program program(program_options);
    if (const absl::Status status = Write(program, options, program_options.seed); !status.ok()) {
      return {status.code(), absl::StrCat("seed ", program_options.seed, ": ", status.message())};
    }
    probes += program.probes().size();
    generator::Count(generator::NotesOf(program), tally);
  }
  console.ShowStatus("");
  console.out << options.count << " programs with " << probes << " probes"
              << (options.only_checks ? " pass the check\n" : "\n");
  for (const proto::GeneratorRecord& record : tally) {
    if (record.aims() != 0) console.out << generator::DescribeAims(record) << '\n';
  }
  return absl::OkStatus();
}

absl::Status Run(absl::Span<const std::string> arguments, const Console& console) {
  Options options;
  const std::vector<Flag> flags = FlagsOf(options);
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> rest,
                         ParseFlags(flags, arguments, kProgram));
  if (options.helps) {
    console.out << kUsage << DescribeFlags(flags) << kExitCodes;
  } else if (options.lists) {
    for (const generator::Generator& one : generator::Generator::All()) {
      console.out << absl::StrFormat("%-20s %s\n", one.name, one.summary);
    }
  } else if (!rest.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", rest[0], "' is not a flag; programs are made from nothing"));
  } else {
    return Generate(options, console);
  }
  return absl::OkStatus();
}

}  // namespace

int GenerateCommand(absl::Span<const std::string> arguments, const Console& console) {
  const absl::Status status = Run(arguments, console);
  if (status.ok()) return 0;
  console.ShowStatus("");
  console.err << "error: " << status.message() << '\n';
  return absl::IsInternal(status) ? kExitOurFault : kExitBadInput;
}

}  // namespace morph
