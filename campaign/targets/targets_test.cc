#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "campaign/targets/entry_point.h"
#include "campaign/targets/fake_stage.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/profile/checker.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

absl::StatusOr<Target> Create(const std::string& name,
                              const fs::path& directory = testing::TempDir()) {
  proto::CampaignTarget target;
  target.set_name(name);
  target.set_directory(StoredText(directory.string()));
  target.set_skip_exit_code(77);
  return Target::Create(target);
}

Target Named(const std::string& name, const fs::path& directory = testing::TempDir()) {
  return Create(name, directory).value();
}

std::string ErrorOf(const std::string& name) {
  return std::string(Create(name).status().message());
}

StageOutput OutputOf(Target target) {
  return target.Run({ComputeModule("void main() {}")}).value().back();
}

StageOutput Append(const StageInput& input) {
  StageOutput output = Copy(input);
  output.module.push_back(input.flags.size());
  return output;
}

const RegisterTarget kTwoStages(
    {.name = "two", .usage = "two", .summary = "", .make = [](auto, const auto&) {
       Target target = FakeTarget(Product::kModule, Append);
       target.Append(std::make_unique<FakeStage>(Product::kModule, Append));
       return absl::StatusOr<Target>(std::move(target));
     }});

TEST(Targets, AKindRegistersItselfAndEachStageGetsTheLastOnesModule) {
  const auto outputs = Named("two").Run({.words = Words{7}, .flags = {"-O"}}).value();
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_THAT(outputs[0].module, ElementsAre(7, 1));
  EXPECT_THAT(outputs[1].module, ElementsAre(7, 1, 0));
  EXPECT_EQ(Named("two").Run({Words{7}}, [](const Words&) { return false; })->size(), 1);
}

TEST(Targets, NagasReasonForARejectionIsPrintedAndNotItsEnding) {
  const std::string library = MORPH_ENVIRONMENT "/../wgpu-native-27/lib/libwgpu_native.so";
  if (!fs::exists(library)) GTEST_SKIP() << "third_party/wgpu_native.sh installs " << library;
  const Words column = ComputeModule(R"(
      layout(binding = 0, row_major) buffer B { mat2 m; vec2 v; uint i; };
      void main() { v = m[i]; })");
  const StageOutput output = Named("naga:" + library).Run({column}).value().back();
  EXPECT_EQ(output.failure, proto::REJECTION);
  EXPECT_EQ(output.ending, "refused the module");
  EXPECT_THAT(output.printed, testing::StartsWith("error: invalid access"));
}

TEST(Targets, NoneRunsOnceTheTimeIsUpOrItsDeviceIsLost) {
  int calls = 0;
  Target target = FakeTarget(Product::kOutcomes, [&](const StageInput&) {
    ++calls;
    return StageOutput{.failure = proto::CRASH, .lost_device = true};
  });
  std::atomic<bool> is_lost = false;
  target.stop_on_device_loss = &is_lost;
  EXPECT_TRUE(target.Run({})->back().lost_device);
  EXPECT_TRUE(target.Run({})->back().is_unsupported);
  EXPECT_EQ(calls, 1);

  Target sleeper = Named("cmd:sh -c 'sleep 60' {in}");
  sleeper.time_left = [first = true]() mutable {
    return absl::Milliseconds(std::exchange(first, false) ? 20 : 0);
  };
  EXPECT_TRUE(absl::IsCancelled(sleeper.Run({Words{7}}).status()));
}

TEST(Command, ASignalBehindAShellIsACrashWithThatSignal) {
  const StageOutput output = OutputOf(Named("cmd:sh -c 'exit 139' {in}"));
  EXPECT_EQ(output.failure, proto::CRASH);
  EXPECT_THAT(output.ending, HasSubstr("signal 11"));
  EXPECT_EQ(OutputOf(Named("cmd:false {in}")).failure, proto::REJECTION);
}

TEST(Command, IsNotRunToLearnItsVersion) {
  const fs::path folder = testing::TempDir();
  ASSERT_TRUE(WriteFiles({{folder / "cc.sh", "touch stray # 1"}}).ok());
  const std::string first = Named("cmd:sh cc.sh {in}").Version();
  EXPECT_EQ(Named("cmd:sh cc.sh {in}").Version(), first);
  ASSERT_TRUE(WriteFiles({{folder / "cc.sh", "touch stray # 2"}}).ok());
  EXPECT_NE(Named("cmd:sh cc.sh {in}").Version(), first);
  EXPECT_FALSE(fs::exists(folder / "stray"));
}

TEST(Command, KeepsAVariablesValueOutOfThePlainCommand) {
  setenv("LICENCE", "made-up-value", 1);
  EXPECT_EQ(OutputOf(Named("cmd:sh -c 'echo $0' $LICENCE {in}")).printed, "made-up-value");
  EXPECT_EQ(Named("cmd:cc {in} --key=$LICENCE").first().PlainCommand({"m.spv"}),
            "cc m.spv --key=$LICENCE");
}

TEST(Command, GivesAShellNoCodeInTheTemporaryFoldersName) {
  const fs::path here = testing::TempDir(), odd = here / "my tmp$(touch ran)";
  fs::create_directory(odd);
  setenv("TMPDIR", odd.c_str(), 1);
  const StageOutput output = OutputOf(Named("cmd:sh -c 'cat {in} | cat > {out}'", here));
  setenv("TMPDIR", here.c_str(), 1);
  EXPECT_TRUE(output.went_well()) << output.printed;
  EXPECT_FALSE(fs::exists(here / "ran"));
}

TEST(Command, SaysWithItsExitCodeThatAModuleIsUnsupported) {
  const StageOutput skipped = OutputOf(Named("cmd:sh -c 'echo no images; exit 77' {in}"));
  EXPECT_TRUE(skipped.is_unsupported);
  EXPECT_EQ(skipped.failure, std::nullopt);
  EXPECT_EQ(skipped.ending, "no images");
  EXPECT_EQ(OutputOf(Named("cmd:sh -c 'exit 76' {in}")).failure, proto::REJECTION);
}

TEST(Pipeline, HandsTextOnUnderItsExtensionAndSplitsOnlyOutsideQuotes) {
  Target target = Named(
      "cmd:sh -c 'echo {stage} | tr a-z A-Z >$1' {in} {out.txt} | "
      "helper:cmd:sh -c 'basename $0; cat $0' {in}");
  const Words module = ComputeModule("void main() {}");
  const std::vector<StageOutput> outputs = target.Run({module}).value();
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(outputs[0].text.value_or(Text()).bytes, "COMP\n");
  EXPECT_EQ(outputs[1].printed, "in.txt\nCOMP");
  EXPECT_EQ(target.NameOfStages(0, 1), "cmd..cmd#2");
  EXPECT_EQ(target.DescribeStages("cmd#2"), "the helper sh");
  EXPECT_THAT(target.PlainCommands(module, {}, {}).commands,
              ElementsAre(HasSubstr("echo comp | tr a-z A-Z >$1' reduced.spv out.1.txt"),
                          HasSubstr("cat $0' out.1.txt")));
}

TEST(Pipeline, MayGiveAnyRemainderOfANegativeNumberOnceItHasBeenThroughText) {
  const auto is_free = [](const std::string& name) {
    return Named(name).profile().freedoms.poisons_negative_remainders;
  };
  EXPECT_TRUE(is_free("spirv-opt | cmd:cp {in} {out.glsl} | glslang | spirv-opt"));
  EXPECT_FALSE(is_free("spirv-opt | cmd:cp {in} {out}"));
}

TEST(Pipeline, RefusesStagesThatDoNotFit) {
  EXPECT_THAT(ErrorOf("cmd:true {in} | spirv-opt"), HasSubstr("writes no file"));
  EXPECT_THAT(ErrorOf("cmd:cp {in} {out.glsl} | spirv-opt"), HasSubstr("not take the .glsl"));
  EXPECT_THAT(ErrorOf("cmd:cp {in} {out} | grep x"), HasSubstr("the stage 'grep x': not one of"));
  EXPECT_THAT(ErrorOf("cmd:cp {in} {out} {out.glsl}"), HasSubstr("writes one file"));
  EXPECT_THAT(ErrorOf("cmd:cp {in} {out.a/b}"), HasSubstr("writes one file"));
  EXPECT_THAT(ErrorOf("glslang"), HasSubstr("does not take SPIR-V"));
  EXPECT_THAT(ErrorOf("helper:spirv-opt"), HasSubstr("nothing would be tested"));
}

TEST(SpirvCross, ComesBackThroughGlslangUnderTheEntryPointsName) {
  const fs::path program = fs::path(testing::TempDir()) / "cross.sh";
  ASSERT_EQ(WriteFiles({{program,
                         "for last; do :; done; "
                         "printf '#version 460\\nvoid main() {}' >\"$last\""}}),
            absl::OkStatus());
  const Words module = WithEntryName(ComputeModule("void main() {}"), "a longer name");
  const std::vector<StageOutput> outputs =
      Named("spirv-cross:glsl:sh cross.sh").Run({module}).value();
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(Validate(outputs[1].module, {}), absl::OkStatus());
  EXPECT_EQ(EntryPointOf(outputs[1].module).name, "a longer name");
}

TEST(Command, SaysHowToNameAProgramOfOnesOwn) {
  EXPECT_THAT(ErrorOf("./mycc {in}"), HasSubstr("put cmd: before it"));
  const std::filesystem::path folder = testing::TempDir();
  std::filesystem::create_symlink("/bin/true", folder / "mycc");
  proto::CampaignTarget named;
  named.set_name("cmd:mycc {in}");
  named.set_directory(folder.string());
  // Bazel puts "." on a test's PATH.
  const std::string path = std::getenv("PATH");
  setenv("PATH", "/usr/bin:/bin", 1);
  EXPECT_THAT(Target::Create(named).status().message(), HasSubstr("write ./mycc"));
  setenv("PATH", path.c_str(), 1);
}

TEST(SpirvCross, TellsALimitationFromAFailureAndNamesItsPackage) {
  const auto throwing = [](const std::string& what) {
    return OutputOf(
        Named("spirv-cross:msl:sh -c 'echo SPIRV-Cross threw an exception: " + what + "; exit 1'"));
  };
  EXPECT_TRUE(throwing("Doubles are not supported.").is_unsupported);
  EXPECT_TRUE(throwing("Cannot perform any repacking.").is_unsupported);
  EXPECT_EQ(throwing("Cannot resolve expression type.").failure, proto::REJECTION);
  EXPECT_THAT(ErrorOf("spirv-cross:hlsl:./missing"), HasSubstr("install the package spirv-cross"));
}

TEST(SpirvCross, IsSparedWhatItsLanguageOrGlslangLacks) {
  const auto refusal = [](const std::string& target, std::string_view source) {
    return ProfileChecker::Create(Named(target).profile().limits)
        ->WhyOutside(Module::Parse(ComputeCase(source, {}).shaders[0].words).value());
  };
  const auto storing = [](std::string_view value) {
    return absl::StrCat("layout(binding = 0) buffer B { uint x; uint v[]; };\n",
                        "void main() { x = ", value, "; }");
  };
  for (const char* value : {"gl_NumWorkGroups.x", "v.length()", "bitfieldExtract(x, int(x), 0)"}) {
    EXPECT_NE(refusal("spirv-cross:hlsl:true", storing(value)), "") << value;
    EXPECT_EQ(refusal("spirv-cross:glsl:true", storing(value)), "") << value;
  }
  for (const char* target : {"spirv-cross:glsl:true", "cmd:cp {in} {out.glsl} | helper:glslang"}) {
    EXPECT_FALSE(ProfileChecker::Create(Named(target).profile().limits)
                     ->Allows(spv::Capability::SignedZeroInfNanPreserve));
  }
}

TEST(Optimizer, NamesTheValidatorsFlagsInThePlainCommand) {
  const Target target = Named("spirv-opt");
  EXPECT_EQ(target.first().PlainCommand(
                {.in = "m.spv",
                 .out = "out.spv",
                 .flags = {"-O"},
                 .validator = {.env = SPV_ENV_VULKAN_1_3, .scalar_block_layout = true}}),
            "spirv-opt --target-env=vulkan1.3 --scalar-block-layout -O m.spv -o out.spv");
  EXPECT_THAT(target.first().Spelled({"-O"}), Not(testing::Contains("-O")));
}

}  // namespace
}  // namespace morph::campaign
