#include "campaign/campaign.h"

#include <filesystem>
#include <memory>
#include <vector>

#include "core/io/files.h"
#include "core/io/module_file.h"
#include "execution/test_shaders.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

TEST(Campaign, LendsItsOnlyJobToTheReductionsThatItWaitsFor) {
  // Its output stores nothing, so every probe is wrong.
  const std::filesystem::path here = testing::TempDir();
  ASSERT_TRUE(WriteFiles({{here / "idle.spv", ModuleBytes(ComputeModule("void main() {}"))}}).ok());
  proto::Summary summary;
  summary.set_shards(1);
  summary.add_sources(proto::PROGRAMS);
  summary.mutable_program_settings()->set_size(200);
  summary.mutable_limits()->set_milliseconds(10'000);
  summary.mutable_limits()->set_megabytes(4096);
  proto::CampaignTarget& target = *summary.add_targets()->mutable_target();
  target.set_name("cmd:sh -c 'cp idle.spv $1' {in} {out}");
  target.set_directory(here.string());

  const Originals originals;
  const std::vector<Module> donors;
  const std::unique_ptr<Folder> folder = Folder::Open(here / "out").value();
  const CampaignOptions options = {
      .variants = 6, .time = absl::Minutes(2), .most_waiting_probes = 1};
  EXPECT_EQ(RunCampaign(Sources(originals, donors, summary), options, *folder, summary),
            absl::OkStatus());
  EXPECT_EQ(summary.variants(), 6);
  EXPECT_GT(summary.findings_size(), 0);
}

}  // namespace
}  // namespace morph::campaign
