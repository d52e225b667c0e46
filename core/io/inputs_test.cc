#include <csignal>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/io/donor_files.h"
#include "core/io/files.h"
#include "core/io/input_reader.h"
#include "core/io/module_file.h"
#include "core/io/worker.h"
#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kEmpty[] = "#version 450\nvoid main() {}\n";

constexpr char kTwoStages[] = R"(
struct Varyings { float4 position : SV_POSITION; };
cbuffer Frame : register(b0) { float4 tint; }
Varyings Place(float4 p) { Varyings v; v.position = p; return v; }
Varyings VSMain(float4 p : POSITION) { return Place(p); }
// [numthreads(1, 1, 1)] void main() {}
float4 PSMain(Varyings v) : SV_Target0 { return tint; })";

class Inputs : public testing::Test {
 protected:
  void SetUp() override {
    const fs::path folder = fs::path(testing::TempDir()) /
                            testing::UnitTest::GetInstance()->current_test_info()->name();
    fs::create_directories(folder / "in");
    fs::current_path(folder);
  }

  static void Write(const fs::path& path, const std::string& bytes) {
    ASSERT_TRUE(WriteFiles({{path, bytes}}).ok());
  }

  static void WriteModule(const fs::path& path, const fs::path& source, const std::string& text) {
    Write(source, text);
    Write(path, ModuleBytes(InputReader({}).Read(source).value()));
  }

  // The assembly, or the error.
  std::string Read(const fs::path& path, const std::string& text,
                   std::optional<spv_target_env> env = {}) {
    Write(path, text);
    const auto words = InputReader(settings_, env).Read(path);
    return words.ok() ? Disassemble(*words).value() : std::string(words.status().message());
  }

  std::vector<fs::path> Donors() {
    std::ostringstream warnings;
    const DonorFiles donors = ReadDonors("in", {}, warnings, settings_).value();
    warnings_ = absl::StrSplit(warnings.str(), '\n', absl::SkipEmpty());
    return donors.module_paths;
  }

  proto::SourceSettings settings_;
  std::vector<std::string> warnings_;
};

TEST_F(Inputs, HaveTheStageThatTheirNameOrTextGives) {
  const std::string cases[][3] = {
      {"a.vert", kEmpty, "Vertex"},
      {"a.FRAG.glsl", "\xEF\xBB\xBF#version 450\r\nvoid main() {}\r\n", "Fragment"},
      {"a.glsl", "#version 450\n#pragma shader_stage( fragment )\nvoid main() {}", "Fragment"},
      {"a.glsl", "#version 450\nlayout(local_size_x = 2) in; void main() {}", "GLCompute"},
      {"a.hlsl", "[numthreads(2, 1, 1)] void Blur() {}", "GLCompute"},
      {"a.frag", "float4 main() : SV_Target { return 1; }", "Fragment"},
      {"a.vert.hlsl", kTwoStages, "Vertex"},
  };
  for (const auto& [name, text, stage] : cases) {
    EXPECT_THAT(Read(name, text), HasSubstr("OpEntryPoint " + stage)) << text;
  }
}

TEST_F(Inputs, AskForTheFlagThatSettlesTheirStageOrEntryPoint) {
  EXPECT_THAT(Read("a.glsl", kEmpty), ContainsRegex("^a.glsl: cannot tell.*--shader-stage"));
  EXPECT_THAT(Read("a.hlsl", kTwoStages), ContainsRegex("PSMain, VSMain.*--entry-point"));
  settings_.set_stage("frag");
  EXPECT_THAT(Read("a.glsl", kEmpty), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(Read("a.hlsl", kTwoStages), ContainsRegex("Fragment %[0-9]+ \"PSMain\""));
  settings_.set_entry_point("VSMain");
  EXPECT_THAT(Read("a.hlsl", kTwoStages), ContainsRegex("Vertex %[0-9]+ \"VSMain\""));
  settings_.set_entry_point("Typo");
  EXPECT_THAT(Read("a.hlsl", kTwoStages), HasSubstr("no function 'Typo'"));
}

TEST_F(Inputs, GetTheOldestVersionThatServesOrThatOfTheEnvironment) {
  const std::string subgroups =
      "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
      "void main() { subgroupElect(); }";
  EXPECT_THAT(Read("a.comp", kEmpty), HasSubstr("Version: 1.0"));
  EXPECT_THAT(Read("a.comp", subgroups), HasSubstr("Version: 1.3"));
  EXPECT_THAT(
      Read("a.hlsl",
           "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = WaveActiveSum(b[1]); }"),
      HasSubstr("Version: 1.3"));
  EXPECT_THAT(Read("a.comp", kEmpty, SPV_ENV_VULKAN_1_2), HasSubstr("Version: 1.5"));
  EXPECT_THAT(Read("a.comp", subgroups, SPV_ENV_VULKAN_1_0), HasSubstr("requires SPIR-V 1.3"));
}

TEST_F(Inputs, InHlslGetABindingForEachResource) {
  EXPECT_THAT(Read("a.hlsl", R"(
      StructuredBuffer<uint> from : register(t5);
      RWStructuredBuffer<uint> to : register(u5);
      RWStructuredBuffer<uint> other;
      [numthreads(1, 1, 1)] void main() { to[0] = from[0] + other[0]; })"),
              AllOf(HasSubstr("Binding 0"), HasSubstr("Binding 1"), HasSubstr("Binding 5")));
}

TEST_F(Inputs, ThatHoldSpirvAreModulesWhateverTheirName) {
  const std::string assembly = Read("a.comp", kEmpty);
  EXPECT_THAT(Read("b.frag", assembly), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_EQ(Read("c.frag", ModuleBytes(InputReader({}).Read("a.comp").value())), assembly);
}

TEST_F(Inputs, HaveFactsWithOrWithoutTheStageInTheName) {
  for (const char* name : {"a.comp", "a.comp.hlsl"}) Write(name, kEmpty);
  EXPECT_EQ(FactsPathOfInput("a.comp.hlsl"), "a.facts");
  Write("a.comp.facts", "");
  EXPECT_EQ(FactsPathOfInput("a.comp"), "a.comp.facts");
  EXPECT_EQ(FactsPathOfInput("a.comp.hlsl"), "a.comp.facts");
}

TEST_F(Inputs, InAFolderAreNotTakenTwice) {
  WriteModule("in/a.opt.spv", "x.comp", "#version 450\nvoid main() { int a = 1; }");
  WriteModule("in/other name.spv", "in/b.comp", "#version 450\nvoid main() { int b = 2; }");
  WriteModule("in/c.variant.spv", "x.comp", "#version 450\nvoid main() { int c = 3; }");
  Write("in/c.variant.transformations", "");
  for (const char* name : {"in/a.comp", "in/a.frag", "in/c.comp"}) Write(name, kEmpty);
  EXPECT_THAT(Donors(), ElementsAre("in/a.opt.spv", "in/c.variant.spv", "in/other name.spv",
                                    "in/a.frag", "in/c.comp"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("c.variant.transformations"),
                                     HasSubstr("a.comp: its compiled module"),
                                     HasSubstr("b.comp: its compiled module")));
  settings_.set_modules_only(true);
  EXPECT_EQ(Donors().size(), 3);
}

TEST_F(Inputs, InAFolderAreNamedIfSkippedButNotIfUsed) {
  Write("in/a.comp", "#version 450\n#include \"shared.comp\"\nvoid main() { F(); }");
  Write("in/a.facts", "");
  Write("in/shared.comp", "void F() {}\n");
  Write("in/unused.glsl", "void G() {}\n");
  Write("in/wrong.frag", "#version 450\nvoid main() { x; }");
  fs::create_directory("in/deeper");
  EXPECT_THAT(Donors(), ElementsAre("in/a.comp"));
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("unused.glsl: it has no entry point"),
                          HasSubstr("deeper: it is a folder"), HasSubstr("wrong.frag:2: 'x'")));
}

TEST_F(Inputs, ThatAreSkippedByTheHundredAreCountedButARareOneIsNamed) {
  for (int i = 0; i < 300; ++i) Write(absl::StrCat("in/", i, ".png"), "");
  Write("in/z.fsh", kEmpty);
  EXPECT_THAT(Donors(), testing::IsEmpty());
  ASSERT_EQ(warnings_.size(), 101);
  EXPECT_THAT(warnings_.front(), HasSubstr("z.fsh"));
  EXPECT_THAT(warnings_.back(), HasSubstr(".png and 200 more"));
}

TEST(Worker, ReportsACrashAndThenGoesOn) {
  Worker worker(
      [](const std::string& request) {
        if (request == "crash") raise(SIGKILL);
        return request + request;
      },
      /*cpu_seconds_per_call=*/10);
  EXPECT_THAT(worker.Call("crash").status().message(), HasSubstr("crashed"));
  const std::string large(1 << 20, 'x');
  EXPECT_TRUE(worker.Call(large).value() == large + large);
}

}  // namespace
}  // namespace morph
