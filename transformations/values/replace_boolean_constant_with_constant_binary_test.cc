#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%uint_max = OpConstant %uint 0xFFFFFFFF
                                              %minus_2 = OpConstant %float -2
                                              %minus_1 = OpConstant %float -1
                                              %minus_0 = OpConstant %float -0.0
                                              %float_0 = OpConstant %float 0
                                              %denormal = OpConstant %float 0x1p-140
                                              %ptr_bool = OpTypePointer Function %bool)",
                                .variables = "%flag = OpVariable %ptr_bool Function %true",
                                .body = R"(OpSelectionMerge %end None
                                           OpBranchConditional %true %then %end
                                           %then = OpLabel
                                           OpStore %out %x
                                           OpBranch %end
                                           %end = OpLabel
                                           %phi = OpPhi %bool %true %entry %false %then)"};

std::string Compare(Op opcode, std::string_view lhs, std::string_view rhs,
                    std::string_view use = "@OpBranchConditional:0") {
  return absl::Substitute(
      "replace_boolean_constant_with_constant_binary { id_use_descriptor $3 opcode: $0 "
      "lhs_id: $1 rhs_id: $2 fresh_id_for_binary_operation: %new }",
      static_cast<int>(opcode), lhs, rhs, use);
}

TEST(ReplaceBooleanConstantWithConstantBinary, ComparesBeforeTheMergeInstruction) {
  EXPECT_THAT(Fixture(kShader).Apply(Compare(Op::OpULessThan, "%uint_1", "%uint_2")), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      + %new = OpULessThan %bool %uint_1 %uint_2
        OpSelectionMerge %end None
      - OpBranchConditional %true %then %end
      + OpBranchConditional %new %then %end)"));
}

TEST(ReplaceBooleanConstantWithConstantBinary, ComparesInAPhisPredecessor) {
  EXPECT_THAT(Fixture(kShader).Apply(Compare(Op::OpIEqual, "%uint_1", "%uint_2", "@%phi:2")),
              Changes(R"(
        OpStore %out %x
      + %new = OpIEqual %bool %uint_1 %uint_2
        %end = OpLabel
      - %phi = OpPhi %bool %true %entry %false %then
      + %phi = OpPhi %bool %true %entry %new %then)"));
}

TEST(ReplaceBooleanConstantWithConstantBinary, EvaluatesAsTheOpcodeSays) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Compare(Op::OpSLessThan, "%uint_max", "%uint_0")), IsApplicable());
  EXPECT_THAT(shader.Check(Compare(Op::OpULessThan, "%uint_max", "%uint_0")),
              IsUnproven("other result"));
  EXPECT_THAT(shader.Check(Compare(Op::OpFOrdLessThan, "%minus_2", "%minus_1")), IsApplicable());
  EXPECT_THAT(shader.Check(Compare(Op::OpFUnordEqual, "%minus_0", "%float_0")), IsApplicable());
  EXPECT_THAT(shader.Check(Compare(Op::OpFOrdLessThan, "%float_0", "%denormal")),
              IsUnproven("denormal"));
}

TEST(ReplaceBooleanConstantWithConstantBinary, ChecksTheUseAndBothSides) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Compare(Op::OpIEqual, "%uint_1", "%uint_1", "@%flag:1")),
              IsInapplicable("nothing can be inserted"));
  EXPECT_THAT(shader.Check(Compare(Op::OpIEqual, "%uint_1", "%uint_1", "@OpStore:1")),
              IsInapplicable("not a boolean constant"));
  EXPECT_THAT(shader.Check(Compare(Op::OpIEqual, "%x", "%x")), IsInapplicable("not constants"));
  EXPECT_THAT(shader.Check(Compare(Op::OpIAdd, "%uint_1", "%uint_1")),
              IsInapplicable("not a comparison"));
  EXPECT_THAT(shader.Check(Compare(Op::OpIEqual, "%float_0", "%float_0")),
              IsInapplicable("not a comparison"));
  EXPECT_THAT(shader.GivenIrrelevant("%uint_1").Check(Compare(Op::OpIEqual, "%uint_1", "%uint_1")),
              IsUnproven("irrelevant"));
}

}  // namespace
}  // namespace morph
