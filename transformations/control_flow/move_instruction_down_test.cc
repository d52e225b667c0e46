#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Move(std::string_view inst) {
  return absl::StrCat("move_instruction_down { instruction ", inst, " }");
}

// The verdict on moving the first of two lines.
std::string CheckPair(std::string_view first, std::string_view second, std::string_view place) {
  return Fixture(
             {.variables = "%a = OpVariable %ptr_uint Function %uint_0\n%b = OpVariable %ptr_uint "
                           "Function %uint_0",
              .body = absl::StrCat("%alias = OpCopyObject %ptr_uint %a\n", first, "\n", second),
              .functions =
                  "%f = OpFunction %void None %fn\n%f_entry = OpLabel\nOpReturn\nOpFunctionEnd"})
      .Check(Move(place));
}

TEST(MoveInstructionDown, SwapsIndependentInstructions) {
  Fixture shader({.body = "%sum = OpIAdd %uint %x %y\nOpStore %out %x"});
  shader.Apply(Move("@%sum"));
  EXPECT_THAT(shader.Text(), HasSubstr("OpStore %out %x\n%sum = "));
}

TEST(MoveInstructionDown, KeepsABlocksEndsInPlace) {
  Fixture shader({.body = TwoTripLoop()});
  EXPECT_THAT(shader.Check(Move("{ base_instruction_result_id: %absent }")),
              IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Move("@%i")), IsInapplicable("must stay at its block's start"));
  for (std::string_view inst : {"@%more", "@OpLoopMerge", "@%next", "@OpBranch", "@OpReturn"}) {
    EXPECT_THAT(shader.Check(Move(inst)), IsInapplicable("nothing follows"));
  }
}

TEST(MoveInstructionDown, KeepsADefinitionBeforeItsUse) {
  EXPECT_THAT(Fixture({}).Check(Move("@%in_x")), IsInapplicable("uses its result"));
}

TEST(MoveInstructionDown, ReordersAccessesOnlyIfTheyCannotMeet) {
  const auto after_store = [](std::string_view pointer, std::string_view second) {
    return CheckPair(absl::StrCat("OpStore ", pointer, " %x"), second, "@OpStore");
  };
  EXPECT_THAT(after_store("%a", "%l = OpLoad %uint %b"), IsApplicable());
  EXPECT_THAT(after_store("%out", "%l = OpLoad %uint %b"), IsApplicable());
  EXPECT_THAT(after_store("%a", "OpControlBarrier %uint_2 %uint_2 %uint_0"), IsApplicable());
  EXPECT_THAT(CheckPair("%k = OpLoad %uint %out", "%l = OpLoad %uint %out", "@%k"), IsApplicable());
  EXPECT_THAT(after_store("%a", "%l = OpLoad %uint %alias"), IsUnproven("order"));
  EXPECT_THAT(after_store("%a", "OpCopyMemory %b %a"), IsUnproven("order"));
  EXPECT_THAT(after_store("%a", "%call = OpFunctionCall %void %f"), IsUnproven("order"));
  EXPECT_THAT(after_store("%out", "%l = OpLoad %uint %in_x"), IsUnproven("order"));
  EXPECT_THAT(after_store("%out", "OpControlBarrier %uint_2 %uint_2 %uint_0"), IsUnproven("order"));
}

TEST(MoveInstructionDown, HoistsNothingUnsafeAboveACall) {
  constexpr std::string_view kCall = "%call = OpFunctionCall %void %f";
  EXPECT_THAT(CheckPair(kCall, "%q = OpIAdd %uint %x %y", "@%call"), IsApplicable());
  EXPECT_THAT(CheckPair(kCall, "%q = OpUDiv %uint %x %y", "@%call"), IsUnproven("order"));
}

TEST(MoveInstructionDown, LeavesWhatIsNotClassified) {
  Fixture shader(
      {.capabilities = "OpCapability ShaderClockKHR\nOpExtension \"SPV_KHR_shader_clock\"",
       .globals = "%subgroup = OpConstant %uint 3",
       .body = "%sum = OpIAdd %uint %x %y\n%time = OpReadClockKHR %v2uint %subgroup"});
  EXPECT_THAT(shader.Check(Move("@%sum")), IsUnproven("not classified"));
}

}  // namespace
}  // namespace morph
