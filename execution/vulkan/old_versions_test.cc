// Devices of Vulkan 1.1 and 1.2, as old_driver.cc plays them.

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/grammar.h"
#include "execution/inputs/generator.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/requirements.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

absl::StatusOr<std::unique_ptr<VulkanExecutor>> OldDevice(int minor, bool has_extensions) {
  setenv("OLD_DRIVER_MINOR", absl::StrCat(minor).c_str(), 1);
  setenv("OLD_DRIVER_HAS_EXTENSIONS", "1", 1);
  if (!has_extensions) unsetenv("OLD_DRIVER_HAS_EXTENSIONS");
  return VulkanExecutor::Create({"execution/vulkan/old_driver.json"});
}

// The first int of the buffer, which starts as 21, or else why there is none.
std::string ResultOf(Executor& executor, const TestCase& test_case) {
  const Outcome outcome = executor.Run(test_case);
  if (outcome.kind != Outcome::Kind::kFinished) return outcome.message;
  return absl::StrCat(ValuesOf<int>(outcome.outputs[0].bytes)[0]);
}

TestCase With(std::string_view extensions, std::string_view code) {
  return ComputeCase(absl::StrCat(extensions, "\nlayout(binding = 0) buffer B { int x; };", code),
                     BytesOf<int>({21}));
}

TEST(OldVersions, Vulkan10IsRefused) {
  EXPECT_THAT(OldDevice(0, false).status().message(),
              HasSubstr("no device of Vulkan 1.1 or later"));
}

TEST(OldVersions, NarrowValuesInABlockNeedAFeatureThatTheModuleNeedNotDeclare) {
  const auto needs = [](std::string_view block) {
    const std::vector<uint32_t> words =
        ComputeModule(absl::StrCat("#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
                                   block, "void main() { if (x[0] == x[1]) barrier(); }"));
    return vulkan::StorageCapabilitiesOf(Module::Parse(words).value());
  };
  EXPECT_THAT(needs("layout(binding = 0) buffer B { i8vec2 x[]; };"),
              ElementsAre(spv::Capability::StorageBuffer8BitAccess));
  EXPECT_THAT(needs("layout(binding = 0) uniform U { f16vec2 x; };"),
              ElementsAre(spv::Capability::UniformAndStorageBuffer16BitAccess));
  EXPECT_THAT(needs("i8vec2 x;"), ElementsAre());
}

struct Device {
  int minor;
  bool has_extensions;
  std::string_view newest_spirv;
};

class OldVersion : public testing::TestWithParam<Device> {
 protected:
  // What the version that took a feature in, or its extension, makes of a case that needs it.
  void ExpectFrom(int minor, const TestCase& test_case, std::string_view lack) {
    const bool has_it = GetParam().minor >= minor || GetParam().has_extensions;
    EXPECT_EQ(ResultOf(*device_, test_case),
              has_it ? "42" : absl::StrCat("the device lacks ", lack));
  }

  const std::unique_ptr<VulkanExecutor> device_ =
      OldDevice(GetParam().minor, GetParam().has_extensions).value();
};

INSTANTIATE_TEST_SUITE_P(, OldVersion,
                         testing::Values(Device{1, false, "1.3"}, Device{1, true, "1.4"},
                                         Device{2, false, "1.5"}, Device{2, true, "1.5"}));

TEST_P(OldVersion, TakesModulesUpToItsVersion) {
  EXPECT_EQ(device_->minor_version(), GetParam().minor);
  EXPECT_EQ(device_->profile().newest_version(), GetParam().newest_spirv);
  TestCase test_case = With("", "void main() {}");
  test_case.shaders[0].words = ComputeModule("void main() {}");
  const uint32_t newest = GetParam().newest_spirv.back() - '0';
  test_case.shaders[0].words[1] = Version(1, newest);
  EXPECT_EQ(ResultOf(*device_, test_case), "21");
  test_case.shaders[0].words[1] = Version(1, newest + 1);
  EXPECT_THAT(ResultOf(*device_, test_case), HasSubstr("not valid for this device"));
}

TEST_P(OldVersion, HasTheFeaturesOfItsVersionAndExtensions) {
  EXPECT_THAT(
      device_->profile().capabilities(),
      IsSupersetOf({"GroupNonUniformVote", "VariablePointers", "StorageBuffer16BitAccess"}));
  EXPECT_THAT(device_->profile().capabilities(),
              Contains("DotProduct").Times(GetParam().has_extensions ? 1 : 0));
  ExpectFrom(1, With("", "void main() { x *= 2; }"), "");
  ExpectFrom(2,
             With("#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require",
                  "void main() { x = int(int8_t(x) * int8_t(2)); }"),
             "the capability Int8");
  ExpectFrom(2,
             With(R"(#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
                     #extension GL_EXT_shader_subgroup_extended_types_int64 : require
                     #extension GL_KHR_shader_subgroup_vote : require)",
                  "void main() { if (subgroupAllEqual(int64_t(x))) x = 42; }"),
             "shaderSubgroupExtendedTypes");
  ExpectFrom(3,
             With("#extension GL_EXT_null_initializer : require",
                  "shared int s = {}; void main() { x = s + 42; }"),
             "shaderZeroInitializeWorkgroupMemory");
}

TEST_P(OldVersion, DrawsToAttachmentsWithAGapBetweenThem) {
  const TestCase test_case = GenerateTestCase(FragmentModule(R"(
      layout(location = 0) out ivec4 a;
      layout(location = 2) out ivec4 b;
      void main() { a = ivec4(3); b = ivec4(5); })"),
                                              {}, 0)
                                 .value();
  const Outcome outcome = device_->Run(test_case);
  ASSERT_EQ(outcome.kind, Outcome::Kind::kFinished) << outcome.message;
  const auto& attachments = std::get<Draw>(test_case.work).attachments;
  ASSERT_EQ(attachments.size(), 2);
  for (const auto [location, resource] : attachments) {
    EXPECT_THAT(ValuesOf<int>(outcome.outputs[resource].bytes), Each(location + 3));
  }
}

}  // namespace
}  // namespace morph
