#include "tools/fuzz_reduce.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "reducer/readable_assembly.h"
#include "reducer/reducer.h"
#include "tools/test_program.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

// Says what is likely to be wrong, if the status is Reduce's complaint about the test.
absl::Status Explain(const absl::Status& status, const TestProgram& test) {
  if (absl::IsAlreadyExists(status)) {
    return test.Complaint(
        status.message(),
        "Either the test ignores its last argument, which is the candidate's path, or it takes any "
        "failure for the fault. If the fault really needs no code, add --allow-empty.");
  }
  if (!absl::IsNotFound(status)) return status;
  return test.Complaint(
      status.message(),
      test.has_just_timed_out()
          ? "Raise --timeout. To reduce a hang, have the test time the compiler itself."
          : "The test must exit with 0 if the fault is there, which is the opposite of what a "
            "compiler does.");
}

absl::Status Write(const fs::path& path, absl::Span<const uint32_t> words, const FuzzInput& input) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, path.extension() == ".spvasm"
                                                      ? ReadableAssembly(words)
                                                      : ModuleBytes(words));
  return WriteFiles({{path, bytes}}, input.files());
}

}  // namespace

bool AsksToReduce(absl::Span<const std::string> arguments) {
  return std::ranges::find(arguments, "--reduce") < std::ranges::find(arguments, "--");
}

std::vector<Flag> ReduceFlags(FuzzCommand& command, absl::Span<const Flag> fuzz_flags) {
  constexpr uint32_t kMost = std::numeric_limits<uint32_t>::max();
  std::vector<Flag> flags = {
      {"-o", "PATH", "The output, as text if it ends in .spvasm. By default in.reduced.spv.",
       SetText(command.output)},
      {"--step-limit", "N", "The most calls of TEST, besides the first two. By default 2,500.",
       SetNumber<uint32_t>(command.reduction.max_calls, 0, kMost)},
      {"--timeout", "TIME",
       "A longer call is not interesting. By default 20 times the first, plus 10s.",
       [&command](std::string_view text) {
         command.has_timeout = true;
         return SetDuration(command.shrinker_timeout)(text);
       }},
      {"--target-function", "ID", "Change only the code of this function. 0 means all.",
       SetNumber<uint32_t>(command.reduction.only_function, 0, kMost)},
      {"--temp-file-prefix", "P", "Keep the candidates, as P0000.spv and so on.",
       SetText(command.shrinker_temp_file_prefix)},
      {"--allow-empty", "", "Go on even if TEST finds an empty shader interesting.",
       SetTrue(command.reduction.allows_empty)},
      {"--fail-on-validation-error", "", "Has no effect: TEST never sees an invalid module.",
       [](std::string_view) { return absl::OkStatus(); }},
  };
  for (const Flag& flag : fuzz_flags) {
    const auto is_named = [&](auto... names) { return ((flag.name == names) || ...); };
    if (flag.help == "As for spirv-val." ||
        is_named("--reduce", "--target-env", "--version", "--help", "-h")) {
      flags.push_back(flag);
    }
  }
  return flags;
}

absl::Status ReduceFile(const FuzzCommand& command, const FuzzInput& input,
                        const Console& console) {
  const fs::path path = command.output.value_or(command.input.stem().string() + ".reduced.spv");
  MORPH_RETURN_IF_ERROR(CheckWritable(path, input.files()));
  MORPH_ASSIGN_OR_RETURN(TestProgram test, TestProgram::Create(command, input));
  ReduceOptions options = command.reduction;
  options.target = input.context().target();
  options.should_stop = WasInterrupted;
  options.on_progress = [&](uint32_t instructions, uint32_t calls) {
    console.ShowStatus(absl::StrCat(instructions, " instructions left after ", calls, " calls"));
  };

  const std::vector<uint32_t> words = input.context().module().Write();
  const InterruptionScope interruptions;
  const absl::StatusOr<Reduced> reduced = Reduce(
      words, [&](absl::Span<const uint32_t> candidate) { return test.Call(candidate); }, options);
  console.ShowStatus("");
  if (!reduced.ok()) return Explain(reduced.status(), test);

  MORPH_RETURN_IF_ERROR(Write(path, reduced->words, input));
  console.out << "reduced " << InstructionCount(words) << " instructions to "
              << InstructionCount(reduced->words) << " in " << reduced->calls << " calls, "
              << input.SizesAndFiles(reduced->words.size(), {path});
  return test.Conclude(reduced->interruption, console.err);
}

}  // namespace morph
