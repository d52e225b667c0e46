#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpDecorate %index BuiltIn LocalInvocationIndex",
                                .globals = R"(%input = OpTypePointer Input %uint
                  %index = OpVariable %input Input
                  %ptr_shared = OpTypePointer Workgroup %uint
                  %shared = OpVariable %ptr_shared Workgroup
                  %undefined = OpUndef %uint)",
                                .variables = "%local = OpVariable %ptr_uint Function %uint_0",
                                .body = R"(%i = OpLoad %uint %index
               %s = OpLoad %uint %shared
               OpSelectionMerge %end None
               OpBranchConditional %true %end %dead
               %dead = OpLabel
               OpBranch %end
               %end = OpLabel
               %late = OpIAdd %uint %x %y)"};

std::string Store(std::string_view pointer, std::string_view value,
                  std::string_view before = "@OpReturn") {
  return absl::Substitute("store { pointer_id: $0 value_id: $1 instruction_to_insert_before $2 }",
                          pointer, value, before);
}

TEST(Store, StoresAnythingInDeadCode) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Store("%out", "%undefined", "@OpBranch")),
              IsUnproven("not known to be dead"));
  EXPECT_THAT(shader.GivenDead("%dead").Apply(Store("%out", "%undefined", "@OpBranch")),
              Changes("%dead = OpLabel\n+ OpStore %out %undefined"));
}

TEST(Store, StoresDefinedValuesToItsOwnIrrelevantMemory) {
  Fixture shader(kShader);
  shader.GivenIrrelevantPointee("%local").GivenIrrelevantPointee("%shared");
  EXPECT_THAT(shader.Check(Store("%local", "%undefined")), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.Check(Store("%shared", "%x")), IsUnproven("may race"));
  EXPECT_THAT(shader.Apply(Store("%local", "%x")),
              Changes("%late = OpIAdd %uint %x %y\n+ OpStore %local %x"));
}

TEST(Store, NeedsWritableMemoryAndAnAvailableValueOfItsType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Store("%index", "%x")), IsInapplicable("read-only"));
  EXPECT_THAT(shader.Check(Store("%local", "%true")), IsInapplicable("not of the pointee type"));
  EXPECT_THAT(shader.Check(Store("%local", "%late", "@%late")),
              IsInapplicable("value is not available"));
}

TEST(Store, NeverWritesABuiltInOutputEvenInDeadCode) {
  Fixture shader(
      {.annotations = "OpExecutionMode %main DepthReplacing\nOpDecorate %depth BuiltIn FragDepth",
       .globals = R"(%output = OpTypePointer Output %float
                                %depth = OpVariable %output Output
                                %half = OpConstant %float 0.5)",
       .body = "OpStore %depth %half\nOpReturn\n%dead = OpLabel\nOpUnreachable",
       .is_fragment = true});
  EXPECT_THAT(shader.GivenDead("%dead").Check(Store("%depth", "%half", "@OpUnreachable")),
              IsUnproven("built-in output"));
}

}  // namespace
}  // namespace morph
