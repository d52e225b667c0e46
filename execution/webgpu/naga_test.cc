#include "execution/webgpu/naga.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/engine/fuzzer.h"
#include "core/ir/validator.h"
#include "core/profile/checker.h"
#include "examples/bundled.h"
#include "execution/inputs/generator.h"
#include "execution/reference.h"
#include "execution/test_shaders.h"
#include "execution/webgpu/mending.h"
#include "execution/webgpu/messages.h"
#include "execution/webgpu/naga_profile.h"
#include "generator/settings.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::webgpu {
namespace {

using testing::HasSubstr;
using Kind = Translation::Kind;
using Words = std::vector<uint32_t>;

constexpr Target kVulkan = {.env = SPV_ENV_VULKAN_1_3};

TEST(NagaLibrary, ThatIsMissingOrAnotherGetsThePackagesName) {
  EXPECT_THAT(Naga::Create("/no/such/library.so").status().message(),
              testing::AllOf(HasSubstr("/no/such/library.so"), HasSubstr("wgpu-native=27")));
  EXPECT_THAT(Naga::Create(MORPH_ENVIRONMENT "/lib/libz.so").status().message(),
              testing::AllOf(HasSubstr("has no wgpuGetVersion"), HasSubstr("wgpu-native=27")));
}

TEST(Messages, AreReadByTheirRootCause) {
  EXPECT_TRUE(StatesALimitation("Validation Error\n  unsupported capability Int8\n"));
  EXPECT_FALSE(StatesALimitation("Function 'limit' is invalid\n  Unable to cast\n"));
  EXPECT_EQ(PanicIn("thread 'a' (7) panicked at /build/naga-27.0.3/src/a/b.rs:1:2:\nno\nnote: x"),
            "panicked at naga-27.0.3/src/a/b.rs:1:2:\nno");
  EXPECT_EQ(PanicIn("Segmentation fault"), "");
}

class NagaTest : public testing::Test {
 protected:
  void SetUp() override {
    constexpr char kLibrary[] = MORPH_ENVIRONMENT "/../wgpu-native-27/lib/libwgpu_native.so";
    if (!std::filesystem::exists(kLibrary)) {
      GTEST_SKIP() << "there is no " << kLibrary << "; third_party/wgpu_native.sh installs it";
    }
    naga_ = Naga::Create(kLibrary).value();
  }

  Translation Translate(const Words& words) { return naga_->Translate(words, {}).value(); }
  bool GivesAValidModule(const Words& words) {
    return Validate(Mend(Translate(words).module), kVulkan).ok();
  }

  std::unique_ptr<Naga> naga_;
};

TEST_F(NagaTest, GivesAModuleThatRunsOnTheSameBindings) {
  const Words words = ComputeModule(R"(
      layout(set = 0, binding = 2) buffer Unused { uint unused; };
      layout(set = 0, binding = 9) buffer Out { uint product; };
      layout(set = 0, binding = 4) buffer In { uint a; };
      layout(set = 1, binding = 7) uniform Factor { uint b; };
      void main() { product = a * 3u - b; })");
  const Reference reference(GenerateTestCase(words, {}, 1).value());
  // Nothing may be served from a cache the second time.
  for (int i = 0; i < 2; ++i) {
    const Translation translation = Translate(words);
    ASSERT_EQ(translation.kind, Kind::kDone) << translation.details;
    EXPECT_NE(translation.module, words);
    const Outcome outcome = reference.RunOutput(translation.module);
    ASSERT_EQ(outcome.outputs.size(), reference.outcome().outputs.size()) << outcome.message;
    for (size_t output = 0; output < outcome.outputs.size(); ++output) {
      EXPECT_EQ(outcome.outputs[output].bytes, reference.outcome().outputs[output].bytes);
    }
  }
}

TEST_F(NagaTest, HasItsLayoutsAndSemanticsMended) {
  const TestCase test_case = ComputeCase(R"(
      layout(binding = 0) buffer B { uint i, sum; };
      shared uint both[2];
      void main() {
        uint own[2] = {5u, 6u};
        both[i] = own[i];
        atomicAdd(sum, both[i]);
      })",
                                         BytesOf<uint32_t>({1, 10}));
  const Words emitted = Translate(test_case.shaders[0].words).module;
  EXPECT_FALSE(Validate(emitted, kVulkan).ok());
  ASSERT_EQ(Validate(Mend(emitted), kVulkan), absl::OkStatus());
  EXPECT_THAT(ValuesOf<uint32_t>(Reference(test_case).RunOutput(Mend(emitted)).outputs.at(0).bytes),
              testing::ElementsAre(1, 16));
}

TEST_F(NagaTest, TellsALimitationFromARejectionAndAPanic) {
  const auto translate = [&](const std::string& statement) {
    return Translate(ComputeModule(
        "layout(binding = 0) buffer B { uint a, b; uvec2 v; }; void main() { " + statement + " }"));
  };
  const Translation carry = translate("a = uaddCarry(a, b, b);");
  EXPECT_EQ(carry.kind, Kind::kUnsupported);
  EXPECT_THAT(carry.cause, HasSubstr("IAddCarry"));
  EXPECT_EQ(translate("a = -b;").kind, Kind::kRejected);
  const Translation lane = translate("atomicAdd(v.y, a);");
  EXPECT_EQ(lane.kind, Kind::kCrashed);
  EXPECT_THAT(lane.details, HasSubstr("panicked at naga-27"));
  EXPECT_EQ(translate("a = b;").kind, Kind::kDone);
  EXPECT_EQ(Translate(FragmentModule("void main() {}")).kind, Kind::kUnsupported);
}

TEST_F(NagaTest, TakesNearlyAllProgramsUnderItsProfile) {
  proto::ProgramSettings settings;
  settings.set_size(150);
  generator::ProgramOptions options = generator::OptionsOf(settings, {}, {NagaProfile()}).value();
  int taken = 0;
  for (options.seed = 0; options.seed < 60; ++options.seed) {
    const generator::Program program(options);
    taken += GivesAValidModule(program.Link(program.all()));
  }
  EXPECT_GE(taken, 57);
}

TEST_F(NagaTest, TakesNearlyAllVariantsUnderItsProfile) {
  const ProfileChecker profile = ProfileChecker::Create({NagaProfile()}).value();
  const std::vector<Module> donors = BundledDonors();
  const Words original = ComputeModule(R"(
      layout(binding = 0) buffer B { int v[4]; };
      void main() { for (int i = 1; i < 4; i++) if (v[i] > 0) v[0] += v[i]; })");
  int taken = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Context context(Module::Parse(original).value(), kVulkan);
    Fuzz(context, {.seed = seed, .max_steps = 200, .donors = donors, .profile = &profile});
    taken += GivesAValidModule(context.module().Write());
  }
  EXPECT_GE(taken, 19);
}

}  // namespace
}  // namespace morph::webgpu
