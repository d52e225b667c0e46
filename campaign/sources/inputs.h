// What an original runs on.

#ifndef CAMPAIGN_SOURCES_INPUTS_H_
#define CAMPAIGN_SOURCES_INPUTS_H_

#include <filesystem>
#include <memory>
#include <ostream>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/sources/test.h"
#include "proto/facts.pb.h"

namespace morph::campaign {

// For a bare module: a few inputs for each entry point, on which it is defined and quick if there
// are such.
std::shared_ptr<const Expectation> GenerateInputs(const Words& words,
                                                  const proto::FactSequence& facts);

// For each compute or fragment shader that the script runs, its distinct runs. Those that are left
// out get a warning.
absl::StatusOr<std::vector<std::vector<TestCase>>> InputsOfScript(const std::filesystem::path& path,
                                                                  std::ostream& warnings);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_INPUTS_H_
