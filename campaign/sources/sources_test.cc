#include <filesystem>
#include <sstream>
#include <string>
#include <variant>

#include "campaign/sources/originals.h"
#include "campaign/sources/variants.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr char kThreeRuns[] = R"(#!amber
SHADER compute s GLSL
#version 450
layout(binding = 0) buffer B { uint key; };
void main() { if (key == 1u) key = 7u; }
END
BUFFER off DATA_TYPE uint32 DATA 0 END
BUFFER on DATA_TYPE uint32 DATA 1 END
PIPELINE compute first
  ATTACH s
  BIND BUFFER off AS storage DESCRIPTOR_SET 0 BINDING 0
END
PIPELINE compute second
  ATTACH s
  BIND BUFFER on AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN first 1 1 1
RUN first 1 1 1
RUN second 1 1 1
)";

class Sources : public testing::Test {
 protected:
  void Write(const fs::path& name, const std::string& bytes) {
    fs::create_directories((here_ / name).parent_path());
    ASSERT_TRUE(WriteFiles({{here_ / name, bytes}}).ok());
  }
  Originals Load() { return LoadOriginals({(here_ / "in").string()}, {}, warnings_).value(); }

  const fs::path here_ =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  std::ostringstream warnings_;
};

TEST_F(Sources, FollowLinksOnceAndNameThoseThatLeadNowhere) {
  Write("in/a.spv", ModuleBytes(ComputeModule("void main() {}")));
  Write("real/b.spv", ModuleBytes(ComputeModule("void main() { int x; }")));
  fs::create_symlink("../real", here_ / "in/more");
  fs::create_symlink(".", here_ / "in/loop");
  fs::create_symlink("nowhere.spv", here_ / "in/dangling.spv");
  EXPECT_EQ(Load().size(), 2);
  EXPECT_THAT(warnings_.str(), HasSubstr("dangling.spv: the link leads nowhere"));
}

TEST_F(Sources, KeepEveryDistinctRunOfAScriptOfAnyCase) {
  Write("in/A.AMBER", kThreeRuns);
  const Originals originals = Load();
  ASSERT_EQ(originals.size(), 1);
  EXPECT_EQ(originals[0]->AsTest().expectation->inputs().size(), 2);
  EXPECT_EQ(warnings_.str(), "");
}

TEST_F(Sources, CompileGlslAndNameOnlyTheFilesThatNothingUses) {
  Write("in/a.comp", "#version 450\n#include <lib.glsl>\nvoid main() { int x = kValue; }");
  Write("in/a.facts", "{}");
  Write("in/lib/lib.glsl", "const int kValue = VALUE;");
  Write("in/b.amber",
        "#!amber\nSHADER compute s GLSL FILE b.comp\nPIPELINE compute p\nATTACH s\nEND\nRUN p 1 1 "
        "1\n");
  Write("in/b.comp", "#version 450\nvoid main() {}");
  Write("in/notes.txt", "");
  proto::SourceSettings settings;
  settings.add_include_folders((here_ / "in/lib").string());
  settings.add_defines("VALUE=3");
  const Originals originals =
      LoadOriginals({(here_ / "in").string()}, {}, warnings_, settings).value();
  ASSERT_EQ(originals.size(), 2);
  EXPECT_EQ(originals[1]->origin().name, here_ / "in/a.comp");
  EXPECT_EQ(warnings_.str(), "warning: skipped " + (here_ / "in/notes.txt").string() +
                                 ": it is not SPIR-V, nor named as GLSL or HLSL\n");
}

TEST_F(Sources, SayWhyAFolderGivesNothing) {
  Write("in/a.comp", "#version 450\nvoid main() { x; }");
  EXPECT_FALSE(LoadOriginals({(here_ / "in").string()}, {}, warnings_).ok());
  EXPECT_THAT(warnings_.str(), HasSubstr("a.comp:2: 'x' : undeclared identifier"));
}

TEST_F(Sources, KeepTwoWorkgroupsOfAHeavyShader) {
  const auto original = Original::Create("heavy", ComputeModule(R"(
      layout(local_size_x = 8) in;
      layout(binding = 0) buffer B { uint v[]; };
      void main() { for (uint i = 0; i < 1000; i++) v[gl_GlobalInvocationID.x] *= 3u; })"));
  const TestCase input = (*original)->AsTest().expectation->inputs().at(0);
  EXPECT_THAT(std::get<Dispatch>(input.work).workgroups, testing::ElementsAre(2, 1, 1));
}

TEST_F(Sources, HoldAModuleWithAnOptionalLayoutToVulkansRules) {
  const Words words = ComputeModule(R"(
      #extension GL_EXT_scalar_block_layout : require
      layout(std430, binding = 0) uniform U { uint table[4]; };
      layout(binding = 1) buffer B { uint v; };
      void main() { v = table[v]; })");
  const ValidatorOptions inferred = ValidatorFor(words, {}).value();
  EXPECT_EQ(inferred.env, SPV_ENV_VULKAN_1_3);
  EXPECT_TRUE(inferred.scalar_block_layout);
  proto::ValidatorFlags flags;
  flags.set_target_env("vulkan1.1");
  EXPECT_FALSE(ValidatorFor(words, flags).ok());
  flags.set_skip_block_layout(true);
  EXPECT_EQ(ValidatorFor(words, flags)->env, SPV_ENV_VULKAN_1_1);
}

TEST_F(Sources, MakeAVariantFromItsNumberAlone) {
  const Originals originals = LoadOriginals({}, {}, warnings_).value();
  const Variants variants(originals, {.seed = 5, .max_steps = 20});
  const campaign::Test test = variants.Make(3);
  EXPECT_EQ(test.seed, 8);
  EXPECT_EQ(test.passes.size(), test.steps.size());
  EXPECT_NE(test.words, test.origin->words);
  EXPECT_NE(variants.Make(4).origin, test.origin);
  EXPECT_EQ(variants.Make(3).words, test.words);
}

}  // namespace
}  // namespace morph::campaign
