#include "core/io/shader_source.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/files.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr char kStoresValue[] = R"(
layout(binding = 0) buffer B { uint v; };
void main() { v = VALUE; })";

constexpr char kHlsl[] = R"(
RWStructuredBuffer<uint> data : register(u0);
uint Twice(uint x) { return 2 * x; }
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) { data[id] = Twice(id); })";

class ShaderSource : public testing::Test {
 protected:
  void Write(const fs::path& name, const std::string& bytes) {
    fs::create_directories((here_ / name).parent_path());
    ASSERT_TRUE(WriteFiles({{here_ / name, bytes}}).ok());
  }

  // The assembly of a valid module, or the error.
  std::string Compile(std::string_view text, const CompileOptions& options) {
    const auto words = CompileShader(text, options, &included_);
    if (!words.ok()) return std::string(words.status().message());
    EXPECT_EQ(Validate(*words, {.env = SPV_ENV_VULKAN_1_3}), absl::OkStatus());
    return Disassemble(*words).value();
  }

  const fs::path here_ =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  std::vector<fs::path> included_;
};

TEST_F(ShaderSource, TakesDefinesAndAVersion) {
  EXPECT_THAT(Compile(kStoresValue, {.spirv_version = Version(1, 4), .defines = {"VALUE=1234"}}),
              AllOf(HasSubstr("Version: 1.4"), HasSubstr(" 1234\n")));
  EXPECT_THAT(Compile("#if ON != 1\n#error\n#endif\nvoid main() {}", {.defines = {"ON"}}),
              HasSubstr("OpEntryPoint GLCompute"));
}

TEST_F(ShaderSource, OptimisesHlslOnlyToLegaliseIt) {
  EXPECT_THAT(Compile(kHlsl, {.language = ShaderLanguage::kHlsl}), HasSubstr("OpFunctionCall"));
  EXPECT_THAT(Compile(kHlsl, {.language = ShaderLanguage::kHlsl, .legalize_hlsl = true}),
              AllOf(HasSubstr("LocalSize 4 1 1"), Not(HasSubstr("OpFunctionCall"))));
}

TEST_F(ShaderSource, RefusesHlslWithoutItsEntryPoint) {
  EXPECT_THAT(Compile(kHlsl, {.language = ShaderLanguage::kHlsl, .entry_point = "CSMain"}),
              HasSubstr("no function 'CSMain'"));
}

TEST_F(ShaderSource, IncludesFromBesideTheIncluderAndThenFromTheFolders) {
  Write("src/a.h", "\xEF\xBB\xBF#include <deep\\b.h>\r\n");
  Write("lib/a.h", "#error the wrong one\n");
  Write("lib/deep/b.h", "#include \"c.h\"\n#include \"c.h\"\n");
  Write("lib/deep/c.h", "#pragma once\nconst uint VALUE = 4321;");
  EXPECT_THAT(Compile(std::string("#version 450\n#include \"a.h\"") + kStoresValue,
                      {.path = here_ / "src/x.comp", .include_folders = {here_ / "lib"}}),
              HasSubstr(" 4321\n"));
  EXPECT_THAT(included_, testing::Contains(here_ / "lib/deep/c.h"));
}

TEST_F(ShaderSource, NamesTheFileAndLineOfAnError) {
  Write("bad.h", "\n\nint x = y;\n");
  Write("cycle.h", "#include \"cycle.h\"\n#include \"cycle.h\"\n");
  const CompileOptions options = {.path = here_ / "x.comp"};
  EXPECT_THAT(Compile(kStoresValue, options), StartsWith(options.path.string() + ":3: 'VALUE'"));
  EXPECT_THAT(Compile("#include \"bad.h\"\n", options), HasSubstr("bad.h:3: 'y'"));
  EXPECT_THAT(Compile("#include \"absent.h\"\n", options),
              AllOf(HasSubstr("x.comp:1:"), HasSubstr("-I"), HasSubstr("absent.h")));
  EXPECT_THAT(Compile("#include \"cycle.h\"\n", options), HasSubstr("form a cycle"));
}

TEST(SpirvVersionOf, IsTheNewestThatTheEnvironmentTakes) {
  EXPECT_EQ(SpirvVersionOf(SPV_ENV_VULKAN_1_0), Version(1, 0));
  EXPECT_EQ(SpirvVersionOf(SPV_ENV_VULKAN_1_1_SPIRV_1_4), Version(1, 4));
  EXPECT_EQ(SpirvVersionOf(SPV_ENV_VULKAN_1_4), Version(1, 6));
  EXPECT_EQ(SpirvVersionOf(SPV_ENV_UNIVERSAL_1_2), Version(1, 2));
}

}  // namespace
}  // namespace morph
