#include "execution/amber/runner.h"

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
        "IDX 4 GE -2", "IDX 0 TOLERANCE 1 EQ 99 -3", "IDX 0 TOLERANCE 25% 0 EQ 80 -2"}) {
    EXPECT_EQ(check(holds), "") << holds;
  }
  for (const char* fails : {"IDX 4 NE -2", "IDX 0 LT 100", "IDX 0 LE 99", "IDX 4 GT -2",
                            "IDX 4 GE -1", "IDX 0 TOLERANCE 1 EQ 98.9", "IDX 0 TOLERANCE 25% EQ 79",
                            "IDX 0 TOLERANCE 25% 0 EQ 80 -2.1", "IDX 0 TOLERANCE 5% EQ inf"}) {
    EXPECT_THAT(check(fails), HasSubstr("but got")) << fails;
  }
  EXPECT_EQ(check("IDX 0 EQ 100 2"), "t:2: 'b', offset 4: expected 2, but got -2");
  EXPECT_EQ(check("IDX 4 EQ -2 0"), "the values pass the end of 'b', which has 8 bytes");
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

}  // namespace
}  // namespace morph::amber
