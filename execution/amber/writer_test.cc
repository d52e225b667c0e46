#include "execution/amber/writer.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/format.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::amber {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

// Gives these floats as the first resource, whatever it is asked to run.
class FixedExecutor : public Executor {
 public:
  explicit FixedExecutor(const std::vector<float>& values) : bytes_(BytesOf(values)) {}
  Outcome Run(const TestCase&) override { return {.outputs = {{bytes_}}}; }

 private:
  Bytes bytes_;
};

TEST(Writer, ExpectsOnlyWhatIsCertainAndWithinItsTolerance) {
  const TestCase test_case = ComputeCase(
      "layout(binding = 0) buffer B { float x[]; }; void main() { x[0] = 1; }", Bytes(12));
  Outcome expected = {.outputs = {{BytesOf<float>({1, 2, 3}), std::vector<Certainty>(12)}}};
  expected.outputs[0].certainty[5] = Certainty::kFragile;
  expected.outputs[0].tolerances[8] = {ScalarFormat(Format::Kind::kFloat, 32), 1e-5};
  const std::string text = WriteScript(test_case, &expected).value();
  EXPECT_THAT(text, EndsWith("RUN pipeline 1 1 1\n"
                             "COPY data_0 TO data_0_as_float\n"
                             "EXPECT data_0 IDX 0 EQ 1065353216\n"
                             "EXPECT data_0_as_float IDX 8 TOLERANCE 1.0e-05 EQ 3.0\n"));
  const auto passes = [&](const std::vector<float>& values) {
    FixedExecutor executor(values);
    return RunScript(ParseScript("t", text).value(), executor).passed();
  };
  EXPECT_TRUE(passes({1, 50, 3.000009F}));
  EXPECT_FALSE(passes({1, 2, 3.00002F}));
  EXPECT_FALSE(passes({1.0000001F, 2, 3}));
}

// One that Amber would neither refuse nor misread, as far as the reader knows.
Script Written(const TestCase& test_case, const Outcome* expected) {
  Script script = ParseScript("t", WriteScript(test_case, expected).value()).value();
  EXPECT_THAT(script.warnings, testing::IsEmpty());
  return script;
}

TEST(Writer, KeepsSubgroupControl) {
  using Required = SubgroupControl::Required;
  TestCase test_case = ComputeCase("void main() {}", Bytes(4));
  for (const SubgroupControl& control : {SubgroupControl{.is_full = true, .has_varying_size = true},
                                         {.required = Required::kNumber, .size = 16},
                                         {.required = Required::kMost}}) {
    test_case.shaders[0].subgroups = control;
    EXPECT_EQ(Written(test_case, nullptr).pipelines[0].shaders[0].subgroups, control);
    EXPECT_THAT(WriteScript(test_case, nullptr).value(),
                HasSubstr("DEVICE_FEATURE SubgroupSizeControl.subgroupSizeControl\n"));
  }
}

TEST(Writer, ChecksEachChannelOfATexelByItself) {
  TestCase test_case = ComputeCase(R"(
      layout(binding = 0, rgba32f) uniform image2D picture;
      void main() { imageStore(picture, ivec2(0), vec4(1)); })",
                                   BytesOf(std::vector<float>(8, 0.375)));
  test_case.descriptors[0].kind = Descriptor::Kind::kStorageImage;
  test_case.resources[0].format = {Format::Kind::kFloat, 4, 32};
  test_case.resources[0].width = 2;
  test_case.resources[0].height = 1;
  Outcome expected = {
      .outputs = {{BytesOf<float>({1, 2, 3, -0.0, 5, 6, 7, 8}), std::vector<Certainty>(32)}}};
  expected.outputs[0].certainty[0] = Certainty::kFragile;
  expected.outputs[0].tolerances[4] = {ScalarFormat(Format::Kind::kFloat, 32), 0.5};
  const Script script = Written(test_case, &expected);
  EXPECT_EQ(script.buffers[0].bytes, test_case.resources[0].bytes);
  const auto passes = [&](const std::vector<float>& values) {
    FixedExecutor executor(values);
    return RunScript(script, executor).passed();
  };
  EXPECT_TRUE(passes({9, 2.5, 3, -0.0, 5, 6, 7, 8}));
  EXPECT_FALSE(passes({1, 2.6, 3, -0.0, 5, 6, 7, 8}));
  EXPECT_FALSE(passes({1, 2, 3.1, -0.0, 5, 6, 7, 8}));
  EXPECT_FALSE(passes({1, 2, 3, 0, 5, 6, 7, 8}));
  EXPECT_FALSE(passes({1, 2, 3, -0.0, 5, 6, 7, 8.1}));
}

TEST(Writer, LeavesNoGapAmongAttachments) {
  const TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(location = 2) out vec4 colour;
      void main() { colour = vec4(1); })"),
                                              {}, 0)
                                 .value();
  const Script script = Written(test_case, nullptr);
  const auto at = [](uint32_t location) {
    return testing::Field(&Draw::ColorAttachment::location, location);
  };
  EXPECT_THAT(script.pipelines[0].draw.attachments, testing::ElementsAre(at(0), at(1), at(2)));
}

TEST(Writer, AScriptGivesBackItsCase) {
  const std::vector<uint32_t> words = FragmentModule(R"(
      layout(constant_id = 3) const int kShift = 4;
      layout(push_constant) uniform P { float BLENDING; };
      layout(binding = 0) uniform sampler2D pictures[2];
      layout(binding = 1) uniform texture2D lone;
      layout(binding = 2) uniform sampler filtering;
      layout(set = 1, binding = 0) uniform usamplerBuffer table;
      layout(location = 2) in vec2 uv;
      layout(location = 0) out vec4 colour;
      layout(location = 1) out uint index;
      void main() {
        colour = texture(pictures[1], uv) * BLENDING + texture(sampler2D(lone, filtering), uv);
        index = texelFetch(table, 3).x << kShift;
      })");
  TestCase original = GenerateTestCase(words, {}, 1, {.picture_size = 4}).value();
  original.shaders[1].specialization[3] = BytesOf<int>({9});
  Interpreter interpreter;
  const Outcome expected = interpreter.Run(original);
  ASSERT_EQ(expected.kind, Outcome::Kind::kFinished) << expected.message;
  const ScriptResult result = RunScript(Written(original, &expected), interpreter);
  ASSERT_TRUE(result.passed()) << result.outcome.message;
  EXPECT_GE(result.values_compared, 16U);

  const TestCase& read = *result.last_case;
  // All but the header, which names the assembler.
  EXPECT_TRUE(std::equal(words.begin() + 5, words.end(), read.shaders[1].words.begin() + 5,
                         read.shaders[1].words.end()));
  EXPECT_EQ(read.shaders[1].specialization, original.shaders[1].specialization);
  EXPECT_EQ(read.push_constants, original.push_constants);
  const auto contents = [](const TestCase& test_case) {
    std::vector<Bytes> all;
    all.reserve(test_case.resources.size());
    for (const Resource& resource : test_case.resources) all.push_back(resource.bytes);
    std::ranges::sort(all);
    return all;
  };
  EXPECT_EQ(contents(read), contents(original));
}

TEST(Writer, AsksForTheFeaturesThatTheModuleNeeds) {
  const TestCase test_case = ComputeCase(R"(
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer B { int64_t wide; int8_t narrow; };
      void main() { narrow = int8_t(wide) + narrow; })",
                                         Bytes(16));
  const std::string text = WriteScript(test_case).value();
  EXPECT_THAT(text, HasSubstr("DEVICE_FEATURE shaderInt64\n"));
  EXPECT_THAT(text, HasSubstr("DEVICE_FEATURE Float16Int8Features.shaderInt8\n"));
  EXPECT_THAT(text, HasSubstr("DEVICE_EXTENSION VK_KHR_8bit_storage\n"));
}

TEST(Writer, KeepsDepthsComparisonsAndPackedTexels) {
  TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(binding = 0) uniform sampler2DShadow t;
      layout(binding = 1, rgb10_a2) uniform readonly image2D packed;
      layout(location = 0) in vec3 p;
      void main() { gl_FragDepth = texture(t, p) * imageLoad(packed, ivec2(gl_FragCoord)).g; })"),
                                        {}, 0, {.picture_size = 4})
                           .value();
  DepthState& depth = std::get<Draw>(test_case.work).depth;
  depth.bias_slope = -1.5;
  depth.max_depth = 0.9F;
  Interpreter interpreter;
  const Outcome expected = interpreter.Run(test_case);
  const ScriptResult result = RunScript(Written(test_case, &expected), interpreter);
  EXPECT_TRUE(result.passed()) << result.outcome.message;
  EXPECT_GT(result.values_compared, 0);
  DepthState read = std::get<Draw>(result.last_case->work).depth;
  read.attachment = depth.attachment;
  EXPECT_EQ(read, depth);
  EXPECT_EQ(result.last_case->descriptors[0].sampler.compare, CompareOp::kLessOrEqual);
}

TEST(Writer, RefusesWhatAmberLacks) {
  const std::pair<std::string, std::string> cases[] = {
      {"layout(binding = 0) uniform samplerCube t;", "texture(t, vec3(1, 0, 0))"},
      {"layout(binding = 0) uniform sampler2D t;", "texelFetch(t, ivec2(0), 1)"},
      {"layout(binding = 0) uniform sampler2DMS t;", "texelFetch(t, ivec2(0), 1)"},
      {"layout(binding = 0, input_attachment_index = 0) uniform subpassInput t;", "subpassLoad(t)"},
  };
  for (const auto& [declaration, colour] : cases) {
    const std::vector<uint32_t> words = FragmentModule(absl::StrCat(
        declaration, "layout(location = 0) out vec4 c; void main() { c = ", colour, "; }"));
    const absl::Status status = WriteScript(GenerateTestCase(words, {}, 0).value()).status();
    EXPECT_TRUE(absl::IsUnimplemented(status)) << declaration;
    EXPECT_THAT(status.message(), HasSubstr("which Amber"));
  }
}

}  // namespace
}  // namespace morph::amber
