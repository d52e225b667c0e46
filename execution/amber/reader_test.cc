#include "execution/amber/reader.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/ir/grammar.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::amber {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Bytes Contents(std::string_view declaration) {
  const absl::StatusOr<Script> script = ParseScript(
      "t.amber", absl::StrCat("BUFFER b DATA_TYPE ", declaration, "\nEXPECT b EQ_BUFFER b"));
  EXPECT_TRUE(script.ok()) << script.status();
  return script.ok() ? script->buffers[0].bytes : Bytes(8);
}

TEST(Reader, ReadsEveryKindOfNumber) {
  EXPECT_THAT(ValuesOf<int8_t>(Contents("int8 DATA -128 0x7f 255 +3 2.0 END")),
              ElementsAre(-128, 127, -1, 3, 2));
  EXPECT_THAT(ValuesOf<uint64_t>(Contents("uint64 DATA 18446744073709551615 -2 END")),
              ElementsAre(UINT64_MAX, UINT64_MAX - 1));
  EXPECT_THAT(ValuesOf<uint32_t>(Contents("float DATA .5 -0.0 1e1 -0 1.0e999 # a comment\n END")),
              ElementsAre(0x3F000000, 0x80000000, 0x41200000, 0, 0x7F800000));
  EXPECT_THAT(ValuesOf<uint16_t>(Contents("float16 SIZE 2 FILL -2")), ElementsAre(0xC000, 0xC000));
  EXPECT_THAT(ValuesOf<uint8_t>(Contents("uint8 SIZE 3 SERIES_FROM 1 INC_BY -1")),
              ElementsAre(1, 0, 255));
}

TEST(Reader, CutsHalvesOffAsAmberDoes) {
  EXPECT_THAT(
      ValuesOf<uint16_t>(Contents("float16 DATA 1.0009 -1.0009 65535 0.00005 -0.00005 END")),
      ElementsAre(0x3C00, 0xBC00, 0x7BFF, 0, 0x8000));
  EXPECT_THAT(ValuesOf<uint16_t>(Contents("float16 SIZE 1 FILL 1.0009")), ElementsAre(0x3C00));
  EXPECT_THAT(ValuesOf<uint16_t>(Contents("float16 SIZE 2 SERIES_FROM 1.0009 INC_BY 0.0009")),
              ElementsAre(0x3C00, 0x3C01));
}

TEST(Reader, ASeriesAddsUpDoubles) {
  EXPECT_EQ(ValuesOf<double>(Contents("double SIZE 11 SERIES_FROM 0.0 INC_BY 0.1")).back(),
            0.9999999999999999);
}

TEST(Reader, WarnsWhereAmberWouldSurprise) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"float SIZE 1 FILL 1", "Amber itself would read this number as 0; write it with a point"},
      {"int32 SIZE 1 SERIES_FROM 0 INC_BY 2.0", "write it without a point"},
      {"R32G32_SFLOAT SIZE 1 FILL 0.5", "would fill this with 0; write DATA_TYPE vec2<float>"},
      {"uint8 DATA 257 258 END", "an integer does not fit 8 bits, so it wraps"},
      {"vec2<float> SIZE 1 FILL 0\nEXPECT b IDX 4 EQ 0", "an EXPECT that starts inside an element"},
      {"float SIZE 2 FILL 0.5\nEXPECT b IDX 0 TOLERANCE 1 2 EQ 0 0", "the first TOLERANCE applies"},
  };
  for (const auto& [text, warning] : cases) {
    EXPECT_THAT(
        ParseScript("t", absl::StrCat("BUFFER b DATA_TYPE ", text, "\nEXPECT b EQ_BUFFER b"))
            .value()
            .warnings,
        ElementsAre(HasSubstr(warning)));
  }
  EXPECT_THAT(Contents("uint8 DATA 257 END"), ElementsAre(1));
}

TEST(Reader, PadsAsTheLayoutSays) {
  EXPECT_THAT(ValuesOf<int>(Contents("vec3<int32> SIZE 2 SERIES_FROM 1 INC_BY 1")),
              ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
  EXPECT_THAT(ValuesOf<float>(Contents("mat2x2<float> DATA 1 2 3 4 END")), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(ValuesOf<float>(Contents("mat2x2<float> STD140 DATA 1 2 3 4 END")),
              ElementsAre(1, 2, 0, 0, 3, 4, 0, 0));
  EXPECT_THAT(ValuesOf<int>(Contents("int32[] STD140 DATA 1 2 END")),
              ElementsAre(1, 0, 0, 0, 2, 0, 0, 0));
  EXPECT_THAT(Contents("uint8[] STD140 DATA 1 2 END"), ElementsAre(1, 0, 0, 0, 2, 0, 0, 0));
  EXPECT_THAT(ParseScript("t", R"(STRUCT second STRIDE 3
                                    uint8 value OFFSET 1
                                  END
                                  BUFFER b DATA_TYPE second DATA 7 8 END
                                  EXPECT b IDX 0 EQ 7 8)")
                  .value()
                  .buffers[0]
                  .bytes,
              ElementsAre(0, 7, 0, 0, 8, 0));
}

TEST(Reader, ReadsFilesBesideTheScriptWhateverTheirStatedSize) {
  const std::string folder = testing::TempDir();
  ASSERT_TRUE(WriteFiles({{folder + "/data.txt", "7 8\r\n9\r\n"},
                          {folder + "/data.bin", "\x01\x02"},
                          {folder + "/s.comp", "\xEF\xBB\xBF#version 450\r\nvoid main() {}\r\n"}})
                  .ok());
  const absl::StatusOr<Script> script = ParseScript(folder + "/t.amber", R"(
      SHADER compute s GLSL FILE s.comp
      BUFFER text DATA_TYPE uint8 SIZE 2 FILE TEXT data.txt
      BUFFER binary DATA_TYPE uint8 SIZE 9 FILE BINARY data.bin
      BUFFER formatted FORMAT R8_UNORM FILE BINARY "data.bin"
      VIRTUAL_FILE "a shader"
        #version 450
        void main() {}
      END
      SHADER compute v GLSL VIRTUAL_FILE "./a shader"
      EXPECT text IDX 0 EQ 7)");
  ASSERT_TRUE(script.ok()) << script.status();
  EXPECT_THAT(script->buffers[0].bytes, ElementsAre(7, 8, 9));
  EXPECT_THAT(script->buffers[1].bytes, ElementsAre(1, 2));
  EXPECT_THAT(script->buffers[2].bytes, ElementsAre(1, 2));
}

TEST(Reader, KnowsAScriptByItsNameOrItsFirstLines) {
  EXPECT_TRUE(IsScript("a.AMBER", ""));
  EXPECT_TRUE(IsScript("a.vkscript", ""));
  EXPECT_TRUE(IsScript("a.txt", "#!amber\n"));
  EXPECT_TRUE(IsScript("a.shader_test", "# A comment\r\n\r\n[vertex shader passthrough]\r\n"));
  EXPECT_FALSE(IsScript("a.hlsl", "[numthreads(1, 1, 1)] void main() {}"));
  EXPECT_FALSE(IsScript("a.amber", "\x03\x02\x23\x07"));
}

TEST(Reader, TakesAFileAsEditorsSaveIt) {
  const std::string clean =
      "#!amber\nBUFFER b DATA_TYPE \\\n uint8 DATA\n4 5\nEND\nEXPECT b IDX 0 EQ 4\n";
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(clean, {{"\n", "\r"}}),
        absl::StrReplaceAll(clean, {{"\n", " \t\n"}})}) {
    const absl::StatusOr<Script> script = ParseScript("t.amber", text);
    ASSERT_TRUE(script.ok()) << script.status();
    EXPECT_THAT(script->buffers[0].bytes, ElementsAre(4, 5));
    EXPECT_EQ(script->commands[0].line, 6U);
  }
  EXPECT_THAT(ParseScript("t.amber", "\xFF\xFE#").status().message(), HasSubstr("UTF-16"));
}

uint32_t VersionOf(std::string_view before, std::string_view target, std::string_view capability) {
  const absl::StatusOr<Script> script =
      ParseScript("t.amber", absl::StrCat(before, "\nSHADER compute s SPIRV-ASM ", target, "\n",
                                          "OpCapability ", capability, R"(
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %main = OpFunction %void None %action
      %entry = OpLabel
      OpReturn
      OpFunctionEnd
      END
      PIPELINE compute p
        ATTACH s
      END
      RUN p 1 1 1)"));
  EXPECT_TRUE(script.ok()) << script.status();
  return script.ok() ? script->pipelines[0].shaders[0].words[1] : 0;
}

TEST(Reader, ChoosesTheVersion) {
  EXPECT_EQ(VersionOf("", "", "Shader"), Version(1, 0));
  EXPECT_EQ(VersionOf("", "TARGET_ENV vulkan1.2", "Shader"), Version(1, 5));
  EXPECT_EQ(VersionOf("DEVICE_EXTENSION VK_KHR_spirv_1_4", "", "Shader"), Version(1, 4));
  EXPECT_EQ(VersionOf("", "", "Shader\nOpCapability GroupNonUniform"), Version(1, 3));
}

TEST(Reader, NamesTheLineAndTheCause) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "t.amber: the script has no RUN or EXPECT"},
      {"\nBUFER b", "t.amber:2: expected an AmberScript command, but found 'BUFER'"},
      {"BUFFER b DATA_TYPE int8 DATA\n1\n2.5\nEND", "t.amber:3: '2.5' is not an integer of 8 bits"},
      {"BUFFER b DATA_TYPE float DATA 1,5 END", "t.amber:1: expected a number, but found '1,5'"},
      {"BUFFER b DATA_TYPE int8 DATA\n1\n2\n", "t.amber:1: DATA has no END"},
      {"BUFFER b DATA_TYPE vec2<int8> DATA 1 END",
       "t.amber:1: 'b' has 1 values, but each element takes 2"},
      {"BUFFER b DATA_TYPE int SIZE 1 FILL 0", "t.amber:1: 'int' is not a type"},
      {"BUFFER b DATA_TYPE int8 SIZE -1 FILL 0", "t.amber:1: expected a value for SIZE"},
      {"BUFFER b DATA_TYPE int8 SIZE 1 FILL 0 0", "t.amber:1: expected the end of the line"},
      {"BUFFER b DATA_TYPE int8 SIZE 1 FILE TEXT absent", "t.amber:1: absent: cannot read"},
      {"PIPELINE graphics p\nEND\nRUN p DRAW_ARRAY AS TRIANGLES", "t.amber:3: expected a topology"},
      {"VIRTUAL_FILE \"a\nEND", "t.amber:1: the quotation does not end"},
      {"STRUCT s STRIDE 4\nfloat x OFFSET 4\nEND", "t.amber:2: the member passes the end of 's'"},
      {"SAMPLER s\nSAMPLER s", "t.amber:2: there is already a sampler named 's'"},
      {"RUN p 1 1 1", "t.amber:1: there is no pipeline named 'p'"},
      {"PIPELINE compute p\n\n", "t.amber:1: PIPELINE has no END"},
      {"\nSHADER compute s GLSL\nvoid main() {}\n", "t.amber:2: SHADER has no END"},
      {"\nSHADER compute s GLSL\n#version 450\nvoid main() { x; }\nEND",
       "t.amber:2: shader 's' does not compile: line 4: 'x' : undeclared identifier"},
      {"\nSHADER compute s SPIRV-ASM\nOpCapability Shader\nOpNonsense\nEND",
       "t.amber:2: shader 's' does not compile: line 4, column 1:"},
      {"SHADER compute s SPIRV-HEX\n7 23 2 4 0 1 0 0 0 0 0 0 0 0 0 1 0 0 0 0\nEND",
       "t.amber:1: shader 's' does not compile: it does not start with the magic number"},
      {"SHADER compute s SPIRV-ASM\nOpCapability Shader\nEND",
       "t.amber:1: shader 's' is not valid:"},
  };
  for (const auto& [text, message] : cases) {
    const absl::Status status = ParseScript("t.amber", text).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << text;
    EXPECT_THAT(status.message(), StartsWith(message));
  }
}

absl::StatusOr<Script> WithSubgroupBlock(std::string_view settings) {
  return ParseScript("t", absl::StrCat("SHADER compute s GLSL\n#version 450\nvoid main() {}\nEND\n"
                                       "PIPELINE compute p\nATTACH s\nSUBGROUP s\n",
                                       settings, " END\nEND\nRUN p 1 1 1"));
}

TEST(Reader, ReadsSubgroupControl) {
  using Required = SubgroupControl::Required;
  const std::pair<std::string_view, SubgroupControl> cases[] = {
      {"FULLY_POPULATED on\nVARYING_SIZE off", {.is_full = true}},
      {"VARYING_SIZE on", {.has_varying_size = true}},
      {"REQUIRED_SIZE 16", {.required = Required::kNumber, .size = 16}},
      {"REQUIRED_SIZE MIN", {.required = Required::kLeast}},
      {"REQUIRED_SIZE 16 REQUIRED_SIZE MAX", {.required = Required::kMost}},
  };
  for (const auto& [text, control] : cases) {
    EXPECT_EQ(WithSubgroupBlock(text).value().pipelines[0].shaders[0].subgroups, control) << text;
  }
  EXPECT_EQ(WithSubgroupBlock("REQUIRED_SIZE 12").status().message(),
            "t:8: a subgroup's size is a power of two");
  EXPECT_EQ(WithSubgroupBlock("REQUIRED_SIZE MIN VARYING_SIZE on").status().message(),
            "t:8: a subgroup's size cannot be both required and varying");
}

TEST(Reader, NamesWhatIsUnsupported) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"STRUCT s\nfloat x\nfloat y\nEND",
       "3: unsupported: a STRUCT that is not one scalar and its padding"},
      {"SHADER geometry s GLSL", "1: unsupported: SHADER geometry"},
      {"SHADER compute s HLSL", "1: unsupported: HLSL"},
      {"DEVICE_FEATURE robustBufferAccess", "1: unsupported: robust access (robustBufferAccess)"},
      {"BUFFER d FORMAT S8_UINT", "1: unsupported: the format S8_UINT"},
      {"IMAGE d FORMAT D24_UNORM_S8_UINT FILL 1", "1: unsupported: data for D24_UNORM_S8_UINT"},
      {"PIPELINE graphics p\nVIEWPORT 0 0 SIZE 1 1\nEND",
       "3: unsupported: a VIEWPORT that is not the whole framebuffer"},
      {"BUFFER i FORMAT R8_UINT SAMPLES 4", "1: unsupported: SAMPLES 4"},
      {"BUFFER b DATA_TYPE double SIZE 4000000000 FILL 0",
       "1: unsupported: buffers of more than 256 MiB in all"},
      {"PIPELINE graphics p\n  STENCIL front\n  END\nEND", "2: unsupported: STENCIL"},
      {"PIPELINE graphics p\nPOLYGON_MODE line", "2: unsupported: POLYGON_MODE line"},
      {"PIPELINE raytracing p", "1: unsupported: PIPELINE raytracing"},
      {"SAMPLER s ADDRESS_MODE_V mirror_clamp_to_edge",
       "1: unsupported: ADDRESS_MODE_V mirror_clamp_to_edge"},
      {"BUFFER b FORMAT R8_UINT\nPIPELINE graphics p\nVERTEX_DATA b LOCATION 0 RATE instance",
       "3: unsupported: RATE instance"},
      {"BUFFER b FORMAT R8_UINT FILE a.png", "1: unsupported: FILE PNG"},
      {"IMAGE i FORMAT R8G8B8_UNORM WIDTH 2\nPIPELINE compute p\nBIND BUFFER i AS sampled_image",
       "3: unsupported: an image whose R8G8B8_UNORM texels are padded"},
      {"PIPELINE graphics p\nEND\nRUN p DRAW_GRID POS 0 0 SIZE 1 1 CELLS 4000000000 4000000000",
       "3: unsupported: buffers of more than 256 MiB in all"},
      {"{features}", "1: unsupported: a template for scripts, with the placeholder {features}"},
      {"PIPELINE graphics p\nEND\nRUN p DRAW_ARRAY AS LINE_LIST",
       "3: unsupported: the topology LINE_LIST"},
      {"SHADER vertex v PASSTHROUGH\nPIPELINE graphics p\nATTACH v\nSUBGROUP v REQUIRED_SIZE 8 END",
       "4: unsupported: REQUIRED_SIZE in a graphics pipeline"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_EQ(ParseScript("t.amber", text).status(),
              absl::UnimplementedError(absl::StrCat("t.amber:", message)));
  }
}

}  // namespace
}  // namespace morph::amber
