#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "execution/test_shaders.h"
#include "execution/vulkan/faulty_driver.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using vulkan::Fault;
using DeviceState = VulkanExecutor::DeviceState;

// As over ssh: a banner, no variables, pipes, and a shell that is given the arguments joined.
constexpr char kLikeSsh[] = R"(sh -c 'echo Welcome; cat | env -i sh -c "$*" | cat' ssh)";

absl::StatusOr<std::unique_ptr<VulkanExecutor>> Behind(std::string_view prefix) {
  return VulkanExecutor::Create({.icd_file = vulkan::kFaultyDriver, .prefix = std::string(prefix)});
}

// More bytes than a pipe holds, and of every value.
TestCase Increment(Fault fault = Fault::kNone) {
  Bytes bytes(1 << 20);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = i;
  TestCase test_case =
      ComputeCase("layout(binding = 0) buffer B { int x; }; void main() { ++x; }", bytes);
  test_case.shaders[0].specialization[0] = BytesOf<Fault>({fault});
  return test_case;
}

void ExpectToIncrement(Executor& executor) {
  Bytes expected = Increment().resources[0].bytes;
  ++expected[0];
  const Outcome outcome = executor.Run(Increment());
  ASSERT_EQ(outcome.kind, Outcome::Kind::kFinished) << outcome.message;
  EXPECT_TRUE(outcome.outputs[0].bytes == expected);
}

TEST(Prefix, ADriverFailsBehindItAsItDoesHere) {
  const auto executor = Behind(kLikeSsh).value();
  const auto expect = [&](Fault fault, Outcome::Kind kind, std::string_view message) {
    const Outcome outcome = executor->Run(Increment(fault));
    EXPECT_EQ(outcome.kind, kind);
    EXPECT_THAT(outcome.message, HasSubstr(message));
  };
  expect(Fault::kCrash, Outcome::Kind::kCrashed,
         "the driver died of signal 6 (Aborted)\nassertion failed: the test asked for it");
  expect(Fault::kLoseDevice, Outcome::Kind::kCrashed, "the device was lost");
  EXPECT_EQ(executor->device_state(), DeviceState::kLost);
  executor->set_limits({absl::Milliseconds(50)});
  expect(Fault::kHang, Outcome::Kind::kTimedOut, "the driver did not finish in 50ms");
  executor->set_limits({});
  ExpectToIncrement(*executor);
}

TEST(Prefix, CachesAreOffAndADriverMayPrint) {
  for (const char* prefix : {"", "env", "env -i MESA_SHADER_CACHE_DISABLE=false", kLikeSsh}) {
    const auto executor = Behind(prefix).value();
    EXPECT_THAT(
        executor->Run(Increment(Fault::kRejectAndPrintCaches)).message,
        AllOf(HasSubstr("MESA_SHADER_CACHE_DISABLE=true"),
              HasSubstr("VK_ENABLE_PIPELINE_CACHE=false"), HasSubstr("__GL_SHADER_DISK_CACHE=0"),
              HasSubstr("AMD_VK_USE_PIPELINE_CACHE=0")))
        << prefix;
    ExpectToIncrement(*executor);
  }
}

TEST(Prefix, MayNameTheProgramOnTheOtherSide) {
  const std::string program = testing::TempDir() + "other name";
  std::filesystem::create_symlink(std::filesystem::read_symlink(kThisProgram), program);
  ExpectToIncrement(*Behind(absl::StrCat("env '", program, "' --serve-driver")).value());
}

TEST(Prefix, SaysWhyItDoesNotConnect) {
  const auto error = [](std::string_view prefix) { return Behind(prefix).status().ToString(); };
  EXPECT_THAT(error("./absent"), AllOf(HasSubstr("exited with code 127"), HasSubstr("not found")));
  EXPECT_THAT(error("echo"), HasSubstr("end the prefix with that path and --serve-driver"));
  EXPECT_THAT(error("yes --"), HasSubstr("prints without end"));
  EXPECT_THAT(error("sh -c 'echo spirv-morph driver relay 1; cat'"), HasSubstr("another version"));
  EXPECT_THAT(error(R"(sh -c '"$@" | sed -u "s/$/\r/"' -)"), HasSubstr("through a terminal"));
  EXPECT_THAT(
      VulkanExecutor::Create({.icd_file = "absent.json", .prefix = "env"}).status().message(),
      HasSubstr("absent.json: cannot read"));
}

TEST(Prefix, ABrokenConnectionIsNotTheDriversFaultAndIsMadeAgain) {
  // The first connection ends halfway through a request.
  const auto executor =
      Behind(
          absl::StrCat(R"(sh -c 'if mkdir "$0"; then dd bs=1 count=5000 | "$@"; else "$@"; fi' )",
                       testing::TempDir(), "connected"))
          .value();
  const Outcome outcome = executor->Run(Increment(Fault::kCrash));
  EXPECT_EQ(outcome.kind, Outcome::Kind::kUnsupported);
  EXPECT_THAT(outcome.message, HasSubstr("the connection through the driver prefix failed"));
  EXPECT_EQ(executor->device_state(), DeviceState::kDisconnected);
  ExpectToIncrement(*executor);
}

TEST(Prefix, AChangedByteIsNotAWrongResult) {
  const auto executor =
      Behind(
          R"(sh -c '"$@" | { dd bs=1 count=50000; dd bs=1 count=2 >/dev/null; printf xx; cat; }' -)")
          .value();
  EXPECT_THAT(executor->Run(Increment()).message, HasSubstr("damaged on its way"));
  EXPECT_EQ(executor->device_state(), DeviceState::kDisconnected);
}

}  // namespace
}  // namespace morph
