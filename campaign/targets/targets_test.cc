#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "campaign/targets/fake_stage.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Target Named(const std::string& name, const fs::path& directory = testing::TempDir()) {
  proto::CampaignTarget target;
  target.set_name(name);
  target.set_directory(StoredText(directory.string()));
  return Target::Create(target).value();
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

TEST(Optimizer, NamesTheValidatorsFlagsInThePlainCommand) {
  const Target target = Named("spirv-opt");
  EXPECT_EQ(target.first().PlainCommand({.in = "m.spv", .out = "out.spv", .flags = {"-O"}, .validator = {.env = SPV_ENV_VULKAN_1_3, .scalar_block_layout = true}}),
            "spirv-opt --target-env=vulkan1.3 --scalar-block-layout -O m.spv -o out.spv");
  EXPECT_THAT(target.first().Spelled({"-O"}), Not(testing::Contains("-O")));
}

}  // namespace
}  // namespace morph::campaign
