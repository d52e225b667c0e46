// execution_sweep PATH... [--variants=N] [--subsequences=N] [--on-vulkan=N] [--first-seed=S]
//                         [--passes=A,B] [--jobs=J] [--keep=DIR] [--donors=PATH] [--mutate]
//
// Runs variants of the modules at or under each PATH, going round those that the interpreter runs
// to a defined result. Every other round leaves the facts out. All variants, and the random
// subsequences of the first ones, must agree with their originals on the interpreter, and the first
// --on-vulkan on lavapipe too. --keep saves each failure's module and steps.
//
// With --mutate each must instead be defined and end, lavapipe must agree with the interpreter on
// it, and half must differ from their originals.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/vulkan/vulkan_executor.h"
#include "testing/behaviour.h"
#include "testing/load.h"
#include "testing/reference.h"
#include "testing/subsequence.h"
#include "tools/command_line.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

constexpr absl::Duration kPatience = absl::Seconds(10);

struct Options {
  uint32_t variants = 200;
  uint32_t subsequences = 0;
  uint32_t on_vulkan = 0;
  uint32_t first_seed = 1;
  uint32_t jobs = 1;
  std::optional<std::string> keep;
  FuzzOptions fuzz;
};

struct Subject {
  fs::path path;
  Context with_facts;
  Context without_facts;
  Reference reference;
};

class Sweep {
 public:
  explicit Sweep(Options options) : options_(std::move(options)) {}

  void AddModules(const fs::path& path);
  absl::Status Run();

 private:
  void Try(uint32_t index, VulkanExecutor* driver);
  void Tally(const std::string& what, const absl::Status& status, const Subject& subject,
             uint32_t seed, const Context& original, const proto::TransformationSequence& sequence);

  const Options options_;
  std::vector<Subject> subjects_;
  uint32_t modules_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::pair<int, int>> passed_and_tried_;
  std::map<int, int> steps_by_kind_;
  int slow_on_vulkan_ = 0;
  uint32_t differing_ = 0;
};

void Sweep::AddModules(const fs::path& path) {
  if (fs::is_directory(path)) {
    for (const fs::path& child : ListFolder(path)) AddModules(child);
  } else if (path.extension() == ".spv" || path.extension() == ".spvasm") {
    ++modules_;
    absl::StatusOr<Context> context = LoadContext(path);
    if (!context.ok()) return;
    absl::StatusOr<Reference> reference = DefinedReference(*context, options_.first_seed);
    if (!reference.ok()) return;
    subjects_.push_back(
        {path, *context, Context(context->module(), context->target()), *std::move(reference)});
  }
}

void Sweep::Tally(const std::string& what, const absl::Status& status, const Subject& subject,
                  uint32_t seed, const Context& original,
                  const proto::TransformationSequence& sequence) {
  const std::lock_guard lock(mutex_);
  passed_and_tried_[what].first += status.ok();
  ++passed_and_tried_[what].second;
  if (status.ok()) return;
  std::cout << "FAILED " << what << ": " << subject.path.string() << ", seed " << seed << ": "
            << status.message() << '\n'
            << std::flush;
  if (!options_.keep) return;
  std::error_code ignored;
  fs::create_directories(*options_.keep, ignored);
  Context variant = original;
  const absl::StatusOr<Replayed> replayed = Replay(variant, sequence, {.skip_unproven = true});
  const std::string name =
      fs::path(*options_.keep) / absl::StrCat(subject.path.stem().string(), ".", seed);
  const absl::Status written = WriteFiles({{name + ".spv", ModuleBytes(variant.module().Write())},
                                           {name + ".transformations", replayed->applied.bytes()}});
  if (!written.ok()) std::cerr << "warning: " << written.message() << '\n';
}

void Sweep::Try(uint32_t index, VulkanExecutor* driver) {
  const Subject& subject = subjects_[index % subjects_.size()];
  const Context original =
      index / subjects_.size() % 2 ? subject.without_facts : subject.with_facts;
  FuzzOptions fuzz = options_.fuzz;
  const uint32_t seed = options_.first_seed + index;
  fuzz.seed = seed;
  Context variant = original;
  const proto::TransformationSequence sequence = ToSequence(Fuzz(variant, fuzz));
  Tally("variants on the interpreter", CheckSequence(original, subject.reference, sequence),
        subject, seed, original, sequence);
  if (index < options_.subsequences) {
    Random random(seed);
    const proto::TransformationSequence some = RandomSubsequence(sequence, random);
    Tally("subsequences on the interpreter", CheckSequence(original, subject.reference, some),
          subject, seed, original, some);
  }
  const bool differs = fuzz.mutate && !CheckAgrees(subject.reference, variant.module()).ok();
  bool was_slow = false;
  if (index < options_.on_vulkan) {
    const absl::StatusOr<Reference> expected =
        fuzz.mutate ? DefinedMutant(subject.reference, variant.module()) : subject.reference;
    const absl::Time start = absl::Now();
    const absl::Status status =
        expected.ok() ? CheckAgrees(*expected, variant.module(), *driver) : expected.status();
    was_slow = absl::Now() - start > kPatience;
    // A variant is not to blame for what the driver already does to the original.
    if (status.ok() || CheckAgrees(subject.reference, original.module(), *driver).ok()) {
      Tally("variants on lavapipe", status, subject, seed, original, sequence);
    }
  }
  const std::lock_guard lock(mutex_);
  slow_on_vulkan_ += was_slow;
  differing_ += differs;
  for (const auto& step : sequence.transformation()) ++steps_by_kind_[step.transformation_case()];
}

absl::Status Sweep::Run() {
  if (subjects_.empty()) return absl::InvalidArgumentError("no module runs to a defined result");
  std::vector<std::unique_ptr<VulkanExecutor>> drivers(options_.jobs);
  for (std::unique_ptr<VulkanExecutor>& driver : drivers) {
    if (options_.on_vulkan == 0) break;
    MORPH_ASSIGN_OR_RETURN(driver, VulkanExecutor::Create());
  }
  std::atomic<uint32_t> next = 0;
  std::vector<std::jthread> workers;
  workers.reserve(drivers.size());
  for (const std::unique_ptr<VulkanExecutor>& driver : drivers) {
    workers.emplace_back([&] {
      for (uint32_t index = next++; index < options_.variants; index = next++)
        Try(index, driver.get());
    });
  }
  workers.clear();

  std::cout << absl::StrFormat(
      "%d of %d modules run to a defined result; their variants use %d kinds\n", subjects_.size(),
      modules_, steps_by_kind_.size());
  bool all_agree = true;
  for (const auto& [what, counts] : passed_and_tried_) {
    std::cout << absl::StrFormat("%d of %d %s %s\n", counts.first, counts.second, what,
                                 options_.fuzz.mutate ? "are sound" : "agree");
    all_agree &= counts.first == counts.second;
  }
  if (options_.on_vulkan > 0)
    std::cout << slow_on_vulkan_ << " took lavapipe more than " << kPatience << '\n';
  if (options_.fuzz.mutate) {
    std::cout << differing_ << " variants compute another result than their originals\n";
    if (differing_ * 2 < options_.variants) return absl::InternalError("too few differ");
  }
  return all_agree ? absl::OkStatus() : absl::InternalError("some do not agree");
}

absl::Status Main(absl::Span<const std::string> arguments) {
  constexpr uint32_t kMost = 1'000'000'000;
  Options options;
  std::optional<std::string> passes, donor_source;
  const std::vector<Flag> flags = {
      {"--variants", "N", "", SetNumber<uint32_t>(options.variants, 1, kMost)},
      {"--subsequences", "N", "", SetNumber<uint32_t>(options.subsequences, 0, kMost)},
      {"--on-vulkan", "N", "", SetNumber<uint32_t>(options.on_vulkan, 0, kMost)},
      {"--first-seed", "S", "", SetNumber<uint32_t>(options.first_seed, 0, kMost)},
      {"--jobs", "J", "", SetNumber<uint32_t>(options.jobs, 1, 1024)},
      {"--passes", "A,B", "", SetText(passes)},
      {"--mutate", "", "", SetTrue(options.fuzz.mutate)},
      {"--keep", "DIR", "", SetText(options.keep)},
      {"--donors", "PATH", "", SetText(donor_source)},
  };
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> paths, ParseFlags(flags, arguments));
  for (std::string_view name : absl::StrSplit(passes.value_or(""), ',', absl::SkipEmpty())) {
    if (Pass::Named(name) == nullptr)
      return absl::InvalidArgumentError(absl::StrCat("no pass is named ", name));
    options.fuzz.passes.push_back(Pass::Named(name));
  }
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const std::vector<Module> donors, LoadDonors(donor_source));
  options.fuzz.donors = donors;
  Sweep sweep(options);
  for (const std::string& path : paths) sweep.AddModules(path);
  return sweep.Run();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status = morph::Main(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
