#include "reducer/reducer.h"

#include <algorithm>
#include <cstdint>
#include <future>
#include <set>
#include <string>
#include <vector>

#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reducer/listing.h"
#include "reducer/readable_assembly.h"

namespace morph {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Words = std::vector<uint32_t>;

Words Read(const std::string& path) { return ReadModuleFile(path).value(); }
Words HeapSort() { return Read("examples/heap_sort.spv"); }

ModuleTest Has(Op opcode) {
  return [=](absl::Span<const uint32_t> words) {
    return std::ranges::count(ListingOf(Module::Parse(words).value()), opcode, &NewInst::opcode) >
           0;
  };
}

TEST(Reducer, AsksOnlyAboutValidModulesAndNeverTwice) {
  const ReduceOptions options = {.target = {.env = SPV_ENV_VULKAN_1_3}};
  std::set<Words> seen;
  const auto test = [&](absl::Span<const uint32_t> words) {
    EXPECT_EQ(Validate(words, options.target), absl::OkStatus());
    EXPECT_TRUE(seen.emplace(words.begin(), words.end()).second);
    return Has(Op::OpLoopMerge)(words);
  };
  const Reduced reduced = Reduce(HeapSort(), test, options).value();
  EXPECT_EQ(reduced.interruption, absl::OkStatus());
  EXPECT_EQ(reduced.calls + 2, seen.size());
  EXPECT_LE(reduced.calls, 40);
  EXPECT_LE(InstructionCount(reduced.words), 17);
  EXPECT_TRUE(Has(Op::OpLoopMerge)(reduced.words).value());
}

TEST(Reducer, GivesTheSameOnAnyThread) {
  const auto reduce = [] { return Reduce(HeapSort(), Has(Op::OpIMul)).value().words; };
  std::future<Words> other = std::async(std::launch::async, reduce);
  EXPECT_EQ(reduce(), other.get());
}

TEST(Reducer, KeepsAnyOneInstructionOfUnusualModulesInFewOthers) {
  for (const char* name : {"kernel.spvasm", "awkward.spvasm", "hinted.spvasm"}) {
    const Words words = Read(std::string("testing/inputs/") + name);
    std::set<Op> opcodes;
    for (const NewInst& inst : ListingOf(Module::Parse(words).value())) opcodes.insert(inst.opcode);
    for (Op opcode : opcodes) {
      const Reduced reduced = Reduce(words, Has(opcode), {.trusts_input = true}).value();
      EXPECT_TRUE(Has(opcode)(reduced.words).value());
      EXPECT_LE(InstructionCount(reduced.words), 25) << ReadableAssembly(reduced.words).value();
    }
  }
}

TEST(Reducer, DistrustsItsInput) {
  EXPECT_TRUE(absl::IsNotFound(Reduce(HeapSort(), Has(Op::OpKill)).status()));
  EXPECT_TRUE(absl::IsAlreadyExists(Reduce(HeapSort(), Has(Op::OpReturn)).status()));
  Words cut = HeapSort();
  cut.pop_back();
  EXPECT_TRUE(absl::IsInvalidArgument(Reduce(cut, Has(Op::OpLoad)).status()));
}

TEST(Reducer, GivesTheBestSoFarWhenItMustStop) {
  const Reduced limited = Reduce(HeapSort(), Has(Op::OpIMul), {.max_calls = 3}).value();
  EXPECT_TRUE(absl::IsResourceExhausted(limited.interruption));
  EXPECT_EQ(limited.calls, 3);
  EXPECT_LT(limited.words.size(), HeapSort().size());

  const Reduced cancelled =
      Reduce(HeapSort(), Has(Op::OpIMul), {.should_stop = [] { return true; }}).value();
  EXPECT_TRUE(absl::IsCancelled(cancelled.interruption));
  EXPECT_EQ(cancelled.words, HeapSort());

  const auto broken = [](auto) -> absl::StatusOr<bool> { return absl::DataLossError("disk"); };
  const Reduced failed = Reduce(HeapSort(), broken, {.trusts_input = true}).value();
  EXPECT_TRUE(absl::IsDataLoss(failed.interruption));
  EXPECT_EQ(failed.calls, 1);
}

TEST(Reducer, LeavesAllButTheTargetFunctionAlone) {
  const Module before = Module::Parse(HeapSort()).value();
  const Id target = before.Functions().back().id();
  const Words words = Reduce(HeapSort(), Has(Op::OpLoad), {.only_function = target}).value().words;
  const Module after = Module::Parse(words).value();
  for (Inst inst : before.instructions()) {
    if (inst.id() == 0 || inst.function().id() == target) continue;
    EXPECT_EQ(ContentsKey(after.def(inst.id()).Copy()), ContentsKey(inst.Copy()));
  }
  EXPECT_EQ(after.function(target).block_bound(), 1);
}

TEST(Reducer, KeepsIdsThatTheFaultNeeds) {
  const auto has_high_bound = [](absl::Span<const uint32_t> words) { return words[3] > 100; };
  EXPECT_GT(Reduce(HeapSort(), has_high_bound).value().words[3], 100);
}

TEST(ReadableAssembly, NamesEveryIdAndAssemblesToTheSameModule) {
  const Words words = Reduce(HeapSort(), Has(Op::OpLoopMerge)).value().words;
  const std::string text = ReadableAssembly(words).value();
  EXPECT_THAT(text, AllOf(HasSubstr(" %main = OpFunction"), HasSubstr("OpLoopMerge %merge "),
                          testing::Not(testing::ContainsRegex("%[0-9]"))));
  Words assembled = Assemble(text).value();
  // The generator's number.
  assembled[2] = words[2];
  EXPECT_EQ(assembled, words);
}

TEST(ReadableAssembly, LeavesStringsAlone) {
  const std::string string = "\"100%1 \\\" %2\n%3 = x\n;\"";
  const Words words = Assemble("OpMemoryModel Logical GLSL450\n%1 = OpString " + string).value();
  EXPECT_THAT(ReadableAssembly(words).value(), HasSubstr("%string = OpString " + string + "\n"));
}

}  // namespace
}  // namespace morph
