// Holds the interpreter's images and depths against lavapipe's, on generated inputs.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "execution/comparison.h"
#include "execution/input_search.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::HasSubstr;

// `expression` sees `i`, which counts the invocations.
std::vector<uint32_t> Computing(const std::string& declarations, const std::string& expression) {
  return ComputeModule("layout(local_size_x = 8) in;" + declarations + R"(
      layout(binding = 9) buffer O { vec4 o[]; };
      void main() { int i = int(gl_GlobalInvocationID.x); o[i] = vec4()" +
                       expression + "); }");
}

std::vector<uint32_t> Shading(const std::string& declarations, const std::string& expression) {
  return FragmentModule("layout(location = 0) in vec3 p; layout(location = 0) out vec4 c;" +
                        declarations + "void main() { c = vec4(" + expression + "); }");
}

TestCase CaseFor(const std::vector<uint32_t>& words, const InputStyle& style = {}) {
  return GenerateTestCase(words, {}, 0, {.picture_size = 8, .style = style}).value();
}

// How many different words the run certainly writes.
size_t Variety(const TestCase& test_case, const Outcome& outcome) {
  std::set<uint32_t> words;
  for (size_t i = 0; i < outcome.outputs.size(); ++i) {
    const std::vector<uint32_t> before = ValuesOf<uint32_t>(test_case.resources[i].bytes);
    const std::vector<uint32_t> after = ValuesOf<uint32_t>(outcome.outputs[i].bytes);
    for (size_t word = 0; word < after.size(); ++word) {
      if (after[word] != before[word] &&
          CertaintyOf(outcome.outputs[i], 4 * word, 4) == Certainty::kCertain) {
        words.insert(after[word]);
      }
    }
  }
  return words.size();
}

class Images : public testing::Test {
 protected:
  void ExpectAgreement(const TestCase& test_case, size_t least_variety) {
    const Outcome expected = Interpreter().Run(test_case);
    ASSERT_EQ(expected.kind, Outcome::Kind::kFinished) << expected.message;
    EXPECT_GE(Variety(test_case, expected), least_variety);
    const Outcome actual = driver_->Run(test_case);
    ASSERT_EQ(actual.kind, Outcome::Kind::kFinished) << actual.message;
    EXPECT_EQ(Describe(Compare(test_case, expected, actual)), "");
  }

  const std::unique_ptr<VulkanExecutor> driver_ = VulkanExecutor::Create().value();
};

TEST_F(Images, AFetchGetsItsLevel) {
  const auto fetching = [](const std::string& level) {
    return Computing("layout(binding = 0) uniform sampler2D t;",
                     "texelFetch(t, ivec2(i & 3, 0), " + level + ")");
  };
  const TestCase test_case = CaseFor(fetching("2"));
  ExpectAgreement(test_case, 8);
  // A compiler that took another level would be caught.
  EXPECT_FALSE(Compare(test_case, Interpreter().Run(test_case),
                       driver_->Run(WithModule(test_case, fetching("1"))))
                   .agrees());
  ExpectAgreement(CaseFor(Computing("layout(binding = 0) uniform sampler3D t;",
                                    "texelFetch(t, ivec3(i & 1), i % 2).r, textureSize(t, i % 5)")),
                  8);
}

TEST_F(Images, TheSearchAddsLevelsForAShaderThatChoosesThem) {
  const TestCase first = CaseFor(Computing(
      "layout(binding = 0) uniform samplerCube t; layout(binding = 1) uniform sampler2D u;",
      "textureLod(t, vec3(0.2, -1, 0.3), i % 5).rgb,"
      "textureGrad(u, vec2(0.3), vec2(exp2(-float(i))), vec2(0)).r"));
  EXPECT_EQ(first.resources[0].levels, 1);
  const std::vector<FoundInput> inputs = SearchInputs(first, {}, 0, {});
  const auto found = std::ranges::find(inputs, "mip levels", &FoundInput::description);
  ASSERT_NE(found, inputs.end());
  ExpectAgreement(found->test_case, 12);
}

TEST_F(Images, DepthsAreCompared) {
  // Some pixels pass and some fail.
  ExpectAgreement(
      CaseFor(Shading("layout(binding = 0) uniform sampler2DShadow t;", "texture(t, p)")), 2);
  ExpectAgreement(CaseFor(Shading(R"(
      layout(binding = 0) uniform texture2D t;
      layout(binding = 1) uniform samplerShadow s;
      layout(binding = 2) uniform sampler plain;
      float Lit(texture2D a, samplerShadow b) { return texture(sampler2DShadow(a, b), p); })",
                                  "Lit(t, s), texture(sampler2D(t, plain), p.xy).rga")),
                  4);
}

TEST_F(Images, ASamplerThatAlsoDoesNotCompareIsKeptFromDrivers) {
  const TestCase test_case = CaseFor(
      Shading("layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;",
              "texture(sampler2DShadow(t, s), p), texture(sampler2D(t, s), p.xy).rgb"));
  EXPECT_GE(Variety(test_case, Interpreter().Run(test_case)), 4);
  const Outcome outcome = driver_->Run(test_case);
  EXPECT_EQ(outcome.kind, Outcome::Kind::kUnsupported);
  EXPECT_THAT(outcome.message, HasSubstr("no depth format"));
}

TEST_F(Images, InputAttachmentsAndSamplesAreFilled) {
  ExpectAgreement(
      CaseFor(Shading(R"(
      layout(binding = 0, input_attachment_index = 1) uniform subpassInputMS t;
      layout(binding = 1, input_attachment_index = 3) uniform usubpassInput u[2];)",
                      "subpassLoad(t, int(gl_FragCoord.x) & 3).rgb, subpassLoad(u[1]).r")),
      32);
  ExpectAgreement(CaseFor(Computing(R"(
      layout(binding = 0, r32f) uniform image2DMSArray t;
      float Swap(ivec3 at) {
        const float old = imageLoad(t, at, at.x & 3).r;
        imageStore(t, at, 3 - (at.x & 3), vec4(at.x));
        return old;
      })",
                                    "Swap(ivec3(i, 1, i % 5))")),
                  16);
}

TEST_F(Images, PackedTexelsAreReadAndWritten) {
  for (const std::string layout : {"r11f_g11f_b10f", "rgb10_a2"}) {
    ExpectAgreement(CaseFor(Computing("layout(binding = 0, " + layout + R"() uniform image2D t;
        vec4 Dim(int i) {
          imageStore(t, ivec2(i, 1), imageLoad(t, ivec2(i, 0)) * 0.7);
          return imageLoad(t, ivec2(i, 1));
        })",
                                      "Dim(i)")),
                    32);
  }
}

TEST_F(Images, AShadersDepthIsObservedAndTested) {
  const auto writing = [](const std::string& depth) {
    return Shading("float Write() { gl_FragDepth = " + depth + "; return 1; }", "Write()");
  };
  TestCase test_case = CaseFor(writing("p.x * p.y * 1.5"));
  ExpectAgreement(test_case, 16);
  EXPECT_THAT(Describe(Compare(test_case, Interpreter().Run(test_case),
                               driver_->Run(WithModule(test_case, writing("p.x"))))),
              HasSubstr("depth attachment, offset 0 (depths[0, 0]): expected "));
  std::get<Draw>(test_case.work).depth.compare = CompareOp::kGreater;
  ExpectAgreement(test_case, 8);
}

}  // namespace
}  // namespace morph
