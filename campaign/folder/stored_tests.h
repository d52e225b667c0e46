// The tests that a finding's folder holds.

#ifndef CAMPAIGN_FOLDER_STORED_TESTS_H_
#define CAMPAIGN_FOLDER_STORED_TESTS_H_

#include <filesystem>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "campaign/sources/test.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct StoredTests {
  Test original;
  // Without its steps.
  Test variant;
  // A finding of format version 1 has none, until its campaign is resumed.
  std::optional<Test> reduced;
};

// A file that the finding needs and lacks is an error, which names it.
absl::StatusOr<StoredTests> ReadStoredTests(const std::filesystem::path& its_folder,
                                            const proto::Finding& finding);

// From the contents of its reduced.spv and reduced.case.
absl::StatusOr<Test> ReducedTestOf(const proto::Finding& finding, std::string_view module,
                                   std::string_view inputs);

}  // namespace morph::campaign

#endif  // CAMPAIGN_FOLDER_STORED_TESTS_H_
