#include "execution/vulkan/vulkan_executor.h"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "execution/inputs/generator.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/faulty_driver.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using vulkan::Fault;
using Kind = Outcome::Kind;

TestCase Doubling(Fault fault = Fault::kNone) {
  TestCase test_case = ComputeCase(
      "layout(binding = 0) buffer B { int x; }; void main() { x *= 2; }", BytesOf<int>({21}));
  test_case.shaders[0].specialization[0] = BytesOf<Fault>({fault});
  return test_case;
}

void ExpectToWork(Executor& executor, const TestCase& test_case = Doubling()) {
  const Outcome outcome = executor.Run(test_case);
  ASSERT_EQ(outcome.kind, Kind::kFinished) << outcome.message;
  EXPECT_THAT(ValuesOf<int>(outcome.outputs[0].bytes), ElementsAre(42));
}

TEST(VulkanExecutor, ChoosesADriver) {
  EXPECT_THAT(VulkanExecutor::Create().value()->device_name(), HasSubstr("llvmpipe"));
  EXPECT_THAT(VulkanExecutor::Create({.device_name = "LLVMpipe"}).value()->device_name(),
              HasSubstr("llvmpipe"));
  EXPECT_THAT(VulkanExecutor::Create({vulkan::kFaultyDriver, "abacus"}).status().message(),
              AllOf(HasSubstr("with 'abacus' in its name"), HasSubstr("only 'llvmpipe")));
  EXPECT_THAT(VulkanExecutor::Create({"absent.json"}).status().message(),
              HasSubstr("absent.json: cannot read"));
}

TEST(VulkanExecutor, GoesOnAfterEachKindOfFailure) {
  const auto executor = VulkanExecutor::Create({vulkan::kFaultyDriver}).value();
  const auto expect = [&](Fault fault, Kind kind, std::string_view message) {
    const Outcome outcome = executor->Run(Doubling(fault));
    EXPECT_EQ(outcome.kind, kind);
    EXPECT_THAT(outcome.message, HasSubstr(message));
    ExpectToWork(*executor);
  };
  expect(Fault::kCrash, Kind::kCrashed,
         "signal 6 (Aborted)\nassertion failed: the test asked for it");
  expect(Fault::kLoseDevice, Kind::kCrashed, "the device was lost in vkQueueWaitIdle");
  expect(Fault::kReject, Kind::kRejected, "vkCreateComputePipelines failed");
  expect(Fault::kRejectAsOutOfMemory, Kind::kRejected, "failed with VkResult -1");
}

TEST(VulkanExecutor, AHangIsAResult) {
  const auto executor = VulkanExecutor::Create(
                            {.icd_file = vulkan::kFaultyDriver, .limits = {absl::Milliseconds(50)}})
                            .value();
  // The second shows that a new process takes over.
  for (int i = 0; i < 2; ++i) {
    const Outcome outcome = executor->Run(Doubling(Fault::kHang));
    EXPECT_EQ(outcome.kind, Kind::kTimedOut);
    EXPECT_EQ(outcome.message, "the driver did not finish in 50ms");
  }
}

TEST(VulkanExecutor, DoesNotBlameACaseForDamageThatAnEarlierOneDid) {
  const auto executor = VulkanExecutor::Create({vulkan::kFaultyDriver}).value();
  ExpectToWork(*executor, Doubling(Fault::kCrashNextTime));
  ExpectToWork(*executor);
}

TEST(VulkanExecutor, CompilesOnceForAllInputsAndAgainWhenATestIsRepeated) {
  const std::string compilations = testing::TempDir() + "compilations";
  setenv(vulkan::kCompilationsVariable, compilations.c_str(), 1);
  const auto executor = VulkanExecutor::Create({vulkan::kFaultyDriver}).value();
  TestCase other_data = Doubling(), other_constant = Doubling();
  other_data.resources[0].bytes = BytesOf<int>({5});
  other_constant.shaders[0].specialization[1] = BytesOf<int>({1});
  executor->set_keeps_pipelines(true);
  ExpectToWork(*executor);
  ExpectToWork(*executor, other_constant);
  executor->set_keeps_pipelines(false);
  EXPECT_THAT(ValuesOf<int>(executor->Run(other_data).outputs.at(0).bytes), ElementsAre(10));
  EXPECT_EQ(std::filesystem::file_size(compilations), 2);
  ExpectToWork(*executor);
  EXPECT_EQ(std::filesystem::file_size(compilations), 3);
  unsetenv(vulkan::kCompilationsVariable);
}

TEST(VulkanExecutor, SubmitsNothingIfItOnlyCompiles) {
  const std::string submissions = testing::TempDir() + "submissions";
  setenv(vulkan::kSubmissionsVariable, submissions.c_str(), 1);
  const auto compiler =
      VulkanExecutor::Create({.icd_file = vulkan::kFaultyDriver, .compiles_only = true}).value();
  const auto runner = VulkanExecutor::Create({vulkan::kFaultyDriver}).value();
  const TestCase draw =
      GenerateTestCase(FragmentModule("layout(location = 0) out vec4 c; void main() { c.x = 1; }"),
                       {}, 0)
          .value();
  for (const TestCase& test_case : {Doubling(), Doubling(Fault::kLoseDevice), draw}) {
    const Outcome outcome = compiler->Run(test_case);
    EXPECT_EQ(outcome.kind, Kind::kFinished) << outcome.message;
    EXPECT_TRUE(outcome.outputs.empty());
  }
  EXPECT_EQ(compiler->Run(Doubling(Fault::kCrash)).kind, Kind::kCrashed);
  EXPECT_EQ(compiler->Run(Doubling(Fault::kReject)).kind, Kind::kRejected);
  EXPECT_FALSE(std::filesystem::exists(submissions));
  ExpectToWork(*runner);
  EXPECT_TRUE(std::filesystem::exists(submissions));
  unsetenv(vulkan::kSubmissionsVariable);
}

TEST(VulkanExecutor, EnablesTheExtensionsThatAModuleNeeds) {
  const auto executor = VulkanExecutor::Create().value();
  ExpectToWork(*executor);
  const Outcome outcome = executor->Run(ComputeCase(R"(
      #extension GL_EXT_shader_atomic_float : require
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer B { float x; };
      void main() { atomicAdd(x, 0.5); })",
                                                    BytesOf<float>({1})));
  ASSERT_EQ(outcome.kind, Kind::kFinished) << outcome.message;
  EXPECT_THAT(ValuesOf<float>(outcome.outputs[0].bytes), ElementsAre(3));
}

TEST(VulkanExecutor, KeepsFromTheDriverWhatItCannotTake) {
  const auto executor = VulkanExecutor::Create().value();
  const auto expect = [&](std::string_view glsl, Kind kind, std::string_view message) {
    const Outcome outcome = executor->Run(ComputeCase(glsl, Bytes(4)));
    EXPECT_EQ(outcome.kind, kind);
    EXPECT_THAT(outcome.message, HasSubstr(message));
  };
  expect("layout(binding = 1) buffer B { int x; }; void main() { x = 1; }", Kind::kBadCase,
         "nothing is bound");
  expect("layout(local_size_x = 1024, local_size_y = 2) in; void main() {}", Kind::kUnsupported,
         "needs 2048, but the device's maxComputeWorkGroupInvocations is 1024");
  expect("shared vec3 s[100000]; void main() { s[0].x = 1; }", Kind::kUnsupported,
         "needs 1600000, but the device's maxComputeSharedMemorySize");
  expect(R"(#extension GL_NV_shader_sm_builtins : require
            layout(binding = 0) buffer B { uint x; };
            void main() { x = gl_SMIDNV; })",
         Kind::kUnsupported, "the device lacks the capability ShaderSMBuiltinsNV");
  TestCase broken = Doubling();
  broken.shaders[0].words.pop_back();
  EXPECT_THAT(executor->Run(broken).message, HasSubstr("not valid for this device"));
}

TEST(VulkanExecutor, LaysOutEveryShapeOfImageSliceAfterSlice) {
  const auto executor = VulkanExecutor::Create().value();
  const auto last_texel = [&](std::string_view type, std::string_view place, uint32_t height,
                              uint32_t depth) {
    TestCase test_case =
        ComputeCase(absl::StrCat("layout(binding = 0, r32i) uniform ", type,
                                 " i; void main() { imageStore(i, ", place, ", ivec4(9)); }"),
                    {});
    test_case.descriptors[0].kind = Descriptor::Kind::kStorageImage;
    test_case.resources[0] = {
        "image", Bytes(size_t{8} * height * depth), Format{Format::Kind::kSint, 1, 32}, 2, height,
        depth};
    return ValuesOf<int>(executor->Run(test_case).outputs.at(0).bytes).back();
  };
  EXPECT_EQ(last_texel("iimage1D", "1", 1, 1), 9);
  EXPECT_EQ(last_texel("iimage1DArray", "ivec2(1, 2)", 1, 3), 9);
  EXPECT_EQ(last_texel("iimage2DArray", "ivec3(1, 3, 2)", 4, 3), 9);
  EXPECT_EQ(last_texel("iimage3D", "ivec3(1, 3, 2)", 4, 3), 9);
  EXPECT_EQ(last_texel("iimageCube", "ivec3(1, 1, 5)", 2, 6), 9);
  EXPECT_EQ(last_texel("iimageCubeArray", "ivec3(1, 1, 11)", 2, 12), 9);
}

}  // namespace
}  // namespace morph
