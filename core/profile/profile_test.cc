#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/io/json.h"
#include "core/ir/assembly.h"
#include "core/profile/checker.h"
#include "core/profile/profiles.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using testing::HasSubstr;

absl::StatusOr<proto::Profile> ReadText(std::string_view text) {
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / "mine.json";
  std::ofstream(path) << text;
  return ReadProfile(path.string());
}

std::string ErrorOf(std::string_view text) {
  return std::string(ReadText(text).status().message());
}

struct Parts {
  std::string_view head = {};
  std::string_view decorations = {};
  std::string_view globals = {};
  std::string_view body = {};
  uint32_t version = Version(1, 3);
};

Module ModuleOf(const Parts& parts) {
  const std::string text = absl::StrCat("OpCapability Shader\n", parts.head, R"(
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      )",
                                        parts.decorations, R"(
      %void = OpTypeVoid
      %function = OpTypeFunction %void
      %bool = OpTypeBool
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %one = OpConstant %uint 1
      %half = OpConstant %float 0.5
      )",
                                        parts.globals, R"(
      %main = OpFunction %void None %function
      %entry = OpLabel
      )",
                                        parts.body, "\nOpReturn\nOpFunctionEnd");
  return Module::Parse(Assemble(text, parts.version).value()).value();
}

std::string WhyOutside(std::string_view json, const Parts& parts) {
  return ProfileChecker::Create({ReadText(json).value()}).value().WhyOutside(ModuleOf(parts));
}

TEST(Profiles, TheBuiltInOnesTakeAPlainShaderAndNoWideOne) {
  for (const char* name : {"webgpu", "vulkan1.1"}) {
    const ProfileChecker checker = ProfileChecker::Create({ReadProfile(name).value()}).value();
    EXPECT_EQ(checker.WhyOutside(ModuleOf({})), "");
    EXPECT_EQ(checker.WhyOutside(ModuleOf({.head = "OpCapability Int64"})),
              absl::StrCat("the profile ", name, " refuses the capability Int64"));
    EXPECT_THAT(checker.WhyOutside(ModuleOf({.version = Version(1, 4)})), HasSubstr("SPIR-V 1.4"));
  }
}

TEST(Profiles, AFileGivesItsNameAndMaySpellFieldsEitherWay) {
  EXPECT_EQ(ReadText(R"({"newest_version": "1.5"})").value().name(), "mine");
  EXPECT_EQ(ReadText(R"({"newestVersion": "1.5"})").value().newest_version(), "1.5");
  EXPECT_EQ(ReadText(ToJson(WebGpuProfile())).value().name(), "webgpu");
}

TEST(Profiles, AMistakeIsNamed) {
  EXPECT_THAT(ReadProfile("vulkan11").status().message(), HasSubstr("not webgpu, vulkan1.1 or"));
  EXPECT_THAT(ErrorOf(R"({"capabilites": ["Shader"]})"), HasSubstr("capabilites"));
  EXPECT_THAT(ErrorOf(R"({"capabilities": ["Int46"]})"),
              HasSubstr("mine.json: capabilities: SPIR-V has no 'Int46'"));
  EXPECT_THAT(ErrorOf(R"({"refused_instructions": ["IAdd"]})"), HasSubstr("write 'OpIAdd'"));
  EXPECT_THAT(ErrorOf(R"({"extensions": ["SPV_KHR_8bit"]})"), HasSubstr("'SPV_KHR_8bit'"));
  EXPECT_THAT(ErrorOf(R"({"refused_constructs": ["double"]})"), HasSubstr("doubles"));
  EXPECT_THAT(ErrorOf(R"({"newest_version": "1.7"})"), HasSubstr("'1.7' is not a version"));
  EXPECT_THAT(ErrorOf(R"({"extensions": []})"), HasSubstr("the list is empty"));
  EXPECT_THAT(ErrorOf(""), HasSubstr("mine.json"));
}

TEST(ProfileChecker, RefusesWhatImpliesARefusedCapabilityAndAllowsOnlyThoseListed) {
  constexpr std::string_view kProfile = R"({"capabilities": ["Shader", "DotProductInput4x8Bit"]})";
  EXPECT_EQ(WhyOutside(kProfile, {.head = "OpCapability Matrix"}), "");
  EXPECT_THAT(WhyOutside(kProfile, {.head = "OpCapability Int8"}), HasSubstr("Int8"));
  EXPECT_THAT(
      WhyOutside(R"({"refused_capabilities": ["Int64"]})", {.head = "OpCapability Int64Atomics"}),
      HasSubstr("Int64Atomics"));
}

TEST(ProfileChecker, AllowsOnlyListedExtensions) {
  const Parts parts = {.head = "OpExtension \"SPV_KHR_8bit_storage\""};
  EXPECT_EQ(WhyOutside(R"({"extensions": ["SPV_KHR_8bit_storage"]})", parts), "");
  EXPECT_THAT(WhyOutside(R"({"extensions": ["none"]})", parts), HasSubstr("SPV_KHR_8bit_storage"));
  EXPECT_THAT(WhyOutside(R"({"extensions": ["none"]})", {.head = "OpExtension \"SPV_new\""}),
              HasSubstr("SPV_new"));
}

TEST(ProfileChecker, FindsAnInstructionWhereverItIs) {
  constexpr std::string_view kProfile = R"({"refused_instructions": ["OpIAdd", "Sqrt"]})";
  EXPECT_EQ(WhyOutside(kProfile, {.body = "%a = OpExtInst %float %glsl Sin %half"}), "");
  EXPECT_THAT(WhyOutside(kProfile, {.body = "%a = OpExtInst %float %glsl Sqrt %half"}),
              HasSubstr("refuses Sqrt"));
  EXPECT_THAT(WhyOutside(kProfile, {.body = "%a = OpIAdd %uint %one %one"}), HasSubstr("OpIAdd"));
  EXPECT_THAT(WhyOutside(kProfile, {.globals = "%a = OpSpecConstantOp %uint IAdd %one %one"}),
              HasSubstr("OpIAdd"));
  EXPECT_THAT(WhyOutside(R"({"instructions": ["OpCapability"]})", {}),
              HasSubstr("OpExtInstImport"));
}

TEST(ProfileChecker, RefusesOperandsByName) {
  const Parts parts = {.decorations = "OpDecorate %index BuiltIn LocalInvocationIndex",
                       .globals = R"(%pointer = OpTypePointer Input %uint
                                     %index = OpVariable %pointer Input)"};
  EXPECT_THAT(WhyOutside(R"({"refused_built_ins": ["LocalInvocationIndex"]})", parts),
              HasSubstr("the built-in LocalInvocationIndex"));
  EXPECT_THAT(WhyOutside(R"({"refused_decorations": ["BuiltIn"]})", parts), HasSubstr("BuiltIn"));
  EXPECT_THAT(WhyOutside(R"({"refused_storage_classes": ["Input"]})", parts), HasSubstr("Input"));
  EXPECT_THAT(WhyOutside(R"({"refused_execution_modes": ["LocalSize"]})", parts),
              HasSubstr("LocalSize"));
  EXPECT_THAT(WhyOutside(R"({"stages": ["Fragment"]})", parts), HasSubstr("the stage GLCompute"));
  EXPECT_EQ(WhyOutside(R"({"refused_built_ins": ["WorkgroupId"]})", parts), "");
}

TEST(ProfileChecker, CountsWhatAnyProfileRefuses) {
  const ProfileChecker checker =
      ProfileChecker::Create(
          {WebGpuProfile(), ReadText(R"({"refused_instructions": ["OpIsNan", "OpNot"]})").value()})
          .value();
  EXPECT_EQ(checker.CountOutside(ModuleOf({.globals = "%infinity = OpConstant %float 0x1p+128",
                                           .body = R"(%a = OpIsNan %bool %half
                                                      %b = OpNot %uint %one)"})),
            3);
  EXPECT_TRUE(checker.limits_code());
  EXPECT_FALSE(ProfileChecker::Create({Vulkan11Profile()}).value().limits_code());
}

}  // namespace
}  // namespace morph
