#include "execution/stored_case.h"

#include <cstdint>
#include <variant>

#include "execution/amber/writer.h"
#include "execution/inputs/generator.h"
#include "execution/test_shaders.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

void ExpectRoundTrip(const TestCase& test_case) {
  EXPECT_EQ(amber::WriteScript(ParseCase(SerializeCase(test_case)).value()).value(),
            amber::WriteScript(test_case).value());
}

TEST(StoredCase, KeepsADispatch) {
  TestCase test_case = ComputeCase(R"(
      layout(constant_id = 3) const uint k = 1;
      layout(binding = 0) buffer B { uint x; };
      void main() { x = k; })",
                                   {1, 2, 3, 4});
  test_case.shaders[0].specialization[3] = {9, 0, 0, 0};
  test_case.work = Dispatch{{2, 3, 4}};
  ExpectRoundTrip(test_case);
}

TEST(StoredCase, KeepsADraw) {
  TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(binding = 1) uniform sampler2D picture;
      layout(push_constant) uniform P { float scale; };
      layout(location = 0) in vec2 place;
      layout(location = 0) out vec4 colour;
      void main() { colour = scale * texture(picture, place); })"),
                                        {}, 1)
                           .value();
  ExpectRoundTrip(test_case);
  std::get<Draw>(test_case.work).topology = Draw::Topology::kTriangleFan;
  ExpectRoundTrip(test_case);
}

TEST(StoredCase, KeepsLevelsSamplersAndDepths) {
  TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(binding = 0) uniform sampler2DShadow t;
      void main() { gl_FragDepth = textureLod(t, vec3(0.5), 1); })"),
                                        {}, 1, {.style = {.has_mip_levels = true}})
                           .value();
  test_case.descriptors[0].sampler.max_lod = 0;
  test_case.descriptors[0].sampler.border = Sampler::Border::kIntOpaqueBlack;
  DepthState& depth = std::get<Draw>(test_case.work).depth;
  depth = {depth.attachment,
           true,
           CompareOp::kEqual,
           true,
           true,
           DepthState::Excess::kClampedToUnit,
           0.25,
           0.5,
           1,
           2,
           3};
  const TestCase read = ParseCase(SerializeCase(test_case)).value();
  EXPECT_EQ(std::get<Draw>(read.work).depth, depth);
  EXPECT_EQ(read.resources.back().levels, 6);
  EXPECT_EQ(read.resources.back().format, test_case.resources.back().format);
  EXPECT_EQ(read.descriptors[0].sampler.compare, CompareOp::kLessOrEqual);
  EXPECT_EQ(read.descriptors[0].sampler.max_lod, 0);
  EXPECT_EQ(read.descriptors[0].sampler.border, Sampler::Border::kIntOpaqueBlack);

  for (const uint32_t levels : {5U, 7U, 4'000'000'000U}) {
    test_case.resources.back().levels = levels;
    EXPECT_FALSE(ParseCase(SerializeCase(test_case)).ok()) << levels;
  }
}

TEST(StoredCase, RefusesOtherBytes) {
  EXPECT_FALSE(ParseCase("").ok());
  EXPECT_FALSE(ParseCase("not a case").ok());
}

// These numbers are stored.
static_assert(static_cast<int>(Format::Kind::kFloat) == 4 &&
              static_cast<int>(Descriptor::Kind::kSampler) == 7 &&
              static_cast<int>(Draw::Topology::kTriangleFan) == 2 &&
              static_cast<int>(Sampler::Filter::kLinear) == 1 &&
              static_cast<int>(Sampler::Address::kClampToBorder) == 3 &&
              static_cast<int>(Format::Packing::kD24UnormS8Uint) == 14 &&
              static_cast<int>(DepthState::Excess::kKeptInFloats) == 2);

}  // namespace
}  // namespace morph
