// Runs //tools:campaign as users do, in a folder of each test's own.

#ifndef TOOLS_CAMPAIGN_FIXTURE_H_
#define TOOLS_CAMPAIGN_FIXTURE_H_

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "execution/process/child.h"
#include "execution/test_shaders.h"
#include "gtest/gtest.h"

namespace morph {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

inline const fs::path kRunfiles = fs::current_path();
inline const std::string kModule = kRunfiles / "examples/gcd_modular.ssa.spv";

// In each test's own folder. It is quick to vary and to reduce.
inline constexpr char kSmall[] = "small.spv";

inline std::string Planted(std::string_view faults) {
  return absl::StrCat("--target=cmd:'", (kRunfiles / "campaign/planted_target").string(), "' ",
                      faults, " {in} {out}");
}

class CampaignFixture : public testing::Test {
 protected:
  void SetUp() override {
    here_ = fs::path(testing::TempDir()) /
            absl::StrCat(testing::UnitTest::GetInstance()->current_test_info()->name(), " it's");
    fs::create_directories(here_);
    Write(kSmall, ModuleBytes(ComputeModule(R"(
        layout(binding = 0) buffer B { uint a, b, r; };
        void main() { uint x = a, y = b | 1u; r = x / y; })")));
  }

  Ending Launch(const Arguments& command, const fs::path& directory, absl::Duration limit) {
    const std::unique_ptr<Child> child = Child::Start({command, variables_, directory}).value();
    const Ending ending = child->Await({.time = limit});
    output_ = child->Output();
    return ending;
  }
  Ending RunFor(absl::Duration limit, Arguments arguments) {
    const auto names_sources = [](const std::string& one) {
      return one == "--mutate" || one.starts_with("--sources");
    };
    if (!default_sources_.empty() && std::ranges::none_of(arguments, names_sources))
      arguments.push_back(default_sources_);
    arguments.insert(arguments.begin(), {kRunfiles / "tools/campaign", "--out=out", "--jobs=2"});
    return Launch(arguments, here_, limit);
  }
  int Run(const Arguments& arguments) { return RunFor(absl::Minutes(4), arguments).code; }
  int Merge(Arguments arguments) {
    arguments.insert(arguments.begin(), {kRunfiles / "tools/campaign", "--merge", "--out=out"});
    return Launch(arguments, here_, absl::Minutes(1)).code;
  }
  int Repro(const proto::Finding& finding, Arguments arguments = {}) {
    arguments.insert(arguments.begin(), {"sh", PathOf(finding) / "repro.sh"});
    return Launch(arguments, "/", absl::Minutes(1)).code;
  }

  proto::Summary Summary(const std::string& folder = "out") const {
    return campaign::ReadSummary(here_ / folder).value().value();
  }
  fs::path PathOf(const proto::Finding& finding) const {
    return here_ / "out" / campaign::PlaceOf(finding);
  }

  void Write(const fs::path& name, const std::string& bytes) const {
    fs::create_directories((here_ / name).parent_path());
    ASSERT_EQ(WriteFiles({{here_ / name, bytes}}), absl::OkStatus());
  }
  std::string Read(const fs::path& name) const { return ReadFile(here_ / name).value(); }

  // Most tests plant a fault that certain steps set off.
  std::string default_sources_ = "--sources=variants";
  fs::path here_;
  std::map<std::string, std::string> variables_;
  std::string output_;
};

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_FIXTURE_H_
