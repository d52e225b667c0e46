// Holds every row of the table of operations against two drivers, on edge values of every type.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "execution/comparison.h"
#include "execution/reference.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/verdicts/operation_probes.h"

namespace morph {
namespace {

using testing::ElementsAre;

constexpr char kSwiftShader[] = "/usr/lib/chromium/vk_swiftshader_icd.json";

// Those that need the same features of a device go in one shader.
const std::map<std::string, std::vector<Probe>>& ProbesByNeeds() {
  static const auto* const groups = [] {
    auto* const by_needs = new std::map<std::string, std::vector<Probe>>;
    for (const semantics::Row& row : semantics::Table()) {
      const std::vector<Probe> probes = ProbesOf(row);
      EXPECT_FALSE(probes.empty()) << "no signature fits " << NameOf(row);
      for (const Probe& probe : probes) {
        const auto scalar = [](const std::string& type) {
          return type.substr(0, type.find_first_of("x_"));
        };
        std::set<std::string> needs = {scalar(probe.result), scalar(probe.operands[0])};
        for (const char* always : {"b1", "u32"}) needs.erase(always);
        const bool is_narrow_or_wide = needs.size() > needs.count("f32");
        const std::string types =
            needs.size() > 1 && is_narrow_or_wide ? "f16 and more" : absl::StrJoin(needs, " ");
        (*by_needs)[row.opcode.core == Op::OpFmaKHR ? "FMA " + types : types].push_back(probe);
      }
    }
    return by_needs;
  }();
  return *groups;
}

struct Tally {
  // For each probe that disagrees, one example.
  std::map<std::string, std::string> disagreements;
  std::set<const semantics::Row*> rows_judged;
  std::set<std::string> unsupported;
};

void Judge(const std::vector<Probe>& probes, bool is_strict, VulkanExecutor& driver, Tally& tally) {
  const ProbeCase probed = CaseOf(probes, is_strict);
  const Outcome actual = driver.Run(probed.test_case);
  if (actual.kind == Outcome::Kind::kUnsupported &&
      actual.message.starts_with("the device lacks")) {
    tally.unsupported.insert(actual.message);
    return;
  }
  ASSERT_EQ(actual.kind, Outcome::Kind::kFinished) << actual.message;
  const Reference reference(probed.test_case, driver.freedoms());
  ASSERT_TRUE(reference.is_defined()) << reference.outcome().message;
  const std::vector<Output>& expected = reference.outcome().outputs;
  std::vector<std::vector<Agreement>> verdicts;
  verdicts.reserve(expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    verdicts.push_back(CompareBytes(expected[i], actual.outputs[i]));
  }
  for (size_t p = 0; p < probes.size(); ++p) {
    for (const auto& [resource, first, size, invocations] : probed.places[p]) {
      for (uint32_t i = 0; i < invocations; ++i) {
        const uint32_t offset = first + i * size;
        if (CertaintyOf(expected[resource], offset, size) == Certainty::kCertain) {
          tally.rows_judged.insert(probes[p].row);
        }
        const auto own = absl::MakeSpan(verdicts[resource]).subspan(offset, size);
        if (std::ranges::count(own, Agreement::kDifferent) == 0) continue;
        const auto bits = [&](const Output& output) {
          uint64_t value = 0;
          std::memcpy(&value, &output.bytes[offset], size);
          return absl::Hex(value);
        };
        tally.disagreements.emplace(
            probes[p].Describe(),
            absl::StrCat("of", probed.operands[p][i], is_strict ? ", strictly," : "", " is 0x",
                         bits(expected[resource]), ", not 0x", bits(actual.outputs[resource])));
      }
    }
  }
}

// `faults` names the probes on which the driver is known to be wrong.
Tally Hold(const VulkanOptions& options, const std::set<std::string>& faults) {
  const auto driver = VulkanExecutor::Create(options).value();
  Tally tally;
  for (const auto& [needs, probes] : ProbesByNeeds()) {
    SCOPED_TRACE(needs);
    Judge(probes, false, *driver, tally);
    if (needs.find('f') != std::string::npos) Judge(probes, true, *driver, tally);
  }
  std::set<std::string> wrong;
  for (const auto& [probe, example] : tally.disagreements) {
    EXPECT_TRUE(faults.contains(probe)) << probe << " " << example;
    wrong.insert(probe);
  }
  for (const std::string& fault : faults) {
    if (!wrong.contains(fault)) std::cout << "The driver is now right on " << fault << "\n";
  }
  return tally;
}

std::vector<std::string> NotJudged(const Tally& tally) {
  std::vector<std::string> names;
  for (const semantics::Row& row : semantics::Table()) {
    if (!tally.rows_judged.contains(&row)) names.push_back(NameOf(row));
  }
  return names;
}

TEST(Operations, AgreeWithLavapipe) {
  // On some processors RoundEven of a double is wrong: see docs/findings.md.
  const Tally tally = Hold({}, {"GLSL.std.450 2 f64(f64)"});
  EXPECT_THAT(tally.unsupported, ElementsAre("the device lacks the capability FMAKHR"));
  EXPECT_THAT(NotJudged(tally), ElementsAre("OpFmaKHR"));
}

TEST(Operations, AgreeWithSwiftShader) {
  if (!std::filesystem::exists(kSwiftShader)) {
    GTEST_SKIP() << "there is no " << kSwiftShader << "; Debian's chromium-common has it";
  }
  // Atan2 is wrong for -0: see docs/findings.md.
  const Tally tally = Hold({.icd_file = kSwiftShader}, {"GLSL.std.450 25 f32(f32, f32)"});
  // It has only 32-bit types. The functions are PackDouble2x32 and UnpackDouble2x32.
  EXPECT_THAT(NotJudged(tally),
              testing::IsSubsetOf({"OpFmaKHR", "OpUConvert", "OpSConvert", "OpFConvert",
                                   "GLSL.std.450 59", "GLSL.std.450 65"}));
}

}  // namespace
}  // namespace morph
