#include "execution/inputs/generator.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Lt;

constexpr std::string_view kUniforms = R"(
    layout(binding = 0) uniform U { int count; float scale; mat2 turns[2]; } u;
    layout(binding = 1) buffer B { uint x[]; };
    void main() { x[gl_GlobalInvocationID.x] = u.count; })";

TestCase Generate(std::string_view glsl, uint64_t seed = 0) {
  return GenerateTestCase(ComputeModule(glsl), {}, seed).value();
}

void AddFact(proto::FactSequence& facts, uint32_t binding, const std::vector<uint32_t>& path,
             uint32_t word) {
  proto::FactConstantUniform& fact = *facts.add_fact()->mutable_constant_uniform_fact();
  fact.mutable_uniform_buffer_element_descriptor()->set_binding(binding);
  for (uint32_t index : path) fact.mutable_uniform_buffer_element_descriptor()->add_index(index);
  fact.add_constant_word(word);
}

// Findings record only a seed, so a change here stops them from replaying.
TEST(Generator, ASeedAlwaysGivesTheSameBytes) {
  const TestCase test_case = Generate(kUniforms, 7);
  EXPECT_EQ(ValuesOf<int>(test_case.resources[0].bytes)[0], 1);
  EXPECT_EQ(ValuesOf<float>(test_case.resources[0].bytes)[1], 0.4140625);
  EXPECT_THAT(absl::MakeConstSpan(ValuesOf<int>(test_case.resources[1].bytes)).first(4),
              ElementsAre(8, 1, 10, 14));
  EXPECT_NE(Generate(kUniforms, 8).resources[1].bytes, test_case.resources[1].bytes);
}

TEST(Generator, AnImageOfUnknownFormatHasNoMoreComponentsThanAreWritten) {
  TestCase test_case = GenerateTestCase(Assemble(R"(
      OpCapability Shader
      OpCapability StorageImageWriteWithoutFormat
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %variable DescriptorSet 0
      OpDecorate %variable Binding 0
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %pair = OpTypeVector %uint 2
      %triple = OpTypeVector %uint 3
      %corner = OpConstantNull %pair
      %texel = OpConstantNull %triple
      %Image = OpTypeImage %uint 2D 0 0 0 2 Unknown
      %pointer = OpTypePointer UniformConstant %Image
      %variable = OpVariable %pointer UniformConstant
      %main = OpFunction %void None %fn
      %entry = OpLabel
      %image = OpLoad %Image %variable
      OpImageWrite %image %corner %texel
      OpReturn
      OpFunctionEnd)")
                                            .value(),
                                        {}, 0)
                           .value();
  Resource& image = test_case.resources.at(0);
  Format format = image.format.value_or(Format());
  EXPECT_EQ(format.components, 2);
  EXPECT_EQ(Interpreter().Run(test_case).message, "");
  format.components = 4;
  image.format = format;
  image.bytes.resize(2 * image.bytes.size());
  EXPECT_THAT(Interpreter().Run(test_case).message, HasSubstr("a texel with fewer components"));
}

TEST(Generator, AnyIntegerIndexesARuntimeArray) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const std::vector<uint32_t> data =
        ValuesOf<uint32_t>(Generate(kUniforms, seed).resources[1].bytes);
    EXPECT_THAT(data, Each(Lt(data.size())));
  }
}

TEST(Generator, HonoursFactsAndDropsThoseThatDoNotFit) {
  proto::FactSequence facts;
  AddFact(facts, 0, {0}, 1234);
  AddFact(facts, 0, {2, 1, 0, 1}, 0x40400000);
  AddFact(facts, 0, {2}, 1);
  AddFact(facts, 0, {3}, 1);
  AddFact(facts, 9, {0}, 1);
  std::vector<std::string> warnings;
  const TestCase test_case =
      GenerateTestCase(ComputeModule(kUniforms), facts, 0,
                       {.warn = [&](std::string_view text) { warnings.emplace_back(text); }})
          .value();
  EXPECT_EQ(ValuesOf<int>(test_case.resources[0].bytes)[0], 1234);
  EXPECT_EQ(ValuesOf<float>(test_case.resources[0].bytes)[13], 3);
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("index [2]"), HasSubstr("index [3]"), HasSubstr("binding 9")));
}

TEST(Generator, RunsASecondWorkgroupOnlyWhereItHasItsOwnWork) {
  const auto workgroups = [](std::string_view array, std::string_view index) {
    return std::get<Dispatch>(
               Generate(
                   absl::StrCat("layout(local_size_x = 4) in; layout(binding = 0) buffer B { int x",
                                array, "; }; void main() { x[", index, ".x] = 1; }"))
                   .work)
        .workgroups[0];
  };
  EXPECT_EQ(workgroups("[8]", "gl_GlobalInvocationID"), 2U);
  EXPECT_EQ(workgroups("[7]", "gl_GlobalInvocationID"), 1U);
  EXPECT_EQ(workgroups("[]", "gl_LocalInvocationID"), 1U);
}

TEST(Generator, SpecializesOnlyConstantsThatSetNoSize) {
  const std::vector<uint32_t> words = ComputeModule(R"(
      layout(constant_id = 0) const int kLength = 4;
      layout(constant_id = 1) const int kBias = 9;
      layout(constant_id = 2) const bool kFlag = false;
      layout(local_size_x_id = 3) in;
      layout(binding = 0) buffer B { int x[kLength + 1]; };
      void main() { x[0] = kFlag ? kBias : 0; })");
  std::set<std::pair<uint32_t, int>> seen;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    const TestCase test_case = GenerateTestCase(words, {}, seed).value();
    for (const auto& [id, bytes] : test_case.shaders[0].specialization) {
      seen.emplace(id, ValuesOf<int>(bytes)[0]);
    }
  }
  EXPECT_THAT(seen, ElementsAre(testing::Pair(1, 8), testing::Pair(2, 1)));
}

TEST(Generator, BindsWhatOnlyAVariantUses) {
  const std::string declarations =
      "layout(binding = 0) uniform U { int n; }; layout(binding = 1) buffer B { int x; };";
  const TestCase test_case =
      WithModule(Generate(declarations + "void main() { x = 0; }"),
                 ComputeModule(declarations + "void main() { x = 100 + n; }"));
  const Outcome outcome = Interpreter().Run(test_case);
  ASSERT_EQ(outcome.kind, Outcome::Kind::kFinished) << outcome.message;
  EXPECT_EQ(ValuesOf<int>(outcome.outputs[0].bytes)[0],
            100 + ValuesOf<int>(test_case.resources[1].bytes)[0]);
}

TEST(Generator, ABufferFitsEveryVariableThatSharesIt) {
  const TestCase test_case = Generate(R"(
      layout(binding = 0) buffer Small { int x; };
      layout(binding = 0) buffer Large { float y[20]; };
      void main() { y[19] = x; })");
  ASSERT_EQ(test_case.resources.size(), 1U);
  EXPECT_EQ(test_case.resources[0].bytes.size(), 80U);
}

TEST(Generator, FeedsEveryInputOfAFragmentShader) {
  const TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(location = 0) in vec2 uv;
      layout(location = 0, component = 2) in float beside;
      layout(location = 1) in mat3 turn;
      layout(location = 4) flat in uvec2 tags[2];
      in Extra { layout(location = 8) vec4 tint; layout(location = 6) flat int kind; } extra;
      layout(location = 0) out vec4 floats;
      layout(location = 1) out ivec2 integers;
      void main() {
        floats = vec4(uv.y, beside, turn[2][1], extra.tint.w);
        integers = ivec2(tags[1].y, extra.kind);
      })"),
                                              {}, 0, {.picture_size = 4})
                                 .value();
  EXPECT_EQ(Validate(test_case.shaders[0].words, {SPV_ENV_VULKAN_1_0}), absl::OkStatus());
  const Outcome outcome = Interpreter().Run(test_case);
  ASSERT_EQ(outcome.kind, Outcome::Kind::kFinished) << outcome.message;
  const std::vector<float> floats = ValuesOf<float>(outcome.outputs[1].bytes);
  ASSERT_EQ(floats.size(), 64U);
  EXPECT_THAT(floats, Each(AllOf(Gt(0), Lt(1))));
  EXPECT_GT(std::set(floats.begin(), floats.end()).size(), 16U);
  EXPECT_THAT(ValuesOf<int>(outcome.outputs[2].bytes), Each(AllOf(Gt(0), Lt(5))));
  for (const Output& output : outcome.outputs) {
    EXPECT_THAT(output.certainty, Each(Certainty::kCertain));
  }
}

TEST(Generator, PatchesSampleTheWholeOfALargePicture) {
  const TestCase test_case =
      GenerateTestCase(FragmentModule("layout(location = 0) out int c; void main() { c = -1; }"),
                       {}, 0, {.picture_size = 256, .draws_only_patches = true})
          .value();
  const std::vector<int> pixels = ValuesOf<int>(Interpreter().Run(test_case).outputs.at(1).bytes);
  std::vector<int> drawn_by_cell(64);
  for (size_t i = 0; i < pixels.size(); ++i) {
    drawn_by_cell[i / 256 / 32 * 8 + i % 256 / 32] += pixels[i] == -1;
  }
  EXPECT_THAT(drawn_by_cell, Each(16));
}

TEST(Generator, KeepsCommonSamplesOffTheEdgesOfTexels) {
  for (std::string_view place : {"vec2(0.5)", "gl_FragCoord.xy / 32"}) {
    const std::vector<uint32_t> words = FragmentModule(
        absl::StrCat("layout(binding = 0) uniform sampler2D t; layout(location = 0) out vec4 c;"
                     "void main() { c = texture(t, ",
                     place, "); }"));
    const Outcome outcome = Interpreter().Run(GenerateTestCase(words, {}, 0).value());
    EXPECT_THAT(outcome.outputs.at(1).certainty, Each(Certainty::kCertain)) << place;
  }
}

TEST(Generator, NamesWhatItCannotSupply) {
  const auto obstacle = [](const std::vector<uint32_t>& words) {
    const absl::Status status = GenerateTestCase(words, {}, 0).status();
    return absl::IsUnimplemented(status) ? std::string(status.message()) : "";
  };
  EXPECT_EQ(obstacle(ComputeModule(
                "layout(binding = 0) buffer B { int x[100000000]; }; void main() { x[0] = 1; }")),
            "resources of more than 64 MiB");
  EXPECT_EQ(
      obstacle(Assemble("OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450")
                   .value()),
      "a module with no entry point");
}

TEST(Generator, WidensOnlyTheIntegersOfStorageBuffers) {
  const TestCase wide =
      GenerateTestCase(ComputeModule(kUniforms), {}, 0, {.has_wide_integers = true}).value();
  EXPECT_EQ(wide.resources[0].bytes, Generate(kUniforms).resources[0].bytes);
  EXPECT_THAT(ValuesOf<uint32_t>(wide.resources[1].bytes),
              AllOf(testing::Contains(Gt(1U << 31)), testing::Contains(Lt(256))));
}

}  // namespace
}  // namespace morph
