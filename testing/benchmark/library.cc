// What is measured in this process.

#include <malloc.h>

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "mutator/mutator.h"
#include "testing/benchmark/parts.h"
#include "testing/benchmark/scaled_module.h"
#include "testing/load.h"

namespace morph::benchmark {
namespace {

// Gives the number of steps.
uint32_t MakeVariant(const Context& original, const FuzzOptions& options) {
  Context context = original;
  const Recording recording = Fuzz(context, options);
  context.module().Write();
  SerializeSequence(recording, {});
  return recording.size();
}

// Parsing both files, analysing, replaying and serialising.
absl::Status ReplayFiles(const RecordedReplay& recorded) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, ReadModuleFile(recorded.module));
  MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(words));
  MORPH_ASSIGN_OR_RETURN(const auto sequence, ReadSequenceFile(recorded.sequence));
  Context context(std::move(module), {SPV_ENV_VULKAN_1_3});
  MORPH_RETURN_IF_ERROR(Replay(context, sequence).status());
  context.module().Write();
  return absl::OkStatus();
}

double MicrosecondsPerStep(const Context& original, uint32_t steps_each) {
  constexpr uint32_t kSteps = 400'000;
  uint32_t steps = 0;
  const double seconds = CpuSecondsOf([&] {
    for (uint64_t seed = 1; seed <= kSteps / steps_each; ++seed) {
      steps += MakeVariant(original, {.seed = seed, .max_steps = steps_each});
    }
  });
  return 1e6 * seconds / steps;
}

}  // namespace

absl::Status MeasureReplay(const Inputs& inputs) {
  std::cout << "    ms spirv-fuzz ratio\n";
  const auto print = [](double ours, double theirs, const std::string& name) {
    std::cout << absl::StrFormat("%6.1f %10.0f %5.1f  %s\n", 1000 * ours, 1000 * theirs,
                                 theirs / ours, name);
  };
  double ours = 0, theirs = 0;
  for (const RecordedReplay& recorded : inputs.replays) {
    absl::Status status;
    std::vector<double> times(9);
    for (double& time : times) time = CpuSecondsOf([&] { status.Update(ReplayFiles(recorded)); });
    MORPH_RETURN_IF_ERROR(status);
    print(Median(times), recorded.spirv_fuzz_seconds, recorded.sequence.stem());
    ours += Median(times);
    theirs += recorded.spirv_fuzz_seconds;
  }
  print(ours, theirs, "total");
  return absl::OkStatus();
}

absl::Status MeasureScaling(const Inputs&) {
  constexpr uint32_t kPieces = 50, kSteps = 4000;
  std::cout << "module KB  steps us/step ratio\n";
  for (Shape shape : {Shape::kManyFunctions, Shape::kOneFunction}) {
    struct Trial {
      uint32_t pieces, steps;
      std::vector<uint32_t> words;
      std::vector<double> costs;
    };
    Trial trials[] = {{kPieces, kSteps}, {10 * kPieces, kSteps}, {kPieces, 10 * kSteps}};
    for (Trial& trial : trials) trial.words = ScaledModule(shape, trial.pieces);
    // In turns, so that a change in the machine's speed meets all three alike.
    for (int round = 0; round < 7; ++round) {
      for (Trial& trial : trials) {
        MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(trial.words));
        trial.costs.push_back(
            MicrosecondsPerStep(Context(std::move(module), {SPV_ENV_VULKAN_1_3}), trial.steps));
      }
    }
    for (const Trial& trial : trials) {
      const double cost = Median(trial.costs);
      std::cout << absl::StrFormat("%9d %6d %7.2f %5.2f  %s\n", trial.words.size() * 4 / 1000,
                                   trial.steps, cost, cost / Median(trials[0].costs),
                                   NameOf(shape));
    }
  }
  return absl::OkStatus();
}

absl::Status MeasureMutator(const Inputs& inputs) {
  // libFuzzer's default: it takes an input from its corpus, and mutates it five times in a row.
  constexpr int kDepth = 5, kRounds = 200;
  constexpr size_t kMostBytes = 1 << 16;
  Mutator mutator;
  uint64_t mutations = 0;
  const double start = CpuSeconds();
  for (const std::filesystem::path& path : inputs.shaders) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> original, ReadModuleFile(path));
    std::vector<uint32_t> words;
    for (int i = 0; i < kRounds * kDepth; ++i) {
      if (i % kDepth == 0) words = original;
      words = mutator.Mutate({reinterpret_cast<uint8_t*>(words.data()), words.size() * 4},
                             kMostBytes, ++mutations);
    }
  }
  std::cout << absl::StrFormat("%.0f mutations per CPU-second\n",
                               static_cast<double>(mutations) / (CpuSeconds() - start));
  return absl::OkStatus();
}

absl::Status MeasureGrowth(const Inputs& inputs) {
  std::vector<Context> originals;
  for (const std::filesystem::path& path : inputs.shaders) {
    MORPH_ASSIGN_OR_RETURN(Context context, LoadContext(path));
    originals.push_back(std::move(context));
  }
  const std::vector<Module> donors = BundledDonors();
  std::cout << "variants KB in use KB from the system\n";
  for (uint64_t done = 0, shown = 100; done < 100'000;) {
    MakeVariant(originals[done % originals.size()], {.seed = done, .donors = donors});
    if (++done < shown) continue;
    const auto heap = mallinfo2();
    std::cout << absl::StrFormat("%8d %9d %18d\n", done, (heap.uordblks + heap.hblkhd) / 1000,
                                 (heap.arena + heap.hblkhd) / 1000);
    shown *= 10;
  }
  return absl::OkStatus();
}

}  // namespace morph::benchmark
