#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "execution/format.h"
#include "execution/interpreter/tests/harness.h"
#include "execution/mip_levels.h"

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

TEST(Sampling, ComparesAsTheSamplerSaysAndOnlyThen) {
  const auto run = [](const std::string& type, const std::string& expression,
                      const Sampler& sampler) {
    TestCase test_case =
        GlslCase("o[0] = " + expression + ";",
                 {.type = "float", .globals = "layout(binding = 1) uniform " + type + " t;"});
    Bind(test_case, 1, Kind::kCombinedImageSampler,
         {"depths", BytesOf<uint16_t>({0x8000}), ParseFormat("D16_UNORM"), 1, 1})
        .sampler = sampler;
    return Spell(Interpreter().Run(test_case), kFloats);
  };
  const auto compare = [&](const std::string& reference, const Sampler& sampler) {
    return run("sampler2DShadow", "textureLod(t, vec3(0.5, 0.5, " + reference + "), 0)", sampler);
  };
  EXPECT_EQ(compare("0.25", {.compare = CompareOp::kLess}), "1");
  EXPECT_EQ(compare("0.25", {.compare = CompareOp::kGreaterOrEqual}), "0");
  // The reference is less than a step of the format away.
  EXPECT_EQ(compare("0.5", {.compare = CompareOp::kLess}), "1?");
  EXPECT_EQ(compare("0.25", {}), "_");
  EXPECT_EQ(run("sampler2D", "textureLod(t, vec2(0.5), 0).r", {.compare = CompareOp::kLess}), "_");
}

TEST(Sampling, BordersReplaceTheChannelsOfTheFormat) {
  const auto outside = [](Sampler::Border border) {
    return Sample("textureLod(t, vec2(1.25, 0.25), 0)",
                  {.address_u = Address::kClampToBorder, .border = border}, 4);
  };
  EXPECT_EQ(outside(Sampler::Border::kFloatOpaqueWhite), "1 0 0 1");
  EXPECT_EQ(outside(Sampler::Border::kFloatTransparentBlack), "0 0 0 1");
  EXPECT_EQ(outside(Sampler::Border::kIntOpaqueWhite), "_ _ _ _");
}

// It is 16 texels across, and every texel of level N is N.
Resource Pyramid(uint32_t depth = 1) {
  Resource image = {"pyramid", {}, kFloats, 16, 16, depth};
  image.levels = MostLevels(image);
  std::vector<float> texels;
  for (uint32_t level = 0; level < image.levels; ++level) {
    texels.resize(TexelsBefore(image, level + 1), static_cast<float>(level));
  }
  image.bytes = BytesOf(texels);
  return image;
}

std::string SampleLevels(const std::string& expression, const Sampler& sampler = {},
                         const std::string& type = "sampler2D", uint32_t depth = 1) {
  TestCase test_case =
      GlslCase("o[0] = " + expression + ";",
               {.type = "float", .globals = "layout(binding = 1) uniform " + type + " t;"});
  Bind(test_case, 1, Kind::kCombinedImageSampler, Pyramid(depth)).sampler = sampler;
  return Spell(Interpreter().Run(test_case), kFloats);
}

TEST(MipLevels, AreFetchedAndMeasured) {
  EXPECT_EQ(SampleLevels("texelFetch(t, ivec2(3), 2).r"), "2");
  for (const char* outside : {"texelFetch(t, ivec2(4), 2).r", "texelFetch(t, ivec2(0), 5).r"}) {
    EXPECT_THAT(SampleLevels(outside), IsUndefinedBehaviour("a read outside an image"));
  }
  EXPECT_EQ(SampleLevels("textureSize(t, 3).x * 10 + textureQueryLevels(t)"), "25");
  EXPECT_EQ(SampleLevels("textureSize(t, 5).x"), "_");
  EXPECT_EQ(SampleLevels("textureSize(t, 1).z", {}, "sampler3D", 6), "3");
  EXPECT_EQ(SampleLevels("textureSize(t, 1).z", {}, "sampler2DArray", 6), "6");
  EXPECT_EQ(SampleLevels("textureGather(t, vec2(0.5)).r"), "0");
}

TEST(MipLevels, AnExplicitLodIsRoundedAndClamped) {
  const auto at = [](const std::string& lod, const Sampler& sampler = {}) {
    return SampleLevels("textureLod(t, vec2(0.5), " + lod + ").r", sampler);
  };
  EXPECT_EQ(at("1.25"), "1");
  EXPECT_EQ(at("1.75"), "2");
  EXPECT_EQ(at("1.5"), "1?");
  EXPECT_EQ(at("1.53"), "2?");
  EXPECT_EQ(at("-3"), "0");
  EXPECT_EQ(at("9"), "4");
  EXPECT_EQ(at("9", {.max_lod = 2}), "2");
  EXPECT_EQ(at("0", {.min_lod = 3}), "3");
  EXPECT_EQ(at("float(textureSize(t, 0).x) / 0 * 0"), "0?");
}

// Along one axis a driver's level of detail may be a half higher, and along two, one and a half.
TEST(MipLevels, GradientsLeaveARange) {
  const auto with = [](const std::string& texels) {
    return SampleLevels("textureGrad(t, vec2(0.5), vec2(" + texels + ") / 16, vec2(0)).r");
  };
  EXPECT_EQ(with("0, 0"), "0");
  EXPECT_EQ(with("0.25, 0.25"), "0");
  EXPECT_EQ(with("3.375, 0"), "2");
  EXPECT_EQ(with("4, 0"), "2?");
  EXPECT_EQ(with("3.375, 3.375"), "2?");
  EXPECT_EQ(with("0, 32"), "4");
  const auto on_cube = [](const std::string& gradient) {
    return SampleLevels("textureGrad(t, vec3(1, 0.25, 0), vec3(" + gradient + "), vec3(0)).r", {},
                        "samplerCube", 6);
  };
  EXPECT_EQ(on_cube("0, 0, 3.375 / 8"), "2");
  // It runs along the direction, and so does not move on the face.
  EXPECT_EQ(on_cube("1, 0.25, 0"), "0?");
}

// The top left pixel of a picture of 2 by 2, where `at` moves one texel for each pixel across.
std::string ShadeLevels(const std::string& expression) {
  TestCase test_case = {{GlslShader(spv::ExecutionModel::Vertex, R"(void main() {
        gl_Position = vec4(gl_VertexIndex == 1 ? 5 : -1, gl_VertexIndex == 2 ? 5 : -1, 0, 1); })"),
                         GlslShader(spv::ExecutionModel::Fragment, R"(
        layout(binding = 1) uniform sampler2D t;
        layout(location = 0) out float c;
        void main() { vec2 at = vec2(gl_FragCoord.x / 16, 0.5); c = )" +
                                                                       expression + "; }")},
                        {{"picture", Bytes(16), kFloats, 2, 2}}};
  test_case.work = Draw{.attachments = {{0, 0}}, .width = 2, .height = 2, .vertex_count = 3};
  Bind(test_case, 1, Kind::kCombinedImageSampler, Pyramid());
  const std::string pixels = Spell(Interpreter().Run(test_case), kFloats);
  return pixels.substr(0, pixels.find(' '));
}

TEST(MipLevels, DerivativesChooseOne) {
  EXPECT_EQ(ShadeLevels("texture(t, at / 2).r"), "0");
  EXPECT_EQ(ShadeLevels("texture(t, at * 3.375).r"), "2");
  EXPECT_EQ(ShadeLevels("texture(t, at * 4).r"), "2?");
  EXPECT_EQ(ShadeLevels("textureProj(t, vec3(at * 6.75, 2)).r"), "2");
  EXPECT_EQ(ShadeLevels("texture(t, at, 1.75).r"), "2");
  // A device may clamp a bias to 2.
  EXPECT_EQ(ShadeLevels("texture(t, at, 9).r"), "4?");
  EXPECT_EQ(ShadeLevels("textureQueryLod(t, at * 4).y"), "2~");
  EXPECT_EQ(ShadeLevels("textureQueryLod(t, at / 4).x"), "0~");
  EXPECT_THAT(ShadeLevels("textureQueryLod(t, vec2(0.5)).y"), testing::EndsWith("?"));
}

TEST(StorageImages, PackChannelsIntoWords) {
  const auto write = [](const std::string& layout, const char* format, const std::string& colour) {
    return Write("layout(binding = 1, " + layout + ") uniform image2D image;", *ParseFormat(format),
                 "imageStore(image, ivec2(0), vec4(" + colour +
                     "));"
                     "imageStore(image, ivec2(1, 0), imageLoad(image, ivec2(0)).zyxw);");
  };
  constexpr const char* kUnorm = "A2B10G10R10_UNORM_PACK32";
  EXPECT_EQ(write("rgb10_a2", kUnorm, "1, 0, 0, 0"), "1023 1072693248");
  EXPECT_THAT(write("rgb10_a2", kUnorm, "0.25, 0, 0, 0"), testing::StartsWith("256~ "));
  constexpr const char* kUfloat = "B10G11R11_UFLOAT_PACK32";
  // A 1 is 15 << 6 in red, and 15 << 27 in blue.
  EXPECT_EQ(write("r11f_g11f_b10f", kUfloat, "1, -3, 0, 0"), "960 2013265920");
  EXPECT_THAT(write("r11f_g11f_b10f", kUfloat, "1.001, 0, 0, 0"), testing::StartsWith("960~ "));
  EXPECT_THAT(write("r11f_g11f_b10f", kUfloat, "1e6, 0, 0, 0"), testing::StartsWith("1983? "));
}

TEST(Sampling, DecodesSrgbButForAlpha) {
  TestCase test_case =
      GlslCase("vec4 v = texelFetch(t, ivec2(0), 0); o[0] = uint(v.r * 20); o[1] = uint(v.a * 20);",
               {.outputs = 2, .globals = "layout(binding = 1) uniform sampler2D t;"});
  Bind(test_case, 1, Kind::kCombinedImageSampler,
       {"grey", Bytes(4, 130), ParseFormat("R8G8B8A8_SRGB"), 1, 1});
  EXPECT_EQ(Spell(Interpreter().Run(test_case), kUints), "4 10");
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
