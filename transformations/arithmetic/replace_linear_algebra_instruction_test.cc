#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kGlobals = R"(
    %v2 = OpTypeVector %float 2
    %v3 = OpTypeVector %float 3
    %m2 = OpTypeMatrix %v2 2
    %wide = OpTypeMatrix %v2 3
    %tall = OpTypeMatrix %v3 2
    %f2 = OpConstant %float 2
    %f3 = OpConstant %float 3
    %f5 = OpConstant %float 5
    %f7 = OpConstant %float 7
    %a = OpConstantComposite %v2 %f2 %f3
    %b = OpConstantComposite %v2 %f5 %f7
    %c = OpConstantComposite %v2 %f7 %f2
    %p = OpConstantComposite %v3 %f2 %f5 %f7
    %q = OpConstantComposite %v3 %f3 %f7 %f5
    %abc = OpConstantComposite %wide %a %b %c
    %pq = OpConstantComposite %tall %p %q)";

std::string Expand(int id_count, std::string_view place = "@%result") {
  std::string step = "replace_linear_algebra_instruction { ";
  for (int i = 0; i < id_count; ++i) absl::StrAppend(&step, "fresh_ids: %n", i, " ");
  return absl::StrCat(step, "instruction_descriptor ", place, " }");
}

TEST(ReplaceLinearAlgebraInstruction, SpellsOutADotProduct) {
  Fixture shader({.globals = kGlobals, .body = "%result = OpDot %float %a %b"});
  EXPECT_THAT(shader.Apply(Expand(6)), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %result = OpDot %float %a %b
      + %n0 = OpCompositeExtract %float %a 0
      + %n1 = OpCompositeExtract %float %b 0
      + %n2 = OpFMul %float %n0 %n1
      + %n3 = OpCompositeExtract %float %a 1
      + %n4 = OpCompositeExtract %float %b 1
      + %n5 = OpFMul %float %n3 %n4
      + %result = OpFAdd %float %n2 %n5)"));
}

TEST(ReplaceLinearAlgebraInstruction, KeepsAnOffDiagonalElementOfEveryOperation) {
  const struct {
    std::string_view operation, path;
    int id_count;
  } cases[] = {{"OpVectorTimesScalar %v3 %p %f3", "2", 6},
               {"OpMatrixTimesScalar %wide %abc %f3", "2 1", 18},
               {"OpTranspose %tall %abc", "1 2", 14},
               {"OpVectorTimesMatrix %v3 %b %abc", "2", 20},
               {"OpMatrixTimesVector %v2 %abc %p", "1", 22},
               {"OpMatrixTimesMatrix %m2 %abc %pq", "0 1", 60},
               {"OpOuterProduct %wide %a %p", "2 1", 18}};
  for (const auto& [operation, path, id_count] : cases) {
    const std::string body = absl::Substitute(R"(%result = $0
                                                 %part = OpCompositeExtract %float %result $1
                                                 %bits = OpBitcast %uint %part
                                                 OpStore %out %bits)",
                                              operation, path);
    EXPECT_THAT(Fixture({.globals = kGlobals, .body = body}).Apply(Expand(id_count)),
                testing::HasSubstr("+ %result = OpCompositeConstruct"))
        << operation;
  }
}

TEST(ReplaceLinearAlgebraInstruction, ChecksTheInstructionAndTheIds) {
  Fixture shader({.annotations = "OpDecorate %result NoContraction",
                  .globals = kGlobals,
                  .body = "%result = OpDot %float %a %b"});
  EXPECT_THAT(shader.Check(Expand(6, "{}")), IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Expand(6, "@%x")), IsInapplicable("not a linear algebra"));
  EXPECT_THAT(shader.Check(Expand(5)), IsInapplicable("number of fresh ids"));
  EXPECT_THAT(shader.Check(Expand(6)), IsUnproven("a decoration governs"));
}

}  // namespace
}  // namespace morph
