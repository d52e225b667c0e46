// How the stored enumerations are put to people.

#ifndef CAMPAIGN_REPORT_WORDS_H_
#define CAMPAIGN_REPORT_WORDS_H_

#include <string>
#include <string_view>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// Such as "Wrong result".
std::string_view NameOf(proto::Failure verdict);
// In a sentence.
std::string_view Explanation(proto::Standing standing);
// Such as "fixed" or "still there: MESSAGE".
std::string Describe(const proto::Recheck& recheck);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_WORDS_H_
