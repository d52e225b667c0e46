#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::amber {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Empty if it passes.
std::string Faults(std::string_view text) {
  const absl::StatusOr<Script> script = ParseScript("t", text);
  if (!script.ok()) return std::string(script.status().message());
  Interpreter interpreter;
  const ScriptResult result = RunScript(*script, interpreter);
  return absl::StrCat(absl::StrJoin(result.failures, "\n"), result.outcome.message);
}

// Its commands start on line 5.
std::string Compute(std::string_view glsl, std::string_view commands) {
  return absl::StrCat("[compute shader]\n#version 450\n", glsl, "\n[test]\n", commands);
}

// A picture of 4 by 2 pixels, painted in the colour of the push constants.
std::string Painting(std::string_view commands) {
  return absl::StrCat(R"([vertex shader passthrough]
[fragment shader]
#version 450
layout(push_constant) uniform P { vec4 paint; };
layout(location = 0) out vec4 color;
void main() { color = paint; }
[require]
fbsize 4 2
[test]
)",
                      commands);
}

TEST(VkScript, SetsBuffersBetweenDispatches) {
  const std::string script = Compute(
      "layout(set = 1, binding = 2) buffer B { int x[]; }; layout(binding = 3) uniform U { int u; "
      "};"
      "layout(push_constant) uniform P { int p; }; void main() { x[0] += x[1] * u + p; }",
      R"(ssbo 1:2 subdata int 0 1 2
         uniform ubo 3 int 0 10  # a comment
         uniform int 0 100
         compute 1 1 1
         probe ssbo int 1:2 0 == 121 2
         ssbo 1:2 subdata int 4 \
           -3
         uniform int 0 0
         compute 1 1 1
         probe ssbo int 1:2 0 == 91 -3)");
  EXPECT_EQ(Faults(script), "");
  EXPECT_EQ(Faults(absl::StrReplaceAll(script, {{"\n", "\r\n"}})), "");
  EXPECT_EQ(Faults(absl::StrReplaceAll(script, {{"91", "92"}})),
            "t:14: set 1, binding 2, offset 0 (B.x[0]): expected 92, but got 91");
}

TEST(VkScript, CountsASizeInElementsOfTheBuffersType) {
  EXPECT_EQ(Faults(Compute("layout(binding = 0) buffer B { int x[]; };"
                           "void main() { x[0] = x.length(); }",
                           R"(ssbo 0 3
                              compute 1 1 1
                              probe ssbo ivec2 0 0 == 6 0
                              ssbo 0 subdata ivec2 32 1 1
                              compute 1 1 1
                              probe ssbo ivec2 0 0 == 10 0)")),
            "");
}

TEST(VkScript, LaysOutTypes) {
  const auto bytes = [](std::string_view command) {
    const Script script =
        ParseScript("t", absl::StrCat("[test]\n", command, "\nprobe ssbo int 0 0 == 0")).value();
    return std::get<Update>(script.commands[0].action).bytes;
  };
  EXPECT_THAT(ValuesOf<int16_t>(bytes("ssbo 0 subdata i16vec3 0 1 2 3 4 5 -6")),
              ElementsAre(1, 2, 3, 0, 4, 5, -6, 0));
  EXPECT_THAT(ValuesOf<double>(bytes("ssbo 0 subdata dmat2 0 1 2 3 4")), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(ValuesOf<float>(bytes("uniform ubo 0 mat2x2 0 1 2 3 4")),
              ElementsAre(1, 2, 0, 0, 3, 4, 0, 0));
  EXPECT_THAT(ValuesOf<float>(bytes("uniform ubo 0 float 0 1 2")), ElementsAre(1, 2));
}

TEST(VkScript, ReadsABufferAsASecondTypeWithAWarning) {
  const std::string text = "[test]\nssbo 0 subdata float 0 1\nprobe ssbo uint 0 0 == 0x3F800000";
  EXPECT_EQ(Faults(text), "");
  EXPECT_THAT(ParseScript("t", text).value().warnings,
              ElementsAre("t:3: warning: Amber itself would refuse a second type for one buffer"));
}

TEST(VkScript, ComparesValues) {
  const auto check = [](std::string_view comparison) {
    return Faults(absl::StrCat(
        "[test]\nssbo 0 subdata float 0 100\ntolerance 5%\nprobe ssbo float 0 0 ", comparison));
  };
  for (const char* holds : {"== 100", "!= 99", "< 101", "<= 100", "> 99", ">= 100", "~= 96"}) {
    EXPECT_EQ(check(holds), "") << holds;
  }
  for (const char* fails : {"== 99", "!= 100", "< 100", "<= 99", "> 100", ">= 101", "~= 95"}) {
    EXPECT_THAT(check(fails), HasSubstr("but got 100")) << fails;
  }
}

TEST(VkScript, ASetValueIsDefinedAgain) {
  const std::string script =
      Compute("layout(binding = 0) buffer B { int x; }; void main() { int unset; x = unset; }",
              "ssbo 0 1\ncompute 1 1 1\n");
  EXPECT_THAT(Faults(script + "probe ssbo int 0 0 == 4"), HasSubstr("undefined"));
  EXPECT_EQ(Faults(script + "ssbo 0 subdata int 0 4\nprobe ssbo int 0 0 == 4"), "");
}

TEST(VkScript, SwitchesEntryPoints) {
  const Script script = ParseScript("t", Compute("void main() {}", R"(compute 1 2 3
      compute entrypoint other
      compute 1 1 1)"))
                            .value();
  const auto run = [&](size_t index) {
    return std::get<amber::Run>(script.commands[index].action);
  };
  EXPECT_THAT(std::get<Dispatch>(run(0).work).workgroups, ElementsAre(1, 2, 3));
  EXPECT_EQ(script.pipelines[run(0).pipeline].shaders[0].entry_point, "main");
  EXPECT_EQ(script.pipelines[run(1).pipeline].shaders[0].entry_point, "other");
}

TEST(VkScript, DrawsAndProbesRectangles) {
  const auto check = [](std::string_view probe) {
    return Faults(Painting(absl::StrCat(R"(clear color 0 0 1 1
        clear
        uniform vec4 0 1 0 0 1
        draw rect -1 -1 1 2
        uniform vec4 0 0 1 0 1
        draw rect ortho 3 1 1 1
        )",
                                        probe)));
  };
  for (const char* holds :
       {"probe rect rgba (0, 0, 2, 2) (1, 0, 0, 1)", "probe rgb 3 1 0 1 0", "probe rgb(3,0)(0 0 1)",
        "relative probe rect rgb (0.5, 0, 0.25, 1) (0, 0, 1)",
        "relative probe rgb (0.9, 0.9) (0, 1, 0)",
        "tolerance 1, 1, 1, 0\nprobe all rgba 0 0 0 1"}) {
    EXPECT_EQ(check(holds), "") << holds;
  }
  for (const char* fails : {"probe rect rgb (0, 0, 3, 2) (1, 0, 0)", "probe all rgb 1 0 0",
                            "tolerance 1 1 1 0\nprobe all rgba 0 0 0 0.9"}) {
    EXPECT_THAT(check(fails), HasSubstr("but got")) << fails;
  }
  EXPECT_THAT(check("probe rgb (4, 0) (0, 0, 1)"), HasSubstr("passes the edge"));
}

TEST(VkScript, DrawsVertexDataThatFollowsTheTest) {
  EXPECT_EQ(Faults(R"([comment]
Anything (at all) may stand here.
[require]
framebuffer R32G32_SFLOAT
fbsize 1 1
[vertex shader]
#version 450
layout(location = 0) in vec2 corner;
layout(location = 2) in uvec3 tag;
layout(location = 0) flat out vec2 passed;
void main() { gl_Position = vec4(corner, 0, 1); passed = tag.xz; }
[fragment shader]
#version 450
layout(location = 0) flat in vec2 passed;
layout(location = 0) out vec2 color;
void main() { color = passed; }
[test]
draw arrays GL_TRIANGLES 0 3
probe all rgb 1 3 0
draw arrays indexed TRIANGLE_LIST 0 3
probe all rgb 7 9 0
[indices]
2 0
1
[vertex data]
0/R32G32_SFLOAT 2/ubyte/uvec3
-1 -1           1 2 3
 3 -1           4 5 6
-1  3           7 8 9
)"),
            "");
}

TEST(VkScript, GivesTheLineOfAnError) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"# A comment\n[tests]", "t:2: [tests] is not a section of VkScript"},
      {"[comment]\n[test", "t:2: the section's name has no ']'"},
      {"[test] clear", "t:1: expected the end of the line, but found 'clear'"},
      {"[require]\nfbsize 4", "t:2: expected a height"},
      {"[compute shader]\n#version 450\nvoid main() { x; }",
       "t:1: the compute shader does not compile: line 3"},
      {"[vertex shader passthrough]\nvoid", "t:2: expected a new section"},
      {"[vertex shader passthrough]\n[vertex shader]", "t:2: there is already a vertex shader"},
      {"[vertex data]\nR32_SFLOAT", "t:2: expected a heading"},
      {"[vertex data]\n0/R32G32_SFLOAT\n1 2\n3\n", "t:4: expected a number, but the line ends"},
      {"[test]\nssbo 0 4", "t:2: the script has no [test] section with compute, draw or probe"},
      {"[test]\ncompute 1 1 1", "t:2: the script has no compute shader"},
      {"[test]\nssbo 0:x 4", "t:2: expected a binding"},
      {"[test]\nprobe ssbo real 0 0 == 1", "t:2: expected a type"},
      {"[test]\nssbo 0 subdata vec5 0 1", "t:2: expected a type"},
      {"[test]\nssbo 0 subdata vec2 0 1 2 3", "t:2: there are 3 values, but each element takes 2"},
      {"[test]\nssbo 0 subdata float 0 1,5", "t:2: expected a number, but found ','"},
      {"[test]\nssbo 0 4\nuniform ubo 0 int 0 1", "t:3: 0:0 is both an ssbo and a ubo"},
      {"[test]\nprobe ssbo int 1 0 == 0", "t:2: no earlier command makes a buffer at 0:1"},
      {"[test]\nprobe rgb (0, 0) (1, 1, 1, 1)", "t:2: expected ), but found ','"},
      {"[test]\nprobe rgb (-1, 0) (1, 1, 1)", "t:2: the probe is outside the framebuffer"},
      {"[test]\nrelative probe rect rgb 0 0 0.001 1 0 0 0", "t:2: the rectangle is empty"},
      {"[test]\ntolerance 1 2", "t:2: tolerance takes one value or four"},
      {"[test]\ndispatch", "t:2: expected a VkScript command, but found 'dispatch'"},
      {Painting("draw arrays indexed TRIANGLE_FAN 0 3"), "t:10: the script has no [indices]"},
  };
  for (const auto& [text, message] : cases) {
    const absl::Status status = ParseScript("t", text).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << text;
    EXPECT_THAT(status.message(), StartsWith(message));
  }
}

TEST(VkScript, NamesWhatIsUnsupported) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"[geometry shader spirv]", "a geometry shader"},
      {"[require]\nrobustBufferAccess", "robust access (robustBufferAccess)"},
      {"[require]\ndepthstencil D16_UNORM", "depthstencil"},
      {"[require]\nframebuffer R8G8B8_UNORM", "a framebuffer of the format R8G8B8_UNORM"},
      {"[test]\nblendEnable true", "blendEnable"},
      {"[test]\nclear depth 1", "clear depth"},
      {"[test]\nssbo 0 subdata float 0 0x3F800000", "a float in hexadecimal"},
      {"[test]\nssbo 0 subdata int 4000000000 1", "buffers of more than 256 MiB in all"},
      {"[test]\nssbo 0 3000000\nprobe ssbo dmat4 0 0", "buffers of more than 256 MiB in all"},
      {Painting("draw arrays GL_LINES 0 2"), "the topology GL_LINES"},
      {Painting("draw arrays instanced TRIANGLE_FAN 0 3 2"), "a draw of 2 instances"},
  };
  for (const auto& [text, message] : cases) {
    const absl::Status status = ParseScript("t", text).status();
    EXPECT_TRUE(absl::IsUnimplemented(status)) << text;
    EXPECT_THAT(status.message(), HasSubstr(absl::StrCat("unsupported: ", message)));
  }
}

}  // namespace
}  // namespace morph::amber
