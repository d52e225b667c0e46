#include "tools/fuzz_driver.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <future>
#include <mutex>
#include <ostream>
#include <random>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "tools/command_line.h"
#include "tools/force_render_red.h"
#include "tools/fuzz_input.h"
#include "tools/fuzz_options.h"
#include "tools/fuzz_reduce.h"
#include "tools/fuzz_shrink.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

constexpr int kExitOurFault = 1;

struct Variant {
  Context context;
  Recording steps;
  proto::Provenance provenance;
};

struct Saved {
  size_t words;
  std::vector<fs::path> files;
};

// Writes the variant even if it is invalid, so that the fault can be reported. `remake` makes it
// again, validating every step.
absl::StatusOr<Saved> Save(const FuzzCommand& command, const FuzzInput& input,
                           const Variant& variant, const fs::path& path,
                           absl::FunctionRef<absl::Status()> remake) {
  const std::vector<uint32_t> words = variant.context.module().Write();
  absl::Status fault = variant.steps.fault();
  // Validating takes about as long as writing JSON. A batch has other work for its threads.
  std::future<absl::Status> validity = std::async(
      command.count ? std::launch::deferred : std::launch::async | std::launch::deferred, [&] {
        if (!fault.ok() || command.no_validate) return absl::OkStatus();
        return Validate(words, variant.context.target());
      });
  MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> files,
                         input.WriteVariant(path, words, variant.steps, variant.provenance,
                                            command.json || !command.count));
  if (const absl::Status invalid = validity.get(); !invalid.ok()) {
    fault = remake();
    fault.Update(invalid);
  }
  if (fault.ok()) return Saved{words.size(), files};
  return absl::InternalError(absl::StrCat(
      path.string(), ": the variant is invalid: ", fault.message(),
      "\nThis is a bug in spirv-morph. Please report it, with the input and ", files[1].string()));
}

absl::StatusOr<Saved> FuzzAndSave(const FuzzCommand& command, const FuzzInput& input, uint64_t seed,
                                  const fs::path& path, uint32_t& step_count) {
  FuzzOptions options = command.fuzz;
  options.seed = seed;
  options.donors = input.donors();
  Variant variant = {input.context(), Recording(), input.provenance()};
  variant.steps = Fuzz(variant.context, options);
  variant.provenance.set_seed(seed);
  step_count = variant.steps.size();
  return Save(command, input, variant, path, [&] {
    Context again = input.context();
    options.checks.validity = true;
    return Fuzz(again, options).fault();
  });
}

absl::Status FuzzOne(const FuzzCommand& command, const FuzzInput& input, uint64_t seed,
                     const Console& console) {
  uint32_t steps = 0;
  MORPH_ASSIGN_OR_RETURN(const Saved saved,
                         FuzzAndSave(command, input, seed, command.OutputPath(), steps));
  console.out << "seed " << seed << ": " << steps << " steps, "
              << input.SizesAndFiles(saved.words, saved.files);
  return absl::OkStatus();
}

void DrawProgress(const Console& console, uint64_t done, uint64_t total) {
  constexpr uint64_t kWidth = 40;
  constexpr uint64_t kMostDrawings = 1000;
  if (done * kMostDrawings / total == (done - 1) * kMostDrawings / total) return;
  console.ShowStatus(absl::StrFormat("[%-*s] %d/%d", kWidth,
                                     std::string(done * kWidth / total, '#'), done, total));
}

absl::Status FuzzMany(const FuzzCommand& command, const FuzzInput& input, uint64_t first_seed,
                      const Console& console) {
  const fs::path folder = *command.output;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return FileError(folder, "cannot make the folder: " + error.message());
  const std::string stem = command.input.stem().string();
  const uint64_t count = *command.count;

  std::atomic<uint64_t> next = 0;
  std::mutex mutex;
  absl::Status status;
  uint64_t done = 0, total_steps = 0, total_bytes = 0;
  const auto work = [&] {
    for (uint64_t index = next++; index < count; index = next++) {
      const uint64_t seed = first_seed + index;
      uint32_t steps = 0;
      const absl::StatusOr<Saved> saved =
          FuzzAndSave(command, input, seed, folder / absl::StrCat(stem, ".", seed, ".spv"), steps);
      const std::lock_guard lock(mutex);
      status.Update(saved.status());
      if (!status.ok()) return;
      total_steps += steps;
      total_bytes += saved->words * sizeof(uint32_t);
      DrawProgress(console, ++done, count);
    }
  };
  {
    std::vector<std::jthread> others;
    const uint64_t jobs = command.jobs.value_or(std::thread::hardware_concurrency());
    while (others.size() + 1 < std::min(jobs, count)) others.emplace_back(work);
    work();
  }
  console.ShowStatus("");
  MORPH_RETURN_IF_ERROR(status);
  console.out << absl::StrFormat(
      "seeds %d to %d: on average %d steps, %d -> %d bytes; wrote %s and its steps for each\n",
      first_seed, first_seed + count - 1, total_steps / count, input.size_in_bytes(),
      total_bytes / count, (folder / (stem + ".SEED.spv")).string());
  return absl::OkStatus();
}

void Report(const StepNote& note, const std::string& file, std::ostream& err) {
  err << "warning: " << file << ": step " << note.number << " (" << note.kind << ") is "
      << (note.verdict.is_inapplicable() ? "inapplicable" : "unproven")
      << (note.was_applied ? ", but was applied: " : ", and was skipped: ") << note.verdict.reason()
      << '\n';
}

absl::Status ReplayFile(const FuzzCommand& command, FuzzInput& input, const Console& console) {
  const std::string& file = *command.replay;
  ReplayOptions options = {command.replay_range.value_or(0),
                           command.skip_unproven,
                           {command.replay_validation, command.fuzz.checks.analyses}};
  MORPH_ASSIGN_OR_RETURN(const proto::TransformationSequence sequence,
                         input.AddSequence(file, options.skip_unproven, console.err));

  Context context = input.context();
  absl::StatusOr<Replayed> replayed = Replay(context, sequence, options);
  if (!replayed.ok()) return FileError(file, replayed.status().message());
  if (const absl::Status status = CheckSomeApplied(*replayed); !status.ok()) {
    return FileError(file, status.message());
  }
  for (const StepNote& note : replayed->notes) {
    const bool is_meant = note.verdict.is_mutation() && sequence.provenance().allows_mutations();
    if (!is_meant) Report(note, file, console.err);
  }
  Variant variant = {std::move(context), std::move(replayed->applied), input.provenance()};
  if (variant.steps.size() < static_cast<uint32_t>(sequence.transformation_size()) ||
      sequence.provenance().first_overflow_id()) {
    variant.provenance.set_first_overflow_id(replayed->first_overflow_id);
  }
  MORPH_ASSIGN_OR_RETURN(const Saved saved,
                         Save(command, input, variant, command.OutputPath(), [&] {
                           Context again = input.context();
                           options.checks.validity = true;
                           return Replay(again, sequence, options)->applied.fault();
                         }));
  const auto unproven = std::ranges::count(replayed->notes, true, &StepNote::was_applied);
  console.out << "replayed " << variant.steps.size() << " of " << sequence.transformation_size()
              << " steps (" << unproven << " unproven), "
              << input.SizesAndFiles(saved.words, saved.files);
  return absl::OkStatus();
}

absl::Status RenderRed(const FuzzCommand& command, const FuzzInput& input, const Console& console) {
  Context context = input.context();
  if (const absl::Status status = ForceRenderRed(context); !status.ok()) {
    return FileError(command.input, status.message());
  }
  const std::vector<uint32_t> words = context.module().Write();
  const fs::path path = command.OutputPath();
  MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> files, input.WriteModule(path, words));
  if (const absl::Status status = Validate(words, context.target()); !status.ok()) {
    return absl::InternalError(absl::StrCat(path.string(), " is invalid: ", status.message()));
  }
  console.out << input.SizesAndFiles(words.size(), files);
  return absl::OkStatus();
}

absl::Status Run(absl::Span<const std::string> arguments, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const FuzzCommand command, ParseFuzzCommand(arguments));
  if (command.text_to_print) {
    console.out << *command.text_to_print;
    return absl::OkStatus();
  }
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(FuzzInput input, FuzzInput::Load(command));
  if (command.reduce) return ReduceFile(command, input, console);
  if (command.shrink) return ShrinkFile(command, input, console);
  if (command.replay) return ReplayFile(command, input, console);
  MORPH_RETURN_IF_ERROR(input.AddFactsFile(console.err));
  if (command.force_render_red) return RenderRed(command, input, console);
  MORPH_RETURN_IF_ERROR(input.AddDonors(command, console.err));
  const uint64_t seed = command.seed ? *command.seed : std::random_device()();
  return command.count ? FuzzMany(command, input, seed, console)
                       : FuzzOne(command, input, seed, console);
}

}  // namespace

int RunFuzzTool(absl::Span<const std::string> arguments, const Console& console) {
  const absl::Status status = Run(arguments, console);
  if (status.ok()) return 0;
  if (absl::IsCancelled(status)) return kExitInterrupted;
  console.err << "error: " << IndentLaterLines(status.message()) << '\n';
  return absl::IsInternal(status) ? kExitOurFault : kExitBadInput;
}

}  // namespace morph
