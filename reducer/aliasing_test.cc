#include "reducer/aliasing.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/strings/substitute.h"
#include "core/ir/assembly.h"
#include "gtest/gtest.h"
#include "reducer/reducer.h"

namespace morph {
namespace {

// %main calls %outer, which hands both its pointers to %inner.
std::vector<uint32_t> Shader(std::string_view decorations, std::string_view arguments,
                             std::string_view in_inner = "") {
  return Assemble(absl::Substitute(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      $0
      OpDecorate %Block Block
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0
      OpDecorate %buffer Binding 0
      OpDecorate %view DescriptorSet 0
      OpDecorate %view Binding 0
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %one = OpConstant %uint 1
      %Block = OpTypeStruct %uint
      %to_block = OpTypePointer StorageBuffer %Block
      %buffer = OpVariable %to_block StorageBuffer
      %view = OpVariable %to_block StorageBuffer
      %pointer = OpTypePointer Private %uint
      %x = OpVariable %pointer Private
      %y = OpVariable %pointer Private
      %plain = OpTypeFunction %void
      %takes_two = OpTypeFunction %void %pointer %pointer
      %main = OpFunction %void None %plain
      %1 = OpLabel
      %2 = OpFunctionCall %void %outer $1
      OpReturn
      OpFunctionEnd
      %outer = OpFunction %void None %takes_two
      %a = OpFunctionParameter %pointer
      %b = OpFunctionParameter %pointer
      %3 = OpLabel
      %4 = OpFunctionCall %void %inner %a %b
      OpReturn
      OpFunctionEnd
      %inner = OpFunction %void None %takes_two
      %c = OpFunctionParameter %pointer
      %d = OpFunctionParameter %pointer
      %5 = OpLabel
      OpStore %c %one
      %6 = OpLoad %uint %d
      $2
      OpReturn
      OpFunctionEnd)",
                                   decorations, arguments, in_inner),
                  Version(1, 3))
      .value();
}

bool Breaks(absl::Span<const uint32_t> words) {
  return MayAliasUndeclared(Module::Parse(words).value());
}

constexpr std::string_view kAllParameters = R"(
    OpDecorate %a Aliased
    OpDecorate %b Aliased
    OpDecorate %c Aliased
    OpDecorate %d Aliased)";

TEST(Aliasing, OfTwoArguments) {
  EXPECT_FALSE(Breaks(Shader("", "%x %y")));
  EXPECT_TRUE(Breaks(Shader("", "%x %x")));
  EXPECT_TRUE(Breaks(Shader("OpDecorate %a Aliased \n OpDecorate %b Aliased", "%x %x")));
  EXPECT_FALSE(Breaks(Shader(kAllParameters, "%x %x")));
}

TEST(Aliasing, OfAnArgumentAndAGlobal) {
  constexpr std::string_view kLoad = "%7 = OpLoad %uint %x";
  EXPECT_TRUE(Breaks(Shader(kAllParameters, "%x %y", kLoad)));
  EXPECT_FALSE(Breaks(Shader(
      "OpDecorate %x Aliased \n OpDecorate %a Aliased \n OpDecorate %c Aliased", "%x %y", kLoad)));
}

TEST(Aliasing, OfTwoBuffersOnOneBinding) {
  constexpr std::string_view kCopy = "OpCopyMemory %buffer %view";
  EXPECT_TRUE(Breaks(Shader("OpDecorate %view Aliased", "%x %y", kCopy)));
  EXPECT_FALSE(
      Breaks(Shader("OpDecorate %view Aliased \n OpDecorate %buffer Aliased", "%x %y", kCopy)));
}

TEST(Aliasing, IsNeverIntroducedByTheReducer) {
  const auto needs_both_parameters = [](absl::Span<const uint32_t> words) {
    EXPECT_FALSE(Breaks(words));
    const Module module = Module::Parse(words).value();
    for (Inst inst : module.instructions()) {
      if (inst.Is(Op::OpFunctionCall) && inst.word_count() == 3) return true;
    }
    return false;
  };
  for (const auto& words : {Shader(kAllParameters, "%x %x"), Shader("", "%x %y")}) {
    EXPECT_LT(Reduce(words, needs_both_parameters).value().words.size(), words.size());
  }
}

}  // namespace
}  // namespace morph
