#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture With(std::string_view body, std::string_view annotations = "", uint32_t minor = 4) {
  return Fixture({.annotations = annotations,
                  .variables = R"(%a = OpVariable %ptr_uint Function %uint_1
                                  %b = OpVariable %ptr_uint Function %uint_2)",
                  .body = body,
                  .version = Version(1, minor)});
}

std::string Replace(std::string_view store = "@OpStore", bool keeps = false) {
  return absl::Substitute(
      "replace_load_store_with_copy_memory { load_instruction_descriptor @%v "
      "store_instruction_descriptor $0 keep_memory_operands: $1 }",
      store, keeps);
}

constexpr std::string_view kPlain = "%v = OpLoad %uint %a\nOpStore %out %v";
constexpr std::string_view kFromBuffer = "%v = OpLoad %uint %in_x\nOpStore %out %v";

TEST(ReplaceLoadStoreWithCopyMemory, CopiesAndLeavesTheLoad) {
  EXPECT_THAT(With(kPlain).Apply(Replace()), Changes(R"(  %v = OpLoad %uint %a
                                                        - OpStore %out %v
                                                        + OpCopyMemory %out %a)"));
}

TEST(ReplaceLoadStoreWithCopyMemory, StillInitialisesTheTarget) {
  Fixture shader({.variables = "%b = OpVariable %ptr_uint Function",
                  .body = "%v = OpLoad %uint %in_x\nOpStore %b %v"});
  shader.Apply(Replace());
  const Context& context = shader.context();
  EXPECT_EQ(context.definedness().LevelOfRead(context.flow(), shader["%b"],
                                              shader.block("%entry").terminator()),
            Definedness::Level::kDefined);
}

TEST(ReplaceLoadStoreWithCopyMemory, LooksAtWhatLiesBetween) {
  const auto check = [](std::string_view source, std::string_view between) {
    return With(absl::Substitute("%v = OpLoad %uint $0\n$1\nOpStore %b %v", source, between))
        .Check(Replace(between.starts_with("OpStore") ? "@OpStore#1" : "@OpStore"));
  };
  EXPECT_THAT(check("%a", "OpStore %b %x"), IsApplicable());
  EXPECT_THAT(check("%a", "OpStore %out %x"), IsApplicable());
  EXPECT_THAT(check("%a", "OpCopyMemory %b %a"), IsApplicable());
  EXPECT_THAT(check("%a", "OpStore %a %x"), IsUnproven("may change"));
  EXPECT_THAT(check("%a", "OpCopyMemory %a %b"), IsUnproven("may change"));
  EXPECT_THAT(check("%a", "OpBranch %next\n%next = OpLabel"), IsUnproven("may change"));
  EXPECT_THAT(check("%in_x", "OpStore %out %x"), IsUnproven("may change"));
  EXPECT_THAT(check("%in_x", "OpControlBarrier %uint_2 %uint_2 %uint_0"), IsUnproven("may change"));
}

TEST(ReplaceLoadStoreWithCopyMemory, NeverReadsVolatileOrCoherentMemoryTwice) {
  EXPECT_THAT(With(kFromBuffer).Check(Replace()), IsApplicable());
  for (std::string_view decoration : {"OpDecorate %buffer Volatile", "OpDecorate %buffer Coherent",
                                      "OpMemberDecorate %Buffer 0 Coherent"}) {
    EXPECT_THAT(With(kFromBuffer, decoration).Check(Replace()), IsUnproven("a second read"));
  }
}

TEST(ReplaceLoadStoreWithCopyMemory, CopiesIrrelevantMemoryOnlyToIrrelevantMemory) {
  Fixture shader = With("%v = OpLoad %uint %a\nOpStore %b %v");
  EXPECT_THAT(shader.GivenIrrelevantPointee("%a").Check(Replace()),
              IsUnproven("irrelevant source"));
  EXPECT_THAT(shader.GivenIrrelevantPointee("%b").Check(Replace()), IsApplicable());
}

TEST(ReplaceLoadStoreWithCopyMemory, NeedsAnUndecoratedLoad) {
  EXPECT_THAT(With(kPlain, "OpDecorate %v RelaxedPrecision").Check(Replace()),
              IsUnproven("decorated"));
}

TEST(ReplaceLoadStoreWithCopyMemory, KeepsMemoryOperandsIfTold) {
  constexpr std::string_view kSame = "%v = OpLoad %uint %a Aligned 4\nOpStore %out %v Aligned 4";
  constexpr std::string_view kOther = "%v = OpLoad %uint %a Aligned 4\nOpStore %out %v";
  EXPECT_THAT(With(kSame).Check(Replace()), IsUnproven("operands are dropped"));
  EXPECT_THAT(With(kSame, "", 3).Apply(Replace("@OpStore", true)),
              testing::EndsWith("%out %a Aligned 4\n"));
  EXPECT_THAT(With(kOther).Apply(Replace("@OpStore", true)),
              testing::EndsWith("%out %a None Aligned 4\n"));
  EXPECT_THAT(With(kOther, "", 3).Check(Replace("@OpStore", true)), IsInapplicable("SPIR-V 1.4"));
}

TEST(ReplaceLoadStoreWithCopyMemory, NeedsAStoreOfTheLoad) {
  Fixture shader = With("%v = OpLoad %uint %a\nOpStore %out %x");
  EXPECT_THAT(shader.Check(Replace()), IsInapplicable("of another value"));
  EXPECT_THAT(shader.Check(Replace("@%x")), IsInapplicable("not a load and a store"));
}

}  // namespace
}  // namespace morph
