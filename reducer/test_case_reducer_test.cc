#include "reducer/test_case_reducer.h"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/io/facts_file.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "execution/inputs/generator.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reducer/planted_faults.h"

namespace morph {
namespace {

TestCase Example(const std::string& name) {
  const std::string path = "examples/" + name + ".spv";
  return GenerateTestCase(ReadModuleFile(path).value(), ReadFactsFile(FactsPathFor(path)).value(),
                          1, {.picture_size = 4})
      .value();
}

// The test holds only for a case that is defined, and whose wrong output is certain.
TestCase Reduced(const TestCase& test_case, const Compile& compile) {
  const TestCaseTest test = ShowsWrongResult(test_case, compile);
  EXPECT_TRUE(test(test_case).value());
  const ReducedTestCase reduced =
      ReduceTestCase(test_case, test, {.target = {.env = SPV_ENV_VULKAN_1_3}}, InterpretedValues)
          .value();
  EXPECT_TRUE(test(reduced.test_case).value());
  EXPECT_LE(InstructionCount(reduced.test_case.shaders.back().words), 30);
  EXPECT_LE(reduced.calls, 150);
  return reduced.test_case;
}

TEST(TestCaseReducer, ReducesAWrongResultInAComputeShader) {
  const TestCase small =
      Reduced(Example("bit_tricks"), Mistaking(Op::OpBitwiseXor, Op::OpBitwiseOr));
  EXPECT_THAT(std::get<Dispatch>(small.work).workgroups, testing::Each(1));
  EXPECT_EQ(small.resources.size(), 1);
  EXPECT_EQ(small.descriptors.size(), 1);
}

TEST(TestCaseReducer, ReducesAWrongResultInAFragmentShader) {
  const TestCase small = Reduced(Example("sdf_shapes"), Mistaking(Op::OpFSub, Op::OpFAdd));
  EXPECT_EQ(std::get<Draw>(small.work).width, 1);
  EXPECT_EQ(std::get<Draw>(small.work).height, 1);
}

TEST(TestCaseReducer, DropsTheDeviceBuffersThatDoNotMatter) {
  const TestCase large = GenerateTestCase(ComputeModule(R"(
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer Row { uint v[]; };
      layout(binding = 0) buffer B { Row rows[]; };
      void main() { rows[2].v[1] ^= 0xFFFF; })"),
                                          {}, 1)
                             .value();
  ASSERT_GT(large.resources.size(), 100);
  const TestCaseTest test = ShowsWrongResult(large, Mistaking(Op::OpBitwiseXor, Op::OpBitwiseOr));
  const ReducedTestCase small = ReduceInputs(large, test, {});
  EXPECT_TRUE(test(small.test_case).value());
  ASSERT_EQ(small.test_case.resources.size(), 2);
  EXPECT_THAT(small.test_case.resources[0].address_offsets, testing::ElementsAre(0, 8, 16, 24));
  EXPECT_EQ(small.test_case.resources[1].bytes.size(), 8);
  EXPECT_LE(small.calls, 60);
}

TEST(TestCaseReducer, DropsMipLevelsAndCropsDepths) {
  const std::vector<uint32_t> words = FragmentModule(R"(
      layout(binding = 0) uniform sampler2D t;
      void main() { gl_FragDepth = texelFetch(t, ivec2(0), 1).r - 0.001; })");
  const TestCase test_case = GenerateTestCase(words, {}, 1, {.picture_size = 4}).value();
  const TestCase small =
      ReduceInputs(test_case, ShowsWrongResult(test_case, Mistaking(Op::OpFSub, Op::OpFAdd)), {})
          .test_case;
  EXPECT_EQ(small.resources[std::get<Draw>(small.work).depth.attachment.value()].width, 1);
  EXPECT_EQ(small.resources[small.descriptors[0].resource].levels, 2);
}

TEST(TestCaseReducer, ReducesAWrongResultInALoneStage) {
  const std::vector<uint32_t> words = Assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main" %in %out
      OpDecorate %in Location 0
      OpDecorate %out Location 0
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %float = OpTypeFloat 32
      %two = OpConstant %float 2
      %input = OpTypePointer Input %float
      %output = OpTypePointer Output %float
      %in = OpVariable %input Input
      %out = OpVariable %output Output
      %main = OpFunction %void None %action
      %entry = OpLabel
      %x = OpLoad %float %in
      %y = OpFSub %float %x %two
      OpStore %out %y
      OpReturn
      OpFunctionEnd)",
                                               Version(1, 3))
                                          .value();
  const TestCase small =
      Reduced(GenerateTestCase(words, {}, 0).value(), Mistaking(Op::OpFSub, Op::OpFAdd));
  EXPECT_EQ(std::get<LoneStage>(small.work).instances, 1);
  EXPECT_THAT(small.resources[0].bytes, testing::AllOf(testing::SizeIs(16), testing::Each(0)));
}

TEST(TestCaseReducer, ZeroesAllButTheWordThatMatters) {
  TestCase test_case = Example("heap_sort");
  test_case.resources[0].bytes[9] = 7;
  const auto test = [](const TestCase& candidate) {
    const Bytes& bytes = candidate.resources[0].bytes;
    return bytes.size() > 9 && bytes[9] == 7;
  };
  Bytes bytes = ReduceInputs(test_case, test).test_case.resources[0].bytes;
  EXPECT_EQ(bytes[9], 7);
  bytes.erase(bytes.begin() + 8, bytes.begin() + 12);
  EXPECT_THAT(bytes, testing::Each(0));
  EXPECT_TRUE(
      absl::IsResourceExhausted(ReduceInputs(test_case, test, {.max_calls = 1}).interruption));
}

}  // namespace
}  // namespace morph
