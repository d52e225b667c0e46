#include "execution/amber/runner.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/io/files.h"
#include "execution/amber/reader.h"
#include "execution/interpreter/interpreter.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::amber {
namespace {

using ::testing::HasSubstr;

// Empty if it passes.
std::string Faults(std::string_view text, Executor& executor) {
  const absl::StatusOr<Script> script = ParseScript("t", text);
  if (!script.ok()) return std::string(script.status().message());
  const ScriptResult result = RunScript(*script, executor);
  return absl::StrCat(absl::StrJoin(result.failures, "\n"), result.outcome.message);
}

std::string Interpreted(std::string_view text) {
  Interpreter interpreter;
  return Faults(text, interpreter);
}

TEST(Expect, ComparesValues) {
  const auto check = [](std::string_view expectation) {
    return Interpreted(
        absl::StrCat("BUFFER b DATA_TYPE vec2<float> DATA 100 -2 END\nEXPECT b ", expectation));
  };
  for (const char* holds :
       {"IDX 0 EQ 100 -2", "IDX 4 NE 2", "IDX 0 LT 101", "IDX 0 LE 100", "IDX 4 GT -3",
        "IDX 4 GE -2", "IDX 0 TOLERANCE 1 EQ 99 -3", "IDX 0 TOLERANCE 25 % 0 EQ 80 -2.1"}) {
    EXPECT_EQ(check(holds), "") << holds;
  }
  for (const char* fails : {"IDX 4 NE -2", "IDX 0 LT 100", "IDX 0 LE 99", "IDX 4 GT -2",
                            "IDX 4 GE -1", "IDX 0 TOLERANCE 1 EQ 98.9", "IDX 0 TOLERANCE 25% EQ 79",
                            "IDX 0 TOLERANCE 0 25% EQ 100 -2.1", "IDX 0 TOLERANCE 5% EQ inf"}) {
    EXPECT_THAT(check(fails), HasSubstr("but got")) << fails;
  }
  EXPECT_EQ(check("IDX 0 EQ 100 2"), "t:2: 'b', offset 4: expected 2, but got -2");
  EXPECT_EQ(check("IDX 4 EQ -2 0"), "the values pass the end of 'b', which has 8 bytes");
}

TEST(Expect, AllowsAFloatAMillionthOfAPercent) {
  const std::string third =
      "BUFFER d DATA_TYPE double DATA 0.3333333333333333 END\nEXPECT d IDX 0 ";
  EXPECT_EQ(Interpreted(third + "EQ 0.333333333333"), "");
  EXPECT_EQ(Interpreted(third + "NE 0.3333333"), "");
  for (const char* fails : {"EQ 0.3333333", "NE 0.333333333333", "TOLERANCE 0 EQ 0.333333333333"}) {
    EXPECT_THAT(Interpreted(third + fails), HasSubstr("but got")) << fails;
  }
}

TEST(Expect, ComparesHalvesAsFloats) {
  const std::string halves = R"(BUFFER bits DATA_TYPE uint16 DATA 0x2E66 1 END
      BUFFER h DATA_TYPE float16 SIZE 2 FILL 0
      COPY bits TO h
      EXPECT h )";
  EXPECT_EQ(Interpreted(halves + "IDX 0 EQ 0.0999755859375 0"), "");
  EXPECT_EQ(Interpreted(halves + "IDX 0 EQ 0.1"),
            "t:4: 'h', offset 0: expected 0.1, but got 0.099975586");
}

TEST(Expect, ComparesHistograms) {
  const auto check = [](std::string_view texels, std::string_view limit) {
    return Interpreted(
        absl::StrCat("IMAGE a FORMAT B8G8R8A8_UNORM WIDTH 2 DATA 0 1 2 3  200 1 2 9 END\n",
                     "IMAGE b FORMAT B8G8R8A8_UNORM WIDTH 2 DATA ", texels, " END\n",
                     "EXPECT a EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE ", limit));
  };
  EXPECT_EQ(check("200 1 2 3  0 1 2 9", "0"), "");
  // Half of the worst channel moves by 128 of 256 levels.
  EXPECT_EQ(check("128 1 2 3  200 9 2 9", "0.25"), "");
  EXPECT_EQ(check("128 1 2 3  200 9 2 9", "0.24"),
            "t:3: 'a': expected a distance between histograms of at most 0.24, but got 0.25");
  EXPECT_THAT(
      Interpreted(
          "BUFFER a DATA_TYPE float DATA 1 END\nEXPECT a EQ_HISTOGRAM_EMD_BUFFER a TOLERANCE 1"),
      HasSubstr("four unsigned channels"));
}

TEST(Expect, EqualBuffersHaveEqualPadding) {
  EXPECT_EQ(Interpreted(R"(BUFFER four DATA_TYPE vec4<int32> DATA 1 2 3 4 END
      BUFFER a DATA_TYPE vec3<int32> DATA 1 2 3 END
      BUFFER b DATA_TYPE vec3<int32> DATA 1 2 3 END
      COPY four TO a
      EXPECT a EQ_BUFFER b)"),
            "t:5: 'a', offset 12: expected 0, but got 4");
}

TEST(Clear, TakesTheColourOfTheMomentAsFloats) {
  EXPECT_EQ(Interpreted(R"(BUFFER whole FORMAT R32_UINT
      PIPELINE graphics p
        FRAMEBUFFER_SIZE 1 1
        BIND BUFFER whole AS color LOCATION 0
      END
      REPEAT 2
        CLEAR p
        CLEAR_COLOR p 255 0 0 0
      END
      EXPECT whole IDX 0 EQ 0x3F800000)"),
            "");
}

TEST(Expect, TellsApartIntegersThatADoubleCannot) {
  EXPECT_NE(Interpreted("BUFFER b DATA_TYPE uint64 DATA 18446744073709551615 END\n"
                        "EXPECT b IDX 0 EQ 18446744073709551614"),
            "");
}

TEST(Expect, ComparesBuffers) {
  const std::string buffers =
      "BUFFER a DATA_TYPE int32 DATA 1 2 3 4 END\nBUFFER b DATA_TYPE int32 DATA 1 2 3 8 END\n"
      "BUFFER c DATA_TYPE float DATA 1 2 3 4 END\n";
  EXPECT_EQ(Interpreted(buffers + "EXPECT a EQ_BUFFER b"),
            "t:4: 'a', offset 12: expected 8, but got 4");
  EXPECT_EQ(Interpreted(buffers + "COPY b TO a\nEXPECT a EQ_BUFFER b"), "");
  EXPECT_EQ(Interpreted(buffers + "EXPECT a RMSE_BUFFER b TOLERANCE 2"), "");
  EXPECT_THAT(Interpreted(buffers + "EXPECT a RMSE_BUFFER b TOLERANCE 1.9"),
              HasSubstr("but got 2"));
  EXPECT_EQ(Interpreted(buffers + "EXPECT a EQ_BUFFER c"), "'a' and 'c' differ in type or size");
}

TEST(Expect, ComparesColours) {
  const std::string image =
      "IMAGE i FORMAT B8G8R8A8_UNORM WIDTH 2 HEIGHT 1 DATA 0 0 0 0 10 20 200 255 END\n";
  EXPECT_EQ(Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGBA 200 20 10 255"), "");
  EXPECT_EQ(Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGB 201 20 10"),
            "t:2: 'i', offset 6: expected 201, but got 200");
  EXPECT_EQ(Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGB 201 20 10 TOLERANCE 1%"), "");
  // The percentage is of what is found, and three tolerances are not one for each channel.
  EXPECT_EQ(Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGB 110 20 10 TOLERANCE 50%"), "");
  EXPECT_EQ(Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGB 200 30 10 TOLERANCE 0.1 0 0"),
            "");
  EXPECT_THAT(
      Interpreted(image + "EXPECT i IDX 1 0 SIZE 1 1 EQ_RGBA 200 30 10 255 TOLERANCE 1 0 1 1"),
      HasSubstr("expected 30, but got 20"));
  EXPECT_THAT(Interpreted(image + "EXPECT i IDX 1 0 SIZE 2 1 EQ_RGB 0 0 0"),
              HasSubstr("passes the edge"));
}

// `body` sees the storage buffer b, of two integers that start as 5.
std::string ComputeScript(std::string_view body, std::string_view commands) {
  return absl::StrCat(R"(SHADER compute s GLSL
      #version 450
      layout(constant_id = 0) const int kStep = 1;
      layout(binding = 0) buffer B { int x[2]; } b;
      void main() { )",
                      body, R"( }
      END
      BUFFER b DATA_TYPE int32 SIZE 2 FILL 5
      PIPELINE compute p
        ATTACH s
        BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
      END
      )",
                      commands);
}

TEST(Expect, LeavesOutOnlyUndefinedValues) {
  constexpr std::string_view kBody = "int unset; b.x[0] = unset; b.x[1] = 3;";
  EXPECT_EQ(Interpreted(ComputeScript(kBody, "RUN p 1 1 1\nEXPECT b IDX 0 EQ 99 3")), "");
  EXPECT_NE(Interpreted(ComputeScript(kBody, "RUN p 1 1 1\nEXPECT b IDX 0 EQ 99 4")), "");
}

TEST(Expect, FailsIfAllThatItChecksIsUndefined) {
  for (const char* check :
       {"b IDX 0 EQ 0", "b IDX 0 NE 35 36", "b EQ_BUFFER b", "b RMSE_BUFFER b TOLERANCE 1"}) {
    EXPECT_EQ(Interpreted(ComputeScript("int unset[2]; b.x = unset;",
                                        absl::StrCat("RUN p 1 1 1\nEXPECT ", check))),
              "t:13: 'b': every value that this line checks is undefined");
  }
}

TEST(Image, MayBeOneTexelOfThreeComponents) {
  EXPECT_EQ(Interpreted(R"(SHADER compute s GLSL
      #version 450
      layout(binding = 0) uniform sampler2D t;
      layout(binding = 1) buffer B { vec4 texel; };
      void main() { texel = texelFetch(t, ivec2(0), 0); }
      END
      IMAGE t FORMAT R8G8B8_UNORM DIM_2D WIDTH 1 HEIGHT 1 DATA 255 0 255 END
      SAMPLER plain
      BUFFER b DATA_TYPE float SIZE 4 FILL 0
      PIPELINE compute p
        ATTACH s
        BIND BUFFER t AS combined_image_sampler SAMPLER plain DESCRIPTOR_SET 0 BINDING 0
        BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 1
      END
      RUN p 1 1 1
      EXPECT b IDX 0 EQ 1 0 1 1)"),
            "");
}

class OnEitherExecutor : public testing::TestWithParam<bool> {
 protected:
  std::string FaultsOf(std::string_view text) {
    std::unique_ptr<Executor> executor = std::make_unique<Interpreter>();
    if (GetParam()) executor = VulkanExecutor::Create().value();
    return Faults(text, *executor);
  }
};

INSTANTIATE_TEST_SUITE_P(, OnEitherExecutor, testing::Bool(),
                         [](const auto& info) { return info.param ? "Lavapipe" : "Interpreter"; });

TEST_P(OnEitherExecutor, ExamplesPass) {
  for (const char* name : {"matrix_algebra", "prefix_sum", "running_total", "textured_rectangle"}) {
    EXPECT_EQ(FaultsOf(ReadFile(absl::StrCat("examples/", name, ".amber")).value()), "") << name;
  }
}

TEST_P(OnEitherExecutor, AFailureNamesTheMember) {
  EXPECT_EQ(FaultsOf(ComputeScript("b.x[1] = -7;", "RUN p 1 1 1\nEXPECT b IDX 0 EQ 5 7")),
            "t:13: set 0, binding 0, offset 4 (b.x[1]): expected 7, but got -7");
}

TEST_P(OnEitherExecutor, BuffersLastFromRunToRun) {
  EXPECT_EQ(FaultsOf(ComputeScript("b.x[0] += kStep;", R"(
      DERIVE_PIPELINE q FROM p
        ATTACH s SPECIALIZE 0 AS int32 -100
      END
      REPEAT 3
        RUN p 1 1 1
      END
      EXPECT b IDX 0 EQ 8
      RUN q 1 1 1
      EXPECT b IDX 0 EQ -92)")),
            "");
}

TEST_P(OnEitherExecutor, BindsEveryKindOfDescriptor) {
  EXPECT_EQ(FaultsOf(R"(SHADER compute s GLSL
      #version 450
      layout(push_constant) uniform P { int pushed; };
      layout(set = 0, binding = 0) buffer Out { int x[6]; };
      layout(set = 0, binding = 1) uniform U { int value; } pair[2];
      layout(set = 0, binding = 2) buffer Window { int window[]; };
      layout(set = 2, binding = 0) uniform itextureBuffer texels;
      layout(set = 2, binding = 1) uniform itexture2D picture;
      layout(set = 2, binding = 2) uniform sampler mirror;
      layout(set = 2, binding = 3, r32i) uniform iimage2D canvas;
      layout(set = 2, binding = 4, r32i) uniform iimageBuffer strip;
      void main() {
        x = int[](pushed, pair[1].value, window[0], window.length(), texelFetch(texels, 2).x,
                  textureLod(isampler2D(picture, mirror), vec2(1.25, 0.75), 0).x);
        imageStore(canvas, ivec2(1, 0), ivec4(-4));
        imageStore(strip, 1, ivec4(-5));
      }
      END
      BUFFER out DATA_TYPE int32 SIZE 6 FILL 0
      BUFFER one DATA_TYPE int32 DATA 11 END
      BUFFER two DATA_TYPE int32 DATA 22 END
      BUFFER series DATA_TYPE int32 SIZE 128 SERIES_FROM 0 INC_BY 1
      BUFFER strip DATA_TYPE R32_SINT SIZE 2 FILL 1
      IMAGE picture DATA_TYPE int32 DIM_2D WIDTH 2 HEIGHT 2 SERIES_FROM 40 INC_BY 1
      IMAGE canvas DATA_TYPE int32 DIM_2D WIDTH 2 HEIGHT 2 FILL 1
      SAMPLER mirror ADDRESS_MODE_U mirrored_repeat
      PIPELINE compute p
        ATTACH s
        BIND BUFFER one AS push_constant
        BIND BUFFER out AS storage DESCRIPTOR_SET 0 BINDING 0
        BIND BUFFER_ARRAY one two AS uniform DESCRIPTOR_SET 0 BINDING 1
        BIND BUFFER series AS storage DESCRIPTOR_SET 0 BINDING 2 DESCRIPTOR_OFFSET 256 DESCRIPTOR_RANGE 12
        BIND BUFFER series AS uniform_texel_buffer DESCRIPTOR_SET 2 BINDING 0
        BIND BUFFER picture AS sampled_image DESCRIPTOR_SET 2 BINDING 1
        BIND SAMPLER mirror DESCRIPTOR_SET 2 BINDING 2
        BIND BUFFER canvas AS storage_image DESCRIPTOR_SET 2 BINDING 3
        BIND BUFFER strip AS storage_texel_buffer DESCRIPTOR_SET 2 BINDING 4
      END
      RUN p 1 1 1
      EXPECT out IDX 0 EQ 11 22 64 3 2 43
      EXPECT canvas IDX 0 EQ 1 -4 1 1
      EXPECT strip IDX 0 EQ 1 -5)"),
            "");
}

// Shades 4 by 4 pixels with the index of their triangle's first vertex, plus 10 if it faces front.
std::string DrawScript(std::string_view commands) {
  return absl::StrCat(R"(SHADER vertex v GLSL
      #version 450
      layout(location = 0) in vec4 corner;
      layout(location = 0) flat out int first;
      void main() { gl_Position = corner; first = gl_VertexIndex; }
      END
      SHADER fragment f GLSL
      #version 450
      layout(location = 0) flat in int first;
      layout(location = 0) out int shade;
      void main() { shade = first + (gl_FrontFacing ? 10 : 0); }
      END
      BUFFER corners DATA_TYPE float DATA  -1 -1  -1 1  1 -1  1 1  -1 1  -1 -1  1 -1 END
      IMAGE picture DATA_TYPE int32 WIDTH 4 HEIGHT 4 FILL -1
      PIPELINE graphics p
        ATTACH v
        ATTACH f
        FRAMEBUFFER_SIZE 4 4
        VERTEX_DATA corners LOCATION 0 FORMAT R32G32_SFLOAT
        BIND BUFFER picture AS color LOCATION 0
      END
      )",
                      commands);
}

TEST_P(OnEitherExecutor, DrawsStripsAndFans) {
  EXPECT_EQ(FaultsOf(DrawScript(R"(RUN p DRAW_ARRAY AS TRIANGLE_STRIP COUNT 4
      EXPECT picture IDX 0 EQ 10 10 10
      EXPECT picture IDX 52 EQ 11 11 11
      RUN p DRAW_ARRAY AS TRIANGLE_FAN START_IDX 3 COUNT 4
      EXPECT picture IDX 4 EQ 5 5 5
      EXPECT picture IDX 48 EQ 4 4 4)")),
            "");
}

// Of the vertices, 1 to 3 cover the picture, and the others lie at its centre.
std::string IndexedScript(std::string_view shade, std::string_view commands) {
  return absl::StrCat(R"(SHADER vertex v GLSL
      #version 450
      layout(location = 0) in vec3 vertex;
      layout(location = 0) flat out int passed;
      void main() { gl_Position = vec4(vertex.xy, 0, 1); passed = )",
                      shade, R"(; }
      END
      SHADER fragment f GLSL
      #version 450
      layout(location = 0) flat in int passed;
      layout(location = 0) out int shade;
      void main() { shade = passed; }
      END
      BUFFER vertices DATA_TYPE vec3<float> DATA 0 0 10  -1 -1 11  3 -1 12  -1 3 13  0 0 14 END
      BUFFER order DATA_TYPE uint8 DATA 2 0 1  3 1 2 END
      IMAGE picture DATA_TYPE int32 WIDTH 1 HEIGHT 1 FILL -1
      PIPELINE graphics p
        ATTACH v
        ATTACH f
        VERTEX_DATA vertices LOCATION 0
        INDEX_DATA order
        FRAMEBUFFER_SIZE 1 1
        BIND BUFFER picture AS color LOCATION 0
      END
      RUN p DRAW_ARRAY AS TRIANGLE_LIST INDEXED )",
                      commands);
}

TEST_P(OnEitherExecutor, DrawsByIndex) {
  const auto faults = [&](std::string_view commands) {
    return FaultsOf(IndexedScript("int(vertex.z)", commands));
  };
  EXPECT_EQ(faults("\nEXPECT picture IDX 0 EQ 13"), "");
  // It is added to each index, so this draws vertices 3, 1 and 2.
  EXPECT_EQ(faults("START_IDX 1 COUNT 3\nEXPECT picture IDX 0 EQ 13"), "");
  EXPECT_EQ(faults("COUNT 7"), "the draw takes 7 indices, but 'order' has 6");
  EXPECT_EQ(faults("START_IDX 2 COUNT 6"), "'vertices' has no data for vertex 5");
  EXPECT_EQ(FaultsOf(IndexedScript("gl_VertexIndex", "")),
            "an indexed draw whose shader reads VertexIndex");
}

TEST_P(OnEitherExecutor, DrawsWithoutAFragmentShader) {
  EXPECT_EQ(FaultsOf(R"([vertex shader]
      #version 450
      layout(binding = 0) buffer B { int seen[]; };
      void main() { gl_Position = vec4(0, 0, 0, 1); seen[gl_VertexIndex] = 7; }
[test]
      ssbo 0 5
      draw arrays TRIANGLE_LIST 1 3
      probe ssbo int 0 0 == 0 7 7 7 0)"),
            "");
}

TEST_P(OnEitherExecutor, ReadsTexelsInTheOrderOfTheirFormat) {
  const auto faults = [&](std::string_view texel) {
    return FaultsOf(absl::StrCat(R"(SHADER compute s GLSL
        #version 450
        layout(binding = 0) uniform itextureBuffer texels;
        layout(binding = 1) buffer B { ivec3 color; };
        void main() { color = texelFetch(texels, 0).rgb; }
        END
        BUFFER b DATA_TYPE vec3<int32> SIZE 1 FILL 0
        BUFFER t DATA_TYPE )",
                                 texel, R"( END
        PIPELINE compute p
          ATTACH s
          BIND BUFFER t AS uniform_texel_buffer DESCRIPTOR_SET 0 BINDING 0
          BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 1
        END
        RUN p 1 1 1
        EXPECT b IDX 0 EQ 1 -2 3)"));
  };
  EXPECT_EQ(faults("A8B8G8R8_SINT_PACK32 DATA 0x0403FE01"), "");
  EXPECT_EQ(faults("B8G8R8_SINT DATA 3 -2 1"), "");
}

std::string SubgroupScript(uint32_t width, std::string_view settings, std::string_view expected) {
  return absl::StrCat(R"(SHADER compute s GLSL TARGET_ENV spv1.3
      #version 450
      #extension GL_KHR_shader_subgroup_arithmetic : require
      layout(local_size_x = )",
                      width, R"() in;
      layout(binding = 0) buffer B { uint idle_lanes; uint size; };
      void main() {
        atomicAdd(idle_lanes, gl_SubgroupSize - subgroupAdd(1));
        atomicMax(size, gl_SubgroupSize);
      }
      END
      BUFFER b DATA_TYPE uint32 SIZE 2 FILL 0
      PIPELINE compute p
        ATTACH s
        SUBGROUP s )",
                      settings, R"( END
        BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
      END
      RUN p 1 1 1
      EXPECT b IDX 0 EQ )",
                      expected);
}

TEST_P(OnEitherExecutor, ControlsSubgroups) {
  EXPECT_EQ(FaultsOf(SubgroupScript(32, "FULLY_POPULATED on VARYING_SIZE on", "0")), "");
  EXPECT_EQ(FaultsOf(SubgroupScript(32, "FULLY_POPULATED on REQUIRED_SIZE MIN", "0")), "");
  EXPECT_THAT(FaultsOf(SubgroupScript(33, "FULLY_POPULATED on", "0")),
              HasSubstr("in a workgroup that is 33 wide"));
  EXPECT_THAT(FaultsOf(SubgroupScript(32, "REQUIRED_SIZE 256", "0")),
              HasSubstr("subgroups of 256"));
}

TEST(Subgroup, HasTheRequiredSize) {
  EXPECT_EQ(Interpreted(SubgroupScript(32, "FULLY_POPULATED on REQUIRED_SIZE 4", "0 4")), "");
}

TEST_P(OnEitherExecutor, RectanglesHaveAmbersCorners) {
  EXPECT_EQ(FaultsOf(DrawScript(R"(RUN p DRAW_RECT POS 0 0 SIZE 4 4
      EXPECT picture IDX 4 EQ 1 1 1
      EXPECT picture IDX 48 EQ 0 0 0
      RUN p DRAW_GRID POS 0 0 SIZE 4 4 CELLS 2 2
      EXPECT picture IDX 4 EQ 3
      EXPECT picture IDX 24 EQ 6
      EXPECT picture IDX 44 EQ 21)")),
            "");
}

TEST_P(OnEitherExecutor, DemotingSetsTheHelperBuiltIn) {
  EXPECT_EQ(FaultsOf(R"(SHADER vertex v PASSTHROUGH
      SHADER fragment f GLSL TARGET_ENV spv1.6
      #version 450
      #extension GL_EXT_demote_to_helper_invocation : require
      #extension GL_KHR_shader_subgroup_quad : require
      layout(location = 0) out int shade;
      void main() {
        if (gl_FragCoord.x > 1) demote;
        shade = subgroupQuadSwapHorizontal(gl_HelperInvocation ? 7 : 3);
      }
      END
      IMAGE picture DATA_TYPE int32 WIDTH 2 HEIGHT 2 FILL -1
      PIPELINE graphics p
        ATTACH v
        ATTACH f
        FRAMEBUFFER_SIZE 2 2
        BIND BUFFER picture AS color LOCATION 0
      END
      RUN p DRAW_RECT POS -8 0 SIZE 16 16
      EXPECT picture IDX 0 EQ 7 -1)"),
            "");
}

TEST_P(OnEitherExecutor, DrawsVertexDataToSeveralAttachments) {
  EXPECT_EQ(FaultsOf(R"(SHADER vertex v GLSL
      #version 450
      layout(location = 0) in vec3 corner;
      layout(location = 3) in int tag;
      layout(location = 0) flat out int passed;
      void main() { gl_Position = vec4(corner, 1); passed = tag; }
      END
      SHADER fragment f GLSL
      #version 450
      layout(location = 0) flat in int passed;
      layout(location = 0) out int first;
      layout(location = 2) out int third;
      void main() { first = passed; third = int(gl_FragCoord.x); }
      END
      BUFFER corners DATA_TYPE vec3<float> DATA  9 9 9  -1 -1 0  -1 0.1 0  4 -1 0 END
      BUFFER tags DATA_TYPE int32 DATA 1 2 3 4 END
      IMAGE first DATA_TYPE int32 WIDTH 2 HEIGHT 2 FILL -1
      IMAGE third DATA_TYPE int32 WIDTH 2 HEIGHT 2 FILL -1
      PIPELINE graphics p
        ATTACH f
        ATTACH v
        FRAMEBUFFER_SIZE 2 2
        VERTEX_DATA corners LOCATION 0
        VERTEX_DATA tags LOCATION 3
        BIND BUFFER first AS color LOCATION 0
        BIND BUFFER third AS color LOCATION 2
      END
      RUN p DRAW_ARRAY AS TRIANGLE_LIST START_IDX 1
      EXPECT first IDX 0 EQ 2 2 -1 -1
      EXPECT third IDX 0 EQ 0 1 -1 -1)"),
            "");
}

void ExpectToPassOnBoth(std::string_view text) {
  EXPECT_EQ(Interpreted(text), "");
  EXPECT_EQ(Faults(text, *VulkanExecutor::Create().value()), "");
}

TEST(Depth, IsClearedTestedBiasedAndKeptBetweenDraws) {
  for (const char* format : {"D16_UNORM", "D24_UNORM_S8_UINT", "D32_SFLOAT"}) {
    SCOPED_TRACE(format);
    ExpectToPassOnBoth(absl::StrCat("BUFFER depths FORMAT ", format, R"(
      SHADER vertex v GLSL
      #version 450
      layout(location = 0) in vec2 corner;
      void main() { gl_Position = vec4(corner, 0.5 + corner.x / 2, 1); }
      END
      SHADER fragment f GLSL
      #version 450
      layout(constant_id = 0) const int tag = 1;
      layout(location = 0) out int c;
      void main() { c = tag; }
      END
      IMAGE tags DATA_TYPE int32 WIDTH 4 HEIGHT 1
      PIPELINE graphics p
        ATTACH v
        ATTACH f
        FRAMEBUFFER_SIZE 4 1
        VIEWPORT 0 0 SIZE 4 1 MAX_DEPTH 0.5
        BIND BUFFER tags AS color LOCATION 0
        BIND BUFFER depths AS depth_stencil
        DEPTH
          TEST on
          WRITE on
          COMPARE_OP less
        END
      END
      DERIVE_PIPELINE nearer FROM p
        ATTACH f SPECIALIZE 0 AS int32 2
        DEPTH
          BIAS constant -2 clamp 0 slope -1
        END
      END
      CLEAR_DEPTH p 0.25
      CLEAR p
      RUN p DRAW_RECT POS 0 0 SIZE 4 1
      EXPECT tags IDX 0 EQ 1 1 0 0
      RUN nearer DRAW_RECT POS 1 0 SIZE 3 1
      RUN p DRAW_RECT POS 0 0 SIZE 4 1
      EXPECT tags IDX 0 EQ 1 2 2 0)"));
  }
}

TEST(MipLevels, AllStartAtTheBuffersFirstByte) {
  ExpectToPassOnBoth(R"(SHADER compute c GLSL
      #version 450
      layout(binding = 0) uniform usampler2D t;
      layout(binding = 1) buffer B { uint o[3]; };
      void main() {
        o = uint[](texelFetch(t, ivec2(0, 1), 0).r, textureLod(t, vec2(0.75), 7).r,
                   textureQueryLevels(t));
      }
      END
      IMAGE t FORMAT R32_UINT MIP_LEVELS 4 WIDTH 8 HEIGHT 8 SERIES_FROM 0 INC_BY 1
      BUFFER o DATA_TYPE uint32 SIZE 3 FILL 0
      SAMPLER s
      PIPELINE compute p
        ATTACH c
        BIND BUFFER t AS combined_image_sampler SAMPLER s DESCRIPTOR_SET 0 BINDING 0 BASE_MIP_LEVEL 1
        BIND BUFFER o AS storage DESCRIPTOR_SET 0 BINDING 1
      END
      RUN p 1 1 1
      # A sampler's MAX_LOD is 1 unless it is given.
      EXPECT o IDX 0 EQ 4 3 3)");
}

TEST(Clear, EncodesSrgbAndPackedTexels) {
  EXPECT_EQ(Interpreted(R"(BUFFER srgb FORMAT R8G8B8A8_SRGB
      BUFFER packed FORMAT R5G6B5_UNORM_PACK16
      PIPELINE graphics p
        FRAMEBUFFER_SIZE 1 1
        BIND BUFFER srgb AS color LOCATION 0
        BIND BUFFER packed AS color LOCATION 1
      END
      CLEAR_COLOR p 255 0 51 51
      CLEAR p
      EXPECT srgb IDX 0 EQ 255 0 124 51
      EXPECT packed IDX 0 EQ 0xF806)"),
            "");
}

}  // namespace
}  // namespace morph::amber
