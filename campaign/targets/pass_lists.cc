#include "campaign/targets/pass_lists.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/engine/random.h"

namespace morph::campaign {
namespace {

// Passes that keep both behaviour and interface, and are outside -O or take an argument.
constexpr std::array kOtherPasses = {
    "--cfg-cleanup",
    "--code-sink",
    "--eliminate-dead-const",
    "--eliminate-dead-members",
    "--eliminate-dead-variables",
    "--fold-spec-const-op-composite",
    "--freeze-spec-const",
    "--local-redundancy-elimination",
    "--loop-fission=1",
    "--loop-fusion=1000",
    "--loop-invariant-code-motion",
    "--loop-peeling",
    "--loop-unroll-partial=2",
    "--loop-unswitch",
    "--reduce-load-size=1",
    "--remove-dont-inline",
    "--remove-duplicates",
    "--scalar-replacement=4",
    "--strength-reduction",
    "--unify-const",
    "--workaround-1209",
};

constexpr std::string_view kInlining =
    "merge-return inline-entry-points-exhaustive eliminate-dead-functions";
constexpr std::string_view kPhis = "ssa-rewrite eliminate-dead-code-aggressive";

struct Recipe {
  // It suits a module by how many of these that has, up to the weight.
  Op needs;
  uint32_t weight;
  // Each of these is left out now and then.
  std::array<std::string_view, 3> preparations;
  // One to three of them follow.
  std::string_view passes;
};

// clang-format off
constexpr Recipe kRecipes[] = {
    {Op::OpStore, 20, {kInlining, kPhis},
     "simplify-instructions simplify-instructions simplify-instructions ccp ccp strength-reduction redundancy-elimination"},
    {Op::OpSpecConstantOp, 50, {"freeze-spec-const"}, "fold-spec-const-op-composite"},
    {Op::OpLoopMerge, 60, {kInlining, kPhis},
     "loop-unroll loop-unroll-partial=2 loop-unroll-partial=3 loop-unroll-partial=4 loop-peeling loop-unswitch "
     "loop-fusion=1000 loop-fusion=1000 loop-fission=1 loop-fission=1 loop-invariant-code-motion"},
    {Op::OpVariable, 30, {kInlining, "private-to-local"},
     "private-to-local scalar-replacement=0 scalar-replacement=4 convert-local-access-chains eliminate-local-single-block "
     "eliminate-local-single-store ssa-rewrite copy-propagate-arrays combine-access-chains reduce-load-size=1 "
     "eliminate-dead-members code-sink eliminate-dead-code-aggressive"},
    {Op::OpCompositeInsert, 20, {kInlining, "convert-local-access-chains", kPhis},
     "simplify-instructions eliminate-dead-inserts vector-dce ccp"},
    {Op::OpSelectionMerge, 20, {kInlining, kPhis},
     "if-conversion code-sink ccp eliminate-dead-branches merge-blocks cfg-cleanup merge-return redundancy-elimination"},
};
// clang-format on

std::vector<std::string_view> WordsIn(std::string_view text) {
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

void Add(std::string flag, Flags& flags) {
  // It says that it needs this, so refusing to run without it is no fault.
  if (flag == "--merge-return") flags.emplace_back("--eliminate-dead-branches");
  flags.push_back(std::move(flag));
}

Flags FollowRecipe(Random& random, absl::Span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  std::map<Op, uint32_t> counts = {{Op::OpStore, 1}};
  for (size_t i = kHeaderWords; i < words.size(); i += std::max(words[i] >> 16, 1U)) {
    ++counts[static_cast<Op>(words[i] & 0xFFFF)];
  }
  std::vector<const Recipe*> recipes;
  for (const Recipe& recipe : kRecipes) {
    recipes.insert(recipes.end(), std::min(counts[recipe.needs], recipe.weight), &recipe);
  }
  const Recipe& recipe = *random.Pick(recipes);
  Flags flags;
  for (std::string_view preparation : recipe.preparations) {
    if (random.Percent(preparation == kInlining ? 50 : 25)) continue;
    for (std::string_view pass : WordsIn(preparation)) Add(absl::StrCat("--", pass), flags);
  }
  const std::vector<std::string_view> passes = WordsIn(recipe.passes);
  for (uint32_t count = random.Between(1, 3); count > 0; --count) {
    Add(absl::StrCat("--", random.Pick(passes)), flags);
  }
  return flags;
}

}  // namespace

Flags DrawPassList(uint64_t seed, absl::Span<const uint32_t> words, const Flags& usual) {
  // Other bits than those that make the test.
  Random random(~seed);
  const uint32_t draw = random.Below(100);
  if (draw < 25) return {draw < 20 ? "-O" : "-Os"};
  if (draw < 75) return FollowRecipe(random, words);
  Flags flags;
  for (uint32_t count = random.Between(2, 24); count > 0; --count) {
    Add(random.Percent(70) ? random.Pick(usual) : random.Pick(kOtherPasses), flags);
  }
  return flags;
}

}  // namespace morph::campaign
