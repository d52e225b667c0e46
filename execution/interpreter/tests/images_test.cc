#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "execution/interpreter/tests/harness.h"

namespace morph {
namespace {

using Kind = Descriptor::Kind;
using Address = Sampler::Address;

// 1 2
// 3 4
Resource Square() { return {"square", BytesOf<float>({1, 2, 3, 4}), kFloats, 2, 2}; }

std::string Sample(const std::string& expression, const Sampler& sampler = {},
                   uint32_t components = 1) {
  TestCase test_case = GlslCase(
      "vec4 v = vec4(" + expression + "); for (int i = 0; i < o.length(); ++i) o[i] = v[i];",
      {.outputs = components,
       .type = "float",
       .globals = "layout(binding = 1) uniform sampler2D t;"});
  Bind(test_case, 1, Kind::kCombinedImageSampler, Square()).sampler = sampler;
  return Spell(Interpreter().Run(test_case), kFloats);
}

// Runs a body on `image`, which is 2 by 1, and gives what the image then holds.
std::string Write(const std::string& declaration, const Format& format, const std::string& body,
                  uint32_t invocations = 1) {
  TestCase test_case = GlslCase(body, {.invocations = invocations, .globals = declaration});
  test_case.resources[0] = {"image", Bytes(size_t{2} * format.size()), format, 2, 1};
  test_case.descriptors[0].binding = 1;
  test_case.descriptors[0].kind = declaration.find("Buffer") != std::string::npos
                                      ? Kind::kStorageTexelBuffer
                                      : Kind::kStorageImage;
  return Spell(Interpreter().Run(test_case), format);
}

TEST(Sampling, NearestFillsInMissingComponents) {
  EXPECT_EQ(Sample("textureLod(t, vec2(0.75, 0.25), 0)", {}, 4), "2 0 0 1");
  EXPECT_EQ(Sample("textureLodOffset(t, vec2(0.25), 0, ivec2(0, 1))"), "3");
  EXPECT_EQ(Sample("textureProjLod(t, vec3(3, 3, 4), 0)"), "4");
}

TEST(Sampling, NearestIsFragileBetweenTexelsThatDiffer) {
  EXPECT_EQ(Sample("textureLod(t, vec2(0.5, 0.25), 0)", {}, 2), "2? 0");
  EXPECT_EQ(Sample("textureLod(t, vec2(0, 0.25), 0)", {.address_u = Address::kClampToEdge}), "1");
}

TEST(Sampling, AddressModes) {
  const std::string row = R"(
      textureLod(t, vec2(-0.75, 0.25), 0).r, textureLod(t, vec2(-0.25, 0.25), 0).r,
      textureLod(t, vec2(1.25, 0.25), 0).r, textureLod(t, vec2(1.75, 0.25), 0).r)";
  EXPECT_EQ(Sample(row, {.address_u = Address::kRepeat}, 4), "1 2 1 2");
  EXPECT_EQ(Sample(row, {.address_u = Address::kMirroredRepeat}, 4), "2 1 2 1");
  EXPECT_EQ(Sample(row, {.address_u = Address::kClampToEdge}, 4), "1 1 2 2");
}

TEST(Sampling, LinearWeighsFourTexels) {
  EXPECT_EQ(Sample("textureLod(t, vec2(0.375, 0.5), 0)", {.filter = Sampler::Filter::kLinear}, 4),
            "2.25~ 0 0 1");
}

TEST(Sampling, GatherFetchAndQueries) {
  EXPECT_EQ(Sample("textureGather(t, vec2(0.5))", {}, 4), "3 4 2 1");
  EXPECT_EQ(Sample("texelFetch(t, ivec2(0, 1), 0)", {}, 1), "3");
  for (const char* outside : {"texelFetch(t, ivec2(2, 0), 0)", "texelFetch(t, ivec2(0), 1)"}) {
    EXPECT_THAT(Sample(outside, {}, 1), IsUndefinedBehaviour("a read outside an image"));
  }
  EXPECT_EQ(Sample("textureSize(t, 0), textureQueryLevels(t), 0", {}, 3), "2 2 1");
}

TEST(Sampling, TakesASeparateSampler) {
  TestCase test_case = GlslCase("o[0] = textureLod(sampler2D(t, s), vec2(-0.25, 0.75), 0).r;",
                                {.type = "float", .globals = R"(
      layout(binding = 1) uniform texture2D t;
      layout(binding = 2) uniform sampler s;)"});
  Bind(test_case, 1, Kind::kSampledImage, Square());
  EXPECT_THAT(Spell(Interpreter().Run(test_case), kFloats), IsBadCase("no sampler"));
  test_case.descriptors.push_back({.kind = Kind::kSampler, .binding = 2});
  EXPECT_EQ(Spell(Interpreter().Run(test_case), kFloats), "4");
}

// Of an image of 2 by 2 texels in each slice, which count up from 0.
std::string SampleDeep(const std::string& type, uint32_t depth, const std::string& expression,
                       const Sampler& sampler = {}) {
  TestCase test_case =
      GlslCase("o[0] = " + expression + ";",
               {.type = "float", .globals = "layout(binding = 1) uniform " + type + " t;"});
  std::vector<float> texels(size_t{4} * depth);
  std::iota(texels.begin(), texels.end(), 0.0F);
  Bind(test_case, 1, Kind::kCombinedImageSampler, {"deep", BytesOf(texels), kFloats, 2, 2, depth})
      .sampler = sampler;
  return Spell(Interpreter().Run(test_case), kFloats);
}

TEST(Sampling, FiltersBetweenSlicesButNotBetweenLayers) {
  const Sampler linear = {.filter = Sampler::Filter::kLinear};
  EXPECT_EQ(SampleDeep("sampler3D", 2, "textureLod(t, vec3(0.25, 0.25, 0.5), 0).r", linear), "2~");
  EXPECT_EQ(SampleDeep("sampler3D", 2, "textureLod(t, vec3(0.75, 0.25, -0.25), 0).r"), "5");
  EXPECT_EQ(SampleDeep("sampler2DArray", 3, "textureLod(t, vec3(0.25, 0.25, 0.7), 0).r", linear),
            "4~");
  EXPECT_EQ(SampleDeep("sampler2DArray", 3, "textureLod(t, vec3(0.25, 0.25, 9), 0).r"), "8");
  EXPECT_EQ(SampleDeep("sampler2DArray", 3, "textureLod(t, vec3(0.25, 0.25, 0.5), 0).r"), "0?");
  EXPECT_EQ(SampleDeep("sampler2DArray", 3, "texelFetch(t, ivec3(1, 0, 2), 0).r"), "9");
}

TEST(Sampling, CubesChooseAFace) {
  const auto towards = [](const std::string& direction, const Sampler& sampler = {}) {
    return SampleDeep("samplerCube", 6, "textureLod(t, vec3(" + direction + "), 0).r", sampler);
  };
  EXPECT_EQ(towards("2, 1, 1"), "0");
  EXPECT_EQ(towards("-2, 1, 1"), "5");
  EXPECT_EQ(towards("1, 2, 1"), "11");
  EXPECT_EQ(towards("1, -2, 1"), "13");
  EXPECT_EQ(towards("1, 1, 2"), "17");
  EXPECT_EQ(towards("1, 1, -2"), "20");
  EXPECT_EQ(towards("2, 1, 2"), "17?");
  // Three parts of 17.5, from texels 17 and 19, to one of 0.5, from 0 and 2 over the edge.
  EXPECT_EQ(towards("3, 1, 4", {.filter = Sampler::Filter::kLinear}), "13.25~");
  EXPECT_EQ(SampleDeep("samplerCubeArray", 12, "textureLod(t, vec4(2, 1, 1, 1), 0).r"), "24");
  EXPECT_EQ(SampleDeep("samplerCubeArray", 12, "textureSize(t, 0).z"), "2");
  EXPECT_THAT(SampleDeep("samplerCube", 5, "textureSize(t, 0).x"), IsBadCase("cubes"));
}

TEST(Sampling, SamplesAreHeldAsLayers) {
  EXPECT_EQ(SampleDeep("sampler2DMS", 4, "texelFetch(t, ivec2(1, 0), 2).r"), "9");
  EXPECT_EQ(SampleDeep("sampler2DMSArray", 8, "texelFetch(t, ivec3(0, 0, 1), 3).r"), "28");
  EXPECT_EQ(SampleDeep("sampler2DMSArray", 8, "textureSize(t).z * 10 + textureSamples(t)"), "24");
  EXPECT_THAT(SampleDeep("sampler2DMSArray", 8, "texelFetch(t, ivec3(0), 4).r"),
              IsUndefinedBehaviour("a read outside an image"));
  EXPECT_THAT(SampleDeep("sampler2DMS", 1, "texelFetch(t, ivec2(0), 0).r"), IsBadCase("4 samples"));
}

TEST(Sampling, ComparesDepths) {
  const auto compare = [](const std::string& reference, const Sampler& sampler = {}) {
    return SampleDeep("sampler2DShadow", 1, "textureLod(t, vec3(0.75, 0.25, " + reference + "), 0)",
                      sampler);
  };
  EXPECT_EQ(compare("0.5"), "1");
  EXPECT_EQ(compare("1"), "1");
  EXPECT_EQ(compare("1.5"), "0");
  EXPECT_THAT(compare("exp(float(zero))"), testing::EndsWith("?"));
  EXPECT_THAT(compare("1", {.filter = Sampler::Filter::kLinear}),
              IsUnsupported("depth comparison"));
}

TEST(StorageImages, ConvertToTheirFormat) {
  EXPECT_EQ(Write("layout(binding = 1, rgba8) uniform image2D image;", {},
                  "imageStore(image, ivec2(1, 0), vec4(-1, 0.25, 1, 2));"),
            "0 0 0 0 0 64~ 255 255");
  EXPECT_EQ(
      Write("layout(binding = 1, rg8i) uniform iimage2D image;", {Format::Kind::kSint, 2, 8}, R"(
      imageStore(image, ivec2(0), ivec4(-128, 128, 0, 0));
      imageStore(image, ivec2(1, 0), imageLoad(image, ivec2(0)).xwww / 2);)"),
      "-128 _ -64 0");
}

TEST(StorageImages, IgnoreWritesOutsideButTexelBuffersDoNot) {
  const std::string image = "layout(binding = 1, r32ui) uniform uimage2D image;";
  EXPECT_EQ(Write(image, kUints, "imageStore(image, ivec2(2, 0), uvec4(1));"), "0 0");
  EXPECT_THAT(Write(image, kUints, "imageAtomicAdd(image, ivec2(0, -1), 1);"),
              IsUndefinedBehaviour("outside an image"));
  const std::string buffer = "layout(binding = 1, r32ui) uniform uimageBuffer image;";
  EXPECT_THAT(Write(buffer, kUints, "imageStore(image, 2, uvec4(1));"),
              IsUndefinedBehaviour("texel 2"));
  EXPECT_EQ(Write(buffer, kUints, "imageStore(image, 1, uvec4(1));"), "0 1");
}

TEST(StorageImages, RaceUnlessAtomic) {
  const std::string image = "layout(binding = 1, r32ui) uniform uimage2D image;";
  EXPECT_THAT(Write(image, kUints, "imageStore(image, ivec2(0), uvec4(id));", 2),
              IsUndefinedBehaviour("data race"));
  EXPECT_EQ(Write(image, kUints, "imageAtomicAdd(image, ivec2(id % 2, 0), id);", 4), "2 4");
}

}  // namespace
}  // namespace morph
