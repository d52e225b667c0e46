#include "execution/stored_case.h"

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

TEST(StoredCase, RefusesOtherBytes) {
  EXPECT_FALSE(ParseCase("").ok());
  EXPECT_FALSE(ParseCase("not a case").ok());
}

// These numbers are stored.
static_assert(static_cast<int>(Format::Kind::kFloat) == 4 &&
              static_cast<int>(Descriptor::Kind::kSampler) == 7 &&
              static_cast<int>(Draw::Topology::kTriangleFan) == 2 &&
              static_cast<int>(Sampler::Filter::kLinear) == 1 &&
              static_cast<int>(Sampler::Address::kClampToEdge) == 2);

}  // namespace
}  // namespace morph
