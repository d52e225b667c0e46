// One rule of a compiler covers an operation and its near relations, at every width. Generated
// programs try them all, and would otherwise give a finding for each.

#ifndef CAMPAIGN_GROUPS_KINSHIP_H_
#define CAMPAIGN_GROUPS_KINSHIP_H_

#include <string>
#include <string_view>

namespace morph::campaign {

// For a name from TellingOperations, that of its kin: "OpULessThan.16" gives "order".
std::string KinOf(std::string_view operation);

}  // namespace morph::campaign

#endif  // CAMPAIGN_GROUPS_KINSHIP_H_
