#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

using Level = Definedness::Level;

Level LevelOf(const ShaderText& text) {
  Fixture shader(text);
  return shader.context().definedness().Of(shader["%v"]);
}

constexpr std::string_view kLocal = "%local = OpVariable %ptr_uint Function";

TEST(Definedness, TellsTotalOperationsFromPartialOnes) {
  EXPECT_EQ(LevelOf({.body = "%v = OpIMul %uint %x %y"}), Level::kDefined);
  EXPECT_EQ(LevelOf({.body = "%v = OpShiftLeftLogical %uint %x %uint_2"}), Level::kDefined);
  EXPECT_EQ(LevelOf({.body = "%s = OpShiftLeftLogical %uint %x %y\n%v = OpNot %uint %s"}),
            Level::kSuspect);
  EXPECT_EQ(LevelOf({.body = "%u = OpUndef %uint\n%v = OpIAdd %uint %u %x"}), Level::kUndefined);
}

TEST(Definedness, SuspectsWhatSomePipelinesOrCompilersLeaveUndefined) {
  EXPECT_EQ(LevelOf({.annotations = "OpDecorate %point BuiltIn PointCoord",
                     .globals = R"(%v2float = OpTypeVector %float 2
                                   %in_v2float = OpTypePointer Input %v2float
                                   %point = OpVariable %in_v2float Input)",
                     .body = "%v = OpLoad %v2float %point",
                     .is_fragment = true}),
            Level::kSuspect);
  EXPECT_EQ(LevelOf({.globals = "%v = OpConstant %float 0x1p+128"}), Level::kSuspect);
}

TEST(Definedness, NeedsAStoreThatAlwaysComesFirst) {
  EXPECT_EQ(LevelOf({.variables = kLocal, .body = "OpStore %local %x\n%v = OpLoad %uint %local"}),
            Level::kDefined);
  EXPECT_EQ(LevelOf({.variables = kLocal, .body = "%v = OpLoad %uint %local\nOpStore %local %x"}),
            Level::kUndefined);
  EXPECT_EQ(LevelOf({.variables = "%local = OpVariable %ptr_uint Function %uint_0",
                     .body = "%v = OpLoad %uint %local"}),
            Level::kDefined);
}

TEST(Definedness, FollowsValuesRoundLoops) {
  EXPECT_EQ(LevelOf({.body = R"(OpBranch %loop
                                %loop = OpLabel
                                %v = OpPhi %uint %x %entry %u %loop
                                %u = OpUndef %uint
                                OpLoopMerge %end %loop None
                                OpBranchConditional %true %end %loop
                                %end = OpLabel)"}),
            Level::kUndefined);
}

TEST(Definedness, FollowsMemoryThroughCalls) {
  const auto after_storing = [](std::string_view value) {
    const std::string callee = absl::StrCat(
        "%f = OpFunction %void None %signature\n%p = OpFunctionParameter %ptr_uint\n%start = "
        "OpLabel\nOpStore %p ",
        value, "\nOpReturn\nOpFunctionEnd");
    return LevelOf(
        {.globals = "%signature = OpTypeFunction %void %ptr_uint\n%u = OpUndef %uint",
         .variables = kLocal,
         .body =
             "OpStore %local %x\n%call = OpFunctionCall %void %f %local\n%v = OpLoad %uint %local",
         .functions = callee});
  };
  EXPECT_EQ(after_storing("%uint_1"), Level::kDefined);
  EXPECT_EQ(after_storing("%u"), Level::kUndefined);
}

}  // namespace
}  // namespace morph
