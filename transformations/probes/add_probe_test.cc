#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/substitute.h"
#include "core/registry.h"
#include "proto/probes.pb.h"
#include "testing/fixture.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::vector<uint32_t> Shader(std::string_view body, std::string_view capability = "Shader") {
  const std::string text = absl::Substitute(R"(
      OpCapability Shader
      OpCapability $1
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0
      OpDecorate %buffer Binding 0
      %void = OpTypeVoid
      %function = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %wide = OpTypeInt $2 1
      %zero = OpConstant %uint 0
      %block = OpTypeStruct %uint
      %to_block = OpTypePointer StorageBuffer %block
      %to_word = OpTypePointer StorageBuffer %uint
      %to_local = OpTypePointer Function %uint
      %buffer = OpVariable %to_block StorageBuffer
      %main = OpFunction %void None %function
      %entry = OpLabel
      $0
      OpReturn
      OpFunctionEnd)",
                                            body, capability, capability == "Int64" ? 64 : 32);
  return Fixture({.whole = text}).context().module().Write();
}

constexpr std::string_view kProbe = R"(
    %local = OpVariable %to_local Function
    %word = OpAccessChain %to_word %buffer %zero
    OpBranch %next
    %next = OpLabel
    %value = OpPhi %uint %zero %entry
    OpStore %word %value)";

class AddProbe : public testing::Test {
 protected:
  AddProbe() { context_.StartOverflowIdsAt(context_.module().id_bound()); }

  Verdict Try(const std::vector<uint32_t>& probe) {
    proto::TransformationAddProbe step;
    step.mutable_word()->Assign(probe.begin(), probe.end());
    const Verdict verdict = Kind::Of(step)->CheckFully(context_, step);
    if (!verdict.is_inapplicable()) Kind::Of(step)->Apply(context_, step);
    EXPECT_EQ(Validate(context_.module().Write(), context_.target()), absl::OkStatus());
    return verdict;
  }

  int Count(Op opcode) const {
    int count = 0;
    for (Inst inst : context_.module().instructions()) count += inst.Is(opcode);
    return count;
  }

  Context context_{Module::Parse(Shader("")).value(), {.env = SPV_ENV_VULKAN_1_3}};
};

TEST_F(AddProbe, SharesBuffersTypesAndConstantsButNothingElse) {
  EXPECT_TRUE(Try(Shader(kProbe)).is_mutation());
  EXPECT_TRUE(Try(Shader(kProbe)).is_mutation());
  EXPECT_EQ(Count(Op::OpPhi), 2);
  EXPECT_EQ(Count(Op::OpVariable), 3);
  EXPECT_EQ(Count(Op::OpTypeStruct), 1);
  EXPECT_EQ(Count(Op::OpConstant), 1);
  EXPECT_EQ(Count(Op::OpReturn), 1);
}

TEST_F(AddProbe, RefusesWhatIsInvalidAloneOrInTheProgram) {
  EXPECT_THAT(Try({1, 2, 3}).reason(), HasSubstr("not a valid module"));
  EXPECT_THAT(Try(Shader("%long = OpSConvert %wide %zero", "Int64")).reason(),
              HasSubstr("does not fit"));
}

TEST_F(AddProbe, NeedsAProgramThatReturnsAtItsEnd) {
  EXPECT_TRUE(Try(Shader("OpBranch %last \n %last = OpLabel")).is_mutation());
  std::vector<uint32_t> endless = Shader("");
  endless[endless.size() - 2] = 1 << 16 | static_cast<uint32_t>(Op::OpUnreachable);
  EXPECT_TRUE(Try(endless).is_mutation());
  EXPECT_THAT(Try(Shader(kProbe)).reason(), HasSubstr("last block returns"));
}

TEST_F(AddProbe, LeavesAValidProgramWhateverWordIsAltered) {
  const std::vector<uint32_t> whole = Shader(kProbe);
  size_t applied = 0;
  for (size_t i = 0; i < whole.size(); ++i) {
    std::vector<uint32_t> probe = whole;
    probe[i] ^= 1;
    applied += !Try(probe).is_inapplicable();
  }
  EXPECT_GT(applied, 3);
  EXPECT_LT(applied, whole.size() / 2);
}

}  // namespace
}  // namespace morph
