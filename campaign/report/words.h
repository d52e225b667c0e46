// How what is stored of a finding is put to people.

#ifndef CAMPAIGN_REPORT_WORDS_H_
#define CAMPAIGN_REPORT_WORDS_H_

#include <array>
#include <string>
#include <string_view>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// The gravest first.
inline constexpr std::array kVerdicts = {proto::WRONG_RESULT, proto::CRASH, proto::INVALID_OUTPUT,
                                         proto::HANG, proto::REJECTION};

// Such as "Wrong result".
std::string_view NameOf(proto::Failure verdict);
// In a sentence.
std::string_view Explanation(proto::Standing standing);
// Such as "fixed" or "still there: MESSAGE".
std::string Describe(const proto::Recheck& recheck);
// What this campaign has seen of it, in a sentence.
std::string Describe(const proto::KnownBug& bug);

// These two also serve findings from before there were titles and culprits.
std::string TitleOf(const proto::Finding& finding);
std::string CulpritOf(const proto::Finding& finding);

// Printable text of at most about that many bytes. It ends in "..." if some is left out.
std::string Clipped(std::string_view text, size_t longest);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_WORDS_H_
