#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "campaign/targets/target.h"
#include "core/io/files.h"
#include "core/ir/assembly.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/faulty_driver.h"
#include "execution/vulkan/manifests.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using vulkan::Fault;

absl::StatusOr<Target> Named(const std::string& name, const proto::DriverSettings& driver = {}) {
  proto::CampaignTarget settings;
  settings.set_name(name);
  settings.set_directory(fs::current_path().string());
  *settings.mutable_driver() = driver;
  return Target::Create(settings);
}

Target Faulty(const proto::DriverSettings& driver) {
  return Named(absl::StrCat("vulkan:", vulkan::kFaultyDriver), driver).value();
}

absl::StatusOr<std::vector<StageOutput>> RunWith(Target& target, const std::vector<Fault>& faults,
                                                 const Limits& limits = {}) {
  std::vector<TestCase> inputs;
  for (Fault fault : faults) {
    inputs.push_back(ComputeCase("void main() {}", Bytes(1 << 16)));
    inputs.back().shaders[0].specialization[0] = BytesOf<Fault>({fault});
  }
  return target.Run({.words = inputs[0].shaders[0].words, .inputs = inputs, .limits = limits});
}

TEST(Driver, ThatOnlyCompilesTriesEveryInputsPipeline) {
  proto::DriverSettings driver;
  driver.set_compiles_only(true);
  Target target = Faulty(driver);
  EXPECT_EQ(target.product(), Product::kPipelines);
  const StageOutput output =
      RunWith(target, {Fault::kLoseDevice, Fault::kLoseDevice, Fault::kReject}).value().back();
  EXPECT_EQ(output.failure, proto::REJECTION);
  EXPECT_EQ(output.outcomes.size(), 2);
}

TEST(Driver, CompilesAnEntryPointThatHasNoInputs) {
  const auto compile = [](const char* import, const char* code) {
    const std::vector<uint32_t> words = Assemble(absl::Substitute(R"(
        OpCapability Shader
        %set = OpExtInstImport "$0"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %pointer = OpTypePointer Private %float
        %x = OpVariable %pointer Private
        %main = OpFunction %void None %action
        %entry = OpLabel
        $1
        OpReturn
        OpFunctionEnd)",
                                                                  import, code),
                                                 Version(1, 0))
                                            .value();
    return Faulty({}).Run({.words = words}).value().back();
  };
  setenv(vulkan::kFaultVariable, "1", 1);
  const StageOutput good = compile("GLSL.std.450", "");
  const StageOutput bad = compile("GLSL.std.450", "OpCopyMemory %x %x");
  const StageOutput foreign = compile("OpenCL.DebugInfo.100", "OpCopyMemory %x %x");
  unsetenv(vulkan::kFaultVariable);
  EXPECT_TRUE(good.went_well() && good.only_compiled);
  EXPECT_EQ(bad.failure, proto::CRASH);
  EXPECT_TRUE(bad.only_compiled);
  EXPECT_TRUE(foreign.is_unsupported && !foreign.only_compiled);
}

TEST(Driver, CrashesBehindAPrefixButIsNotBlamedForItsConnection) {
  proto::DriverSettings driver;
  driver.set_prefix("env -i");
  Target target = Faulty(driver);
  EXPECT_EQ(RunWith(target, {Fault::kCrash}).value().back().failure, proto::CRASH);

  // Every connection ends halfway through a test.
  driver.set_prefix(R"(sh -c 'dd bs=1 count=5000 | "$@"' -)");
  Target cut_off = Faulty(driver);
  const absl::Status status = RunWith(cut_off, {Fault::kNone}, {absl::Seconds(1)}).status();
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.message(), HasSubstr("the connection through the driver prefix failed"));
}

TEST(Driver, TakesItsProfileFromTheDevice) {
  const proto::Profile limits = Named("vulkan").value().profile().limits.at(0);
  EXPECT_EQ(limits.newest_version(), "1.6");
  EXPECT_THAT(limits.capabilities(), AllOf(IsSupersetOf({"Shader", "Int64", "GroupNonUniform"}),
                                           Not(Contains("ShaderSMBuiltinsNV"))));
  EXPECT_THAT(limits.extensions(),
              AllOf(Contains("SPV_KHR_8bit_storage"), Not(Contains("SPV_NV_shader_sm_builtins"))));
}

TEST(Driver, IsChosenByTheNameOfItsDevice) {
  proto::DriverSettings driver;
  driver.set_device("LLVMpipe");
  EXPECT_THAT(Named("vulkan", driver).value().Version(), HasSubstr("llvmpipe"));
  driver.set_device("abacus");
  EXPECT_THAT(Named("vulkan", driver).status().message(), HasSubstr("'abacus' in its name"));
}

TEST(SwiftShader, IsFoundInABrowsersFolderOrItsPackageIsNamed) {
  const fs::path root = fs::path(testing::TempDir()) / "root";
  EXPECT_THAT(vulkan::FindSwiftShader(root).status().message(),
              AllOf(HasSubstr("chromium-common"), HasSubstr("vulkan:ICD_FILE")));
  const fs::path manifest = root / "opt/google/chrome/vk_swiftshader_icd.json";
  fs::create_directories(manifest.parent_path());
  ASSERT_TRUE(WriteFiles({{manifest, "{}"}}).ok());
  EXPECT_EQ(vulkan::FindSwiftShader(root).value(), manifest);
  EXPECT_THAT(Named("swiftshader:a.json").status().message(), HasSubstr("takes no argument"));
}

TEST(SwiftShader, HasAProfileOfItsOwn) {
  if (const absl::Status found = vulkan::FindSwiftShader().status(); !found.ok()) {
    GTEST_SKIP() << found.message();
  }
  const Target target = Named("swiftshader").value();
  EXPECT_THAT(target.Version(), HasSubstr("SwiftShader"));
  EXPECT_THAT(target.profile().limits.at(0).capabilities(),
              AllOf(Contains("Shader"), Not(Contains("Float64"))));
}

}  // namespace
}  // namespace morph::campaign
