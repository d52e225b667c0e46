// How to see a fault without spirv-morph.

#ifndef CAMPAIGN_REPORT_REPRODUCTION_H_
#define CAMPAIGN_REPORT_REPRODUCTION_H_

#include <string>
#include <vector>

#include "campaign/reduction/reduction.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Reproduction {
  // For a shell in an empty folder. It writes the module and its inputs, and runs the stages. It
  // neither exits nor sets options, so it may be pasted.
  std::string commands;
  // What the reader should expect or beware of, as sentences of Markdown.
  std::vector<std::string> notes = {};
  // False if the commands hold the module only in packed form.
  bool shows_module = true;
  // Whether they fail exactly while the fault is there. If not, a note says why.
  bool is_conclusive = true;
};

Reproduction ReproductionOf(const proto::Finding& finding, const Evidence& reduced,
                            const Target& target);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_REPRODUCTION_H_
