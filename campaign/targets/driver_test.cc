#include <filesystem>
#include <string>

#include "campaign/targets/target.h"
#include "core/io/files.h"
#include "execution/test_shaders.h"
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

absl::StatusOr<Target> Named(const std::string& name, const proto::DriverSettings& driver = {}) {
  proto::CampaignTarget settings;
  settings.set_name(name);
  settings.set_directory(fs::current_path().string());
  *settings.mutable_driver() = driver;
  return Target::Create(settings);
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
