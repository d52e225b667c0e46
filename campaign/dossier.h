// What a finding's folder holds.

#ifndef CAMPAIGN_DOSSIER_H_
#define CAMPAIGN_DOSSIER_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/types/span.h"
#include "campaign/judge.h"
#include "core/engine/recording.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Evidence {
  const Judge& judge;
  absl::Span<const uint32_t> variant;
  const std::string& details;
  const Response& response;
  Recording steps = Recording();
  Id first_overflow_id = 0;
};

struct Dossier {
  proto::Finding finding;
  // Contents by name.
  std::map<std::string, std::string> files;
};

Dossier MakeDossier(const proto::Finding& finding, const Evidence& evidence);

}  // namespace morph::campaign

#endif  // CAMPAIGN_DOSSIER_H_
