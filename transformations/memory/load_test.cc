#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(OpDecorate %volatile Volatile
                      OpDecorate %unused DescriptorSet 0
                      OpDecorate %unused Binding 1)",
                                .globals = R"(%pair = OpTypeArray %uint %uint_2
                  %ptr_pair = OpTypePointer Function %pair
                  %unused = OpVariable %ptr_Buffer StorageBuffer)",
                                .variables = R"(%local = OpVariable %ptr_uint Function
                    %volatile = OpVariable %ptr_uint Function
                    %array = OpVariable %ptr_pair Function)",
                                .body = R"(%bit = OpBitwiseAnd %uint %x %uint_1
               %anywhere = OpAccessChain %ptr_uint %array %bit
               %second = OpAccessChain %ptr_uint %array %uint_1
               OpSelectionMerge %end None
               OpBranchConditional %true %end %dead
               %dead = OpLabel
               OpBranch %end
               %end = OpLabel)"};

std::string Load(std::string_view pointer, std::string_view before = "@OpReturn",
                 std::string_view more = "") {
  return absl::Substitute(
      "load { fresh_id: %new pointer_id: $0 instruction_to_insert_before $1 $2 }", pointer, before,
      more);
}

TEST(Load, LoadsFromTheInvocationsOwnMemory) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Load("%second")), IsApplicable());
  EXPECT_THAT(shader.Apply(Load("%local")),
              Changes("%end = OpLabel\n+ %new = OpLoad %uint %local"));
  EXPECT_FALSE(shader.context().definedness().IsDefined(shader["%new"]));
}

TEST(Load, IsUnprovenInLiveCodeWhereItCouldBeSeen) {
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Load("%in_x")), IsUnproven("may race"));
  EXPECT_THAT(shader.Check(Load("%volatile")), IsUnproven("volatile"));
  EXPECT_THAT(shader.Check(Load("%anywhere")), IsUnproven("out of bounds"));
  for (std::string_view pointer : {"%in_x", "%volatile", "%anywhere"}) {
    EXPECT_THAT(shader.Check(Load(pointer, "@OpBranch")), IsApplicable());
  }
}

TEST(Load, NeverBringsInANewResource) {
  EXPECT_THAT(Fixture(kShader).GivenDead("%dead").Check(Load("%unused", "@OpBranch")),
              IsUnproven("did not use before"));
}

TEST(Load, NeedsAnAvailablePointer) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Load("%x")), IsInapplicable("not a pointer"));
  EXPECT_THAT(shader.Check(Load("%second", "@%bit")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Load("%local", "@OpBranchConditional")),
              IsInapplicable("nothing can be inserted"));
}

TEST(Load, IsAtomicWhereTheValidatorAgrees) {
  constexpr std::string_view kAtomic =
      "is_atomic: true memory_scope_id: %uint_1 memory_semantics_id: %uint_0";
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Load("%local", "@OpBranch", kAtomic)), IsInapplicable("atomic"));
  EXPECT_THAT(shader.Apply(Load("%in_x", "@OpBranch", kAtomic)),
              Changes("%dead = OpLabel\n+ %new = OpAtomicLoad %uint %in_x %uint_1 %uint_0"));
}

}  // namespace
}  // namespace morph
