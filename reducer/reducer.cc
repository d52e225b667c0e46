#include "reducer/reducer.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "glog/logging.h"
#include "reducer/candidates.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

struct Choice {
  const Reduction* reduction;
  uint32_t number;
};

// The choices that have one turn, whose edits share calls.
using Turn = std::vector<Choice>;
using Turns = std::map<uint32_t, Turn>;

// Delta debugging over the opportunities of each turn.
class Search {
 public:
  Search(Candidates& candidates, Id only_function)
      : candidates_(candidates), only_function_(only_function) {
    for (const Reduction& reduction : Reduction::All()) {
      for (uint32_t choice = 0; choice < reduction.turns.size(); ++choice) {
        const uint32_t order = reduction.turns[choice];
        (order < kFirstFineTurn ? coarse_ : fine_)[order].push_back({&reduction, choice});
      }
    }
  }

  // An edit that has failed is left alone until nothing else works. Then all get another try,
  // since what held them back may be gone.
  void Run() {
    for (bool has_cut = true; std::exchange(has_cut, false); failed_.clear()) {
      do {
        while (RunAll(coarse_)) has_cut = true;
      } while (RunAll(fine_) && (has_cut = true));
    }
  }

 private:
  // Opportunities, and by what each is known again in a later module.
  struct Open {
    void Erase(size_t index) {
      edits.erase(edits.begin() + static_cast<ptrdiff_t>(index));
      keys.erase(keys.begin() + static_cast<ptrdiff_t>(index));
    }
    absl::Span<const Opportunity> First(size_t count) const { return {edits.data(), count}; }

    std::vector<Opportunity> edits;
    std::vector<size_t> keys;
  };

  bool RunAll(const Turns& turns) {
    bool has_cut = false;
    for (const auto& [order, turn] : turns) has_cut |= RunTurn(turn);
    return has_cut;
  }

  Open Find(const Turn& turn) {
    Open open;
    for (const Choice& choice : turn) Find(choice, open);
    return open;
  }

  void Find(const Choice& choice, Open& open) {
    const auto value_of = [&](Id id) { return candidates_.KnownValue(id); };
    Opportunities found(candidates_.base(), choice.number, value_of);
    choice.reduction->find(found);
    absl::flat_hash_map<size_t, uint32_t> repeats;
    for (Opportunity& opportunity : std::move(found).Take()) {
      const Inst anchor = opportunity.anchor;
      if (only_function_ != 0 && anchor.block().function().id() != only_function_) continue;
      const size_t contents = absl::HashOf(choice.reduction->name, choice.number, anchor.id(),
                                           ContentsKey(anchor.Copy()));
      const size_t key = absl::HashOf(contents, repeats[contents]++);
      if (failed_.contains(key)) continue;
      open.edits.push_back(std::move(opportunity));
      open.keys.push_back(key);
    }
  }

  // The first edit that cannot be made along with those before it, given that the first `count`
  // cannot. This costs no call. It is often early, so the steps start small.
  size_t FirstUnfit(const Open& open, size_t count) {
    size_t fit = 0;
    while (count - fit > 1) {
      const size_t middle = std::min(2 * fit + 1, (fit + count) / 2);
      (candidates_.Make(open.First(middle)) ? fit : count) = middle;
    }
    return fit;
  }

  // Tries all the edits at once. A chunk that fails is bisected for its first needed edit, and the
  // next chunk is as long as the runs between needed edits have been.
  bool RunTurn(const Turn& turn) {
    if (candidates_.is_over()) return false;
    Open open = Find(turn);
    if (open.edits.empty()) return false;
    VLOG(1) << turn[0].reduction->name << " " << turn[0].number << ": " << open.edits.size()
            << " edits";
    size_t chunk = open.edits.size(), taken = 0, needed = 0;
    // The rest of a chunk that failed.
    absl::flat_hash_set<size_t> suspects;
    while (!open.edits.empty() && !candidates_.is_over()) {
      const size_t window =
          std::ranges::find_if_not(open.keys, [&](size_t key) { return suspects.contains(key); }) -
          open.keys.begin();
      const size_t count = turn[0].reduction->is_one_at_a_time ? 1
                           : window != 0                       ? (window + 1) / 2
                                                               : std::min(chunk, open.edits.size());
      const std::optional<Candidate> candidate = candidates_.Make(open.First(count));
      if (!candidate) {
        const size_t unfit = FirstUnfit(open, count);
        failed_.insert(open.keys[unfit]);
        open.Erase(unfit);
      } else if (candidates_.Take(*candidate)) {
        taken += count;
        if (window == 0) chunk = 2 * count;
        open = Find(turn);
      } else if (count > 1) {
        suspects = {open.keys.begin(), open.keys.begin() + static_cast<ptrdiff_t>(count)};
      } else {
        failed_.insert(open.keys.front());
        open.Erase(0);
        suspects.clear();
        chunk = std::max<size_t>(1, taken / ++needed);
      }
    }
    return taken != 0;
  }

  Candidates& candidates_;
  Id only_function_;
  Turns coarse_, fine_;
  absl::flat_hash_set<size_t> failed_;
};

// A shader that does nothing, or a kernel if the module is one. Empty if that is not valid.
std::vector<uint32_t> EmptyModuleLike(const Module& module, const Target& target) {
  constexpr std::string_view kShader = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1)";
  constexpr std::string_view kKernel = R"(
      OpCapability Addresses
      OpCapability Kernel
      OpMemoryModel Physical32 OpenCL
      OpEntryPoint Kernel %main "main")";
  constexpr std::string_view kMain = R"(
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)";
  const std::string_view preamble = module.Has(spv::Capability::Kernel) ? kKernel : kShader;
  std::vector<uint32_t> words = Assemble(absl::StrCat(preamble, kMain), module.version()).value();
  return Validate(words, target).ok() ? words : std::vector<uint32_t>();
}

}  // namespace

absl::StatusOr<Reduced> Reduce(absl::Span<const uint32_t> words, const ModuleTest& test,
                               const ReduceOptions& options) {
  CHECK(!Reduction::All().empty()) << "link //reductions";
  MORPH_RETURN_IF_ERROR(Validate(words, options.target));
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(words));
  if (options.only_function != 0 && !module.function(options.only_function)) {
    return absl::InvalidArgumentError(
        absl::StrCat("no function has the id ", options.only_function));
  }
  std::vector<uint32_t> empty;
  if (!options.trusts_input) {
    MORPH_ASSIGN_OR_RETURN(const bool is_interesting, test(words));
    if (!is_interesting) return absl::NotFoundError("the input is not interesting");
    if (!options.allows_empty) empty = EmptyModuleLike(module, options.target);
    MORPH_ASSIGN_OR_RETURN(const bool takes_empty, empty.empty()    ? false
                                                   : empty == words ? true
                                                                    : test(empty));
    if (takes_empty) return absl::AlreadyExistsError("an empty module is interesting too");
  }

  Candidates candidates(words, empty, test, options);
  // New ids come after the bound, so one near the limit would leave no room.
  if (module.id_bound() > kMaxIdBound / 2) candidates.Renumber();
  Search(candidates, options.only_function).Run();
  return std::move(candidates).Finish();
}

uint32_t InstructionCount(absl::Span<const uint32_t> words) {
  constexpr size_t kHeaderSize = 5;
  uint32_t count = 0;
  for (size_t i = kHeaderSize; i < words.size();
       i += std::max(1u, words[i] >> spv::WordCountShift)) {
    ++count;
  }
  return count;
}

}  // namespace morph
