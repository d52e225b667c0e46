#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "execution/format.h"
#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

// Of two triangles that meet on the diagonal from the top right, as x, y, z and w.
std::vector<float> Rectangle() {
  return {-1, -1, 0, 1, -1, 1, 0, 1, 1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1, 1, 1, 0, 1};
}

struct Scene {
  uint32_t size = 2;
  std::vector<float> positions = Rectangle();
  std::string globals = "";
};

// The body sees `p`, its pixel, `clip`, the interpolated position, and `first`, the index of its
// triangle's first vertex. It writes `colour`, to a picture that starts as 0.
TestCase DrawCase(const std::string& body, const Scene& scene = {}) {
  const Shader vertex = GlslShader(spv::ExecutionModel::Vertex, R"(
      layout(location = 0) in vec4 position;
      layout(location = 0) out vec4 clip;
      layout(location = 1) flat out int first;
      void main() { gl_Position = clip = position; first = gl_VertexIndex; })");
  const Shader fragment = GlslShader(spv::ExecutionModel::Fragment, R"(
      layout(location = 0) in vec4 clip;
      layout(location = 1) flat in int first;
      layout(location = 0) out float colour;)" + scene.globals + R"(
      void main() { ivec2 p = ivec2(gl_FragCoord.xy);)" + body + "}");
  return {.shaders = {vertex, fragment},
          .resources = {{"picture", Bytes(size_t{4} * scene.size * scene.size), kFloats, scene.size,
                         scene.size},
                        {"positions", BytesOf(scene.positions)}},
          .work = Draw{.attributes = {{0, 1, {Format::Kind::kFloat, 4, 32}, 0, 16}},
                       .attachments = {{0, 0}},
                       .width = scene.size,
                       .height = scene.size,
                       .vertex_count = static_cast<uint32_t>(scene.positions.size() / 4)}};
}

std::string Picture(const std::string& body, const Scene& scene = {}) {
  return Spell(Interpreter().Run(DrawCase(body, scene)), kFloats);
}

TEST(Rasterizer, ShadesEachPixelOfARectangleOnce) {
  TestCase test_case =
      DrawCase("colour = p.x + 10 * p.y; atomicAdd(count, 1); float d = dFdx(colour);",
               {.size = 3, .globals = "layout(binding = 0) buffer B { uint count; };"});
  Bind(test_case, 0, Descriptor::Kind::kStorageBuffer, {"count", Bytes(4)});
  const Outcome outcome = Interpreter().Run(test_case);
  ASSERT_EQ(Spell(outcome, kFloats), "0 1 2 10 11 12 20 21 22");
  EXPECT_EQ(outcome.outputs[2].bytes, BytesOf<uint32_t>({9}));
  EXPECT_TRUE(outcome.outputs[2].certainty.empty());
}

TEST(Rasterizer, ACentreOnAnEdgeIsFragileIfItMattersWhoHasIt) {
  EXPECT_EQ(Picture("colour = first + 1;"), "1 4? 4? 4");
  Scene half;
  half.positions.resize(12);
  EXPECT_EQ(Picture("colour = 1;", half), "1 0? 0? 0");
}

TEST(Rasterizer, KnowsWhichWayATriangleFaces) {
  const std::string body = "colour = gl_FrontFacing ? 1 : 2;";
  EXPECT_EQ(Picture(body, {.size = 1, .positions = {-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1}}), "1");
  EXPECT_EQ(Picture(body, {.size = 1, .positions = {-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1}}), "2");
}

TEST(Rasterizer, InterpolatesWithPerspective) {
  EXPECT_EQ(Picture("colour = clip.x + 4 * clip.y;"), "-2.5~ -1.5~ 1.5~ 2.5~");
  // The centre has weights of 1/2, 1/4 and 1/4, so 1 / w is 1/2 + 1/8 + 1/16.
  const Scene tilted = {.size = 1, .positions = {-1, -1, 0, 1, -2, 6, 0, 2, 12, -4, 0, 4}};
  EXPECT_EQ(Picture("colour = clip.w;", tilted), "1.45455~");
  EXPECT_EQ(Picture("colour = gl_FragCoord.w;", tilted), "0.6875~");
}

TEST(Rasterizer, ClipsByDepth) {
  EXPECT_EQ(Picture("colour = 1;", {.positions = {-1, -1, -0.5, 1, -1, 3, -0.5, 1, 3, -1, 1.5, 1}}),
            "0 1 0 1");
}

TEST(Rasterizer, NeedsADefinedPositionInFrontOfTheEye) {
  EXPECT_THAT(Picture("", {.positions = std::vector<float>(12)}),
              IsUnsupported("w is not positive"));
  TestCase test_case = DrawCase("colour = 1;");
  test_case.shaders[0] =
      GlslShader(spv::ExecutionModel::Vertex, "void main() { gl_Position.xyw = vec3(1); }");
  EXPECT_THAT(Spell(Interpreter().Run(test_case), kFloats),
              IsUndefinedBehaviour("position of vertex 0"));
  test_case.shaders[0] =
      GlslShader(spv::ExecutionModel::Vertex, "void main() { gl_Position = vec4(1); }");
  EXPECT_EQ(Spell(Interpreter().Run(test_case), kFloats), "0 0 0 0");
}

TEST(Fragments, AnOutputThatIsNotWrittenIsUndefined) {
  EXPECT_EQ(Picture("if (p.x == 0) colour = 1;"), "1 _ 1 _");
}

TEST(Fragments, AreNamedInReports) {
  EXPECT_THAT(Picture("colour = 1 / (p.x + p.y - 2);"), IsUndefinedBehaviour("in fragment (1, 1)"));
}

TEST(Fragments, ACloseDecisionMakesOnlyItsPixelFragile) {
  EXPECT_EQ(Picture("colour = 1; if ((p.x + p.y) / 3.0 * 3.0 < 2.0) discard;"), "0 0 0 1?");
}

TEST(Derivatives, AreDifferencesWithinAQuad) {
  EXPECT_EQ(Picture("colour = dFdxFine(1.0 * p.x * (p.y + 2));"), "2 2 3 3");
  EXPECT_EQ(Picture("colour = dFdxCoarse(1.0 * p.x * (p.y + 2));"), "2~ 2~ 3~ 3~");
  EXPECT_EQ(Picture("colour = fwidth(1.0 * p.x - 4 * p.y);"), "5 5 5 5");
  EXPECT_EQ(Picture("colour = dFdy(1.0 * p.y * 7);", {.size = 1}), "7");
}

TEST(Derivatives, AreUndefinedUnderDivergenceButNotAfterIt) {
  EXPECT_EQ(Picture("colour = 5; if (p.x == 0) colour = dFdy(1.0 * p.y);"), "_ 5 _ 5");
  EXPECT_EQ(Picture("float x = 0; for (int i = 0; i < p.x; ++i) x += 3; colour = dFdx(x);"),
            "3 3 3 3");
}

TEST(Derivatives, SurviveDemotionButNotTermination) {
  EXPECT_EQ(Picture("if (p.x == 0) demote; colour = dFdx(1.0 * p.x * 2);"), "0 2 0 2");
  EXPECT_EQ(Picture("if (p.x == 0) terminateInvocation; colour = dFdx(1.0 * p.x * 2);"), "0 _ 0 _");
}

TEST(Derivatives, AreNeededForAnImplicitLevelOfDetail) {
  const auto sample = [](const std::string& body) {
    TestCase test_case = DrawCase(body, {.globals = "layout(binding = 0) uniform sampler2D t;"});
    Bind(test_case, 0, Descriptor::Kind::kCombinedImageSampler,
         {"t", BytesOf<float>({7}), kFloats, 1, 1});
    return Spell(Interpreter().Run(test_case), kFloats);
  };
  EXPECT_EQ(sample("colour = texture(t, clip.xy).r;"), "7 7 7 7");
  EXPECT_EQ(sample("colour = 1; if (p.y == 0) colour = texture(t, clip.xy).r;"), "_ _ 1 1");
  EXPECT_EQ(sample("colour = 1; if (p.y == 0) colour = textureLod(t, clip.xy, 0).r;"), "7 7 1 1");
}

// One pixel, whose depth is 0.25 where the attachment has 0.5. It gives the colour, the depth and
// how often the shader counted.
std::string DepthTested(const std::string& body, const std::string& globals = "",
                        CompareOp compare = CompareOp::kLess) {
  TestCase test_case =
      DrawCase("colour = 1; ++count;" + body,
               {.size = 1,
                .positions = {-1, -1, 0.25, 1, -1, 5, 0.25, 1, 5, -1, 0.25, 1},
                .globals = globals + "layout(binding = 0) buffer B { float count; };"});
  test_case.resources.push_back({"depths", BytesOf<float>({0.5}), ParseFormat("D32_SFLOAT"), 1, 1});
  std::get<Draw>(test_case.work).depth = {2, true, compare, true};
  Bind(test_case, 0, Descriptor::Kind::kStorageBuffer, {"count", Bytes(4)});
  Outcome outcome = Interpreter().Run(test_case);
  std::string text = Spell(outcome, kFloats);
  for (size_t i = 2; i < outcome.outputs.size(); ++i) {
    std::swap(outcome.outputs[0], outcome.outputs[i]);
    text += " " + Spell(outcome, kFloats);
  }
  return text;
}

TEST(DepthTest, FollowsTheShaderUnlessItAsksOtherwise) {
  const std::string early = "layout(early_fragment_tests) in;";
  EXPECT_EQ(DepthTested(""), "1 0.25~ 1");
  EXPECT_EQ(DepthTested("", "", CompareOp::kGreater), "0 0.5 1");
  EXPECT_EQ(DepthTested("", early, CompareOp::kGreater), "0 0.5 0");
  EXPECT_EQ(DepthTested("discard;"), "0 0.5 1");
  EXPECT_EQ(DepthTested("discard;", early), "0 0.25~ 1");
  EXPECT_EQ(DepthTested("gl_FragDepth = 0.125;"), "1 0.125 1");
  EXPECT_EQ(DepthTested("gl_FragDepth = 0.75;"), "0 0.5 1");
}

TEST(DepthTest, DoubtsWhatADriverMayDecideAnotherWay) {
  EXPECT_EQ(DepthTested("gl_FragDepth = gl_FragCoord.z * 2;"), "0? 0.5? 1");
  const std::string greater = "layout(depth_greater) out float gl_FragDepth;";
  EXPECT_EQ(DepthTested("gl_FragDepth = 0.375;", greater), "1 0.375 1");
  EXPECT_EQ(DepthTested("gl_FragDepth = 0.125;", greater), "1? 0.125? 1");
  EXPECT_EQ(DepthTested("gl_FragDepth = -1;"), "1? _ 1");
  EXPECT_EQ(DepthTested("if (p.x > 0) gl_FragDepth = 0;", "", CompareOp::kAlways), "1 _ 1");
}

}  // namespace
}  // namespace morph
