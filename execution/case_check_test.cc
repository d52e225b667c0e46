#include "execution/case_check.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "execution/block_layout.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::HasSubstr;
using Kind = Descriptor::Kind;

constexpr std::string_view kStore =
    "layout(binding = 0) buffer B { int x; } b; void main() { b.x = 1; }";

std::string Verdict(const TestCase& test_case) { return CheckCase(test_case).status().ToString(); }

TEST(CheckCase, NeedsWhatTheShaderUses) {
  TestCase test_case = ComputeCase(kStore, Bytes(4));
  EXPECT_EQ(Verdict(test_case), "OK");
  test_case.descriptors[0].kind = Kind::kUniformBuffer;
  EXPECT_THAT(Verdict(test_case),
              HasSubstr("it is a storage buffer, but a uniform buffer is bound"));
  test_case.descriptors.clear();
  EXPECT_EQ(Verdict(test_case), "INVALID_ARGUMENT: 'b' (set 0, binding 0): nothing is bound to it");
}

TEST(CheckCase, IgnoresWhatTheShaderOnlyDeclares) {
  EXPECT_EQ(
      Verdict(ComputeCase("layout(binding = 4) uniform sampler2DMS t; void main() {}", Bytes(4))),
      "OK");
}

TEST(CheckCase, FollowsCalls) {
  EXPECT_THAT(Verdict(ComputeCase(R"(layout(binding = 1) buffer B { int x; } b;
                                     void inner() { b.x = 1; }
                                     void outer() { inner(); }
                                     void main() { outer(); })",
                                  Bytes(4))),
              HasSubstr("binding 1): nothing is bound"));
}

TEST(CheckCase, RefusesOtherMisfits) {
  const auto changed = [](auto change) {
    TestCase test_case = ComputeCase(kStore, Bytes(4));
    change(test_case);
    return Verdict(test_case);
  };
  EXPECT_THAT(changed([](TestCase& c) { c.descriptors[0].resource = 1; }),
              HasSubstr("no resource 1"));
  EXPECT_THAT(changed([](TestCase& c) { c.descriptors[0].range = 8; }),
              HasSubstr("passes its end"));
  EXPECT_THAT(changed([](TestCase& c) { c.resources[0].bytes.clear(); }), HasSubstr("is empty"));
  EXPECT_THAT(changed([](TestCase& c) { c.work = Draw(); }), HasSubstr("a draw takes"));
  EXPECT_THAT(changed([](TestCase& c) { c.shaders[0].entry_point = "f"; }),
              HasSubstr("no GLCompute entry point 'f'"));
  EXPECT_THAT(
      Verdict(ComputeCase(
          "layout(binding = 0) buffer B { int x; } b[2]; void main() { b[1].x = 1; }", Bytes(4))),
      HasSubstr("an element of the array is not bound"));
}

TEST(CheckCase, HoldsAnImageToItsDeclaration) {
  TestCase test_case = ComputeCase(
      "layout(binding = 0, rg16ui) uniform uimage2D i; void main() { imageStore(i, ivec2(0), "
      "uvec4(1)); }",
      Bytes(8));
  test_case.descriptors[0].kind = Kind::kStorageImage;
  Resource& image = test_case.resources[0];
  image = {"data", Bytes(8), Format{Format::Kind::kUint, 2, 16}, 2, 1};
  EXPECT_EQ(Verdict(test_case), "OK");
  image = {"data", Bytes(8), Format{Format::Kind::kUint, 1, 32}, 2, 1};
  EXPECT_THAT(Verdict(test_case), HasSubstr("it is declared Rg16ui, but 'data' is R32_UINT"));
  image = {"data", Bytes(8), Format{Format::Kind::kUint, 2, 16}, 1, 1, 2};
  EXPECT_THAT(Verdict(test_case), HasSubstr("it is declared 2D, but 'data' is 1 by 1 by 2"));
  image.depth = 1;
  EXPECT_THAT(Verdict(test_case), HasSubstr("has 8 bytes, which are not 1 by 1 by 1 texels"));
}

TEST(CheckCase, RefusesSpecializationsThatDoNotFit) {
  TestCase test_case = ComputeCase("layout(local_size_x_id = 1) in; void main() {}", Bytes(4));
  const auto specialized = [&](Bytes value) {
    test_case.shaders[0].specialization[1] = std::move(value);
    return Verdict(test_case);
  };
  EXPECT_EQ(specialized(BytesOf<int>({2})), "OK");
  EXPECT_THAT(specialized(BytesOf<int>({0})), HasSubstr("the workgroup has a size of 0"));
  EXPECT_THAT(specialized(Bytes(8)), HasSubstr("constant 1 takes 4 bytes, not 8"));
}

TEST(Reflect, SpecializesSizes) {
  Shader shader = {.words = ComputeModule(R"(
      layout(constant_id = 0) const int kCount = 2;
      layout(local_size_x_id = 1, local_size_y = 3) in;
      layout(binding = 0) buffer B { int x[2 * kCount + 1]; } b;
      void main() { b.x[0] = 1; })")};
  shader.specialization = {{0, BytesOf<int>({5})}, {1, BytesOf<int>({7})}};
  const absl::StatusOr<ShaderInterface> interface = Reflect(shader);
  ASSERT_TRUE(interface.ok()) << interface.status();
  EXPECT_EQ(interface->workgroup_size, (std::array<uint32_t, 3>{7, 3, 1}));
  EXPECT_EQ(BlockPart(interface->bindings.at(0).type, 0).End(), 44U);
}

}  // namespace
}  // namespace morph
