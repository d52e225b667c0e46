// corpus_sweep CORPUS [--seeds=N] [--first-seed=S] [--check-analyses] [--donors=PATH]
//              [--enable-all-passes] [--mutate]
//
// CORPUS/manifest.tsv lists modules and their environments. Each must write back unchanged, and
// each of its variants must be valid and replay to the same bytes from binary and from JSON. Every
// kind and pass must occur, and 95% of the variants of modules with code must differ inside a
// function. With odd seeds, each uniform buffer is said to start with 0, so that facts are used
// too.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/checking.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "testing/load.h"
#include "tools/command_line.h"

namespace morph {
namespace {

struct Options {
  std::filesystem::path corpus;
  uint32_t seeds = 5;
  uint32_t first_seed = 1;
  bool check_analyses = false;
  bool all_passes = false;
  bool mutate = false;
  std::vector<Module> donors;
};

struct Totals {
  std::mutex mutex;
  uint32_t round_trips = 0;
  uint32_t variants = 0;
  uint32_t with_code = 0;
  uint32_t with_changed_code = 0;
  uint32_t failures = 0;
  std::map<int, uint64_t> steps_by_kind;
  std::map<std::string_view, uint64_t> steps_by_pass;
};

std::vector<uint32_t> CodeOf(const Module& module) {
  std::vector<uint32_t> code;
  for (Inst inst : module.instructions()) {
    if (!inst.block()) continue;
    code.insert(code.end(), {static_cast<uint32_t>(inst.opcode()), inst.id()});
    for (uint32_t word : inst.WordsFrom(0)) code.push_back(word);
  }
  return code;
}

// Real modules come without facts, and one kind can do nothing without them. So this states that
// the first number of each uniform buffer is 0.
Context WithUniformFacts(Context context) {
  for (Inst variable : context.module().globals()) {
    if (variable.type().storage_class() != spv::StorageClass::Uniform) continue;
    proto::Fact fact;
    proto::FactConstantUniform& uniform = *fact.mutable_constant_uniform_fact();
    auto& element = *uniform.mutable_uniform_buffer_element_descriptor();
    element.set_descriptor_set(
        FindDecoration(variable, spv::Decoration::DescriptorSet).value_or(0));
    element.set_binding(FindDecoration(variable, spv::Decoration::Binding).value_or(0));
    for (Type type = variable.type().pointee(); type.is_composite(); type = type.component(0)) {
      element.add_index(0);
    }
    uniform.add_constant_word(0);
    context.facts().Add(context.module(), fact).IgnoreError();
  }
  return context;
}

absl::Status CheckReplay(Context context, const proto::TransformationSequence& sequence,
                         const std::vector<uint32_t>& expected) {
  MORPH_ASSIGN_OR_RETURN(const Replayed replayed, Replay(context, sequence));
  for (const StepNote& note : replayed.notes) {
    if (note.verdict.is_mutation()) continue;
    return absl::InternalError(absl::StrCat("replaying step ", note.number, " (", note.kind,
                                            "): ", note.verdict.reason()));
  }
  if (context.module().Write() != expected) return absl::InternalError("the replay differs");
  return absl::OkStatus();
}

absl::Status CheckVariant(const Options& options, const Context& original, uint32_t seed,
                          Totals& totals) {
  Context context = original;
  FuzzOptions fuzz = {.seed = seed, .donors = options.donors, .mutate = options.mutate};
  for (const Pass& pass : Pass::All()) {
    if (options.all_passes) fuzz.passes.push_back(&pass);
  }
  fuzz.on_run = [&](const Pass& pass, uint32_t steps) {
    const std::lock_guard lock(totals.mutex);
    totals.steps_by_pass[pass.name] += steps;
  };
  const Recording steps = Fuzz(context, fuzz);
  const std::vector<uint32_t> words = context.module().Write();
  if (absl::Status status = Validate(words, context.target()); !status.ok()) {
    context = original;
    fuzz.checks.validity = true;
    MORPH_RETURN_IF_ERROR(Fuzz(context, fuzz).fault());
    return status;
  }
  if (options.check_analyses) MORPH_RETURN_IF_ERROR(CheckAnalyses(context));
  const proto::TransformationSequence sequence = ToSequence(steps);
  MORPH_RETURN_IF_ERROR(CheckReplay(original, sequence, words));
  proto::TransformationSequence from_json;
  MORPH_RETURN_IF_ERROR(ParseJson("the sequence", SequenceToJson(steps.bytes()), from_json));
  MORPH_RETURN_IF_ERROR(CheckReplay(original, from_json, words));

  const std::vector<uint32_t> code = CodeOf(original.module());
  const bool has_changed = !code.empty() && code != CodeOf(context.module());
  const std::lock_guard lock(totals.mutex);
  ++totals.variants;
  totals.with_code += !code.empty();
  totals.with_changed_code += has_changed;
  for (const auto& step : sequence.transformation())
    ++totals.steps_by_kind[step.transformation_case()];
  return absl::OkStatus();
}

absl::Status CheckModule(const Options& options, const std::vector<std::string>& row,
                         Totals& totals) {
  const std::optional<spv_target_env> env = ParseTargetEnv(row.size() > 1 ? row[1] : "");
  if (!env) return absl::InvalidArgumentError("the manifest names no environment");
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words,
                         ReadModuleFile(options.corpus / row[0]));
  MORPH_ASSIGN_OR_RETURN(const Context original, LoadContext(options.corpus / row[0], env));
  if (original.module().Write() != words) return absl::InternalError("it writes back differently");
  {
    const std::lock_guard lock(totals.mutex);
    ++totals.round_trips;
  }
  for (uint32_t i = 0; i < options.seeds; ++i) {
    // Mixing in the module keeps a few seeds from deciding which passes the whole sweep sees.
    const uint32_t seed = options.first_seed + i + ModuleChecksum(words) % 100'000 * 1000;
    if (const absl::Status status =
            CheckVariant(options, seed % 2 ? WithUniformFacts(original) : original, seed, totals);
        !status.ok()) {
      return absl::InternalError(absl::StrCat("seed ", seed, ": ", status.message()));
    }
  }
  return absl::OkStatus();
}

absl::Status Sweep(absl::Span<const std::string> arguments) {
  Options options;
  std::optional<std::string> donors;
  const std::vector<Flag> flags = {
      {"--seeds", "N", "", SetNumber<uint32_t>(options.seeds, 1, 1000)},
      {"--first-seed", "S", "", SetNumber<uint32_t>(options.first_seed, 0, 1'000'000'000)},
      {"--check-analyses", "", "", SetTrue(options.check_analyses)},
      {"--enable-all-passes", "", "", SetTrue(options.all_passes)},
      {"--mutate", "", "", SetTrue(options.mutate)},
      {"--donors", "PATH", "", SetText(donors)},
  };
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> folders, ParseFlags(flags, arguments));
  if (folders.size() != 1) return absl::InvalidArgumentError("give one corpus folder");
  options.corpus = folders.front();
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(options.donors, LoadDonors(donors));
  MORPH_ASSIGN_OR_RETURN(const auto rows, ReadTable(options.corpus / "manifest.tsv"));

  Totals totals;
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(std::max(1u, std::thread::hardware_concurrency()));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (size_t i = next++; i < rows.size(); i = next++) {
        const absl::Status status = CheckModule(options, rows[i], totals);
        if (status.ok()) continue;
        const std::lock_guard lock(totals.mutex);
        ++totals.failures;
        std::cout << "FAILED " << rows[i][0] << ": " << status.message() << '\n' << std::flush;
      }
    });
  }
  workers.clear();

  bool all_occur = true;
  for (const Pass& pass : Pass::All()) {
    std::cout << absl::StrFormat("%9d by pass %s\n", totals.steps_by_pass[pass.name], pass.name);
    all_occur &= totals.steps_by_pass[pass.name] > 0;
  }
  for (const Kind& kind : Kind::All()) {
    std::cout << absl::StrFormat("%9d %s\n", totals.steps_by_kind[kind.number()], kind.name());
    const bool is_expected =
        kind.name() != "add_probe" && (options.mutate || kind.name() != "mutate_operand");
    all_occur &= (totals.steps_by_kind[kind.number()] > 0) == is_expected;
  }
  std::cout << absl::StrFormat(
      "%d of %d modules write back unchanged; %d variants are valid and replay; %d modules failed\n"
      "%d of the %d variants of modules with code differ inside a function\n",
      totals.round_trips, rows.size(), totals.variants, totals.failures, totals.with_changed_code,
      totals.with_code);
  if (totals.failures > 0) return absl::InternalError("some modules failed");
  if (!all_occur) return absl::InternalError("some kinds or passes never occurred");
  if (totals.with_changed_code * 100 < totals.with_code * 95)
    return absl::InternalError("too few variants differ inside a function");
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status = morph::Sweep(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
