#include "campaign/folder/folder.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "core/io/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

proto::Finding Numbered(int number) {
  proto::Finding finding;
  finding.set_format_version(kCampaignFormatVersion);
  finding.set_id("crash-1");
  finding.set_standing(proto::CONFIRMED);
  finding.set_variant_number(number);
  finding.set_reproducer(absl::StrCat(number));
  finding.mutable_target()->set_name(number == 9 ? "other" : "cc");
  return finding;
}

std::unique_ptr<Folder> Fresh(const std::string& name) {
  const fs::path path = fs::path(testing::TempDir()) / name;
  fs::remove_all(path);
  return Folder::Open(path).value();
}

TEST(Folder, KeepsTheFirstReproducersAndEachTargetsInWhateverOrderTheyCome) {
  for (const std::vector<int>& order :
       {std::vector{1, 2, 3, 4, 5, 9}, {9, 5, 4, 3, 2, 1}, {4, 1, 9, 1, 5, 2, 4, 3}}) {
    const std::unique_ptr<Folder> folder = Fresh("order");
    for (int number : order)
      ASSERT_EQ(folder->File(Numbered(number), {{"n", absl::StrCat(number)}}), absl::OkStatus());
    std::vector<std::string> kept;
    for (const fs::path& one : ReproducersIn(folder->path() / "findings/crash-1")) {
      kept.push_back(ReadFile(one / "n").value());
      EXPECT_EQ(ReadFinding(one)->reproducer(), kept.back());
    }
    EXPECT_THAT(kept, ElementsAre("1", "2", "3", "4", "9"));
  }
}

TEST(Folder, KeepsFindingJsonUpToDate) {
  const std::unique_ptr<Folder> folder = Fresh("count");
  ASSERT_EQ(folder->File(Numbered(1), {}), absl::OkStatus());
  proto::Summary summary;
  *summary.add_findings() = Numbered(1);
  for (uint32_t occurrences : {2, 7}) {
    summary.mutable_findings(0)->set_occurrences(occurrences);
    ASSERT_EQ(folder->Save(summary), absl::OkStatus());
    EXPECT_EQ(ReadFinding(folder->path() / "findings/crash-1")->occurrences(), occurrences);
  }
}

TEST(Folder, KeepsOthersOutAndSaysWhatToDoAboutADamagedSummary) {
  const std::unique_ptr<Folder> folder = Fresh("damaged");
  EXPECT_THAT(Folder::Open(folder->path()).status().message(), HasSubstr("another campaign"));
  ASSERT_TRUE(WriteFiles({{folder->path() / kSummaryFile, ""}}).ok());
  EXPECT_THAT(ReadSummary(folder->path()).status().message(),
              testing::AllOf(HasSubstr("damaged"), HasSubstr("--recheck")));
}

}  // namespace
}  // namespace morph::campaign
