// When the findings were made: by the clock if the summary has that for all, or else by the test.

#ifndef CAMPAIGN_REPORT_PAGE_TIMELINE_H_
#define CAMPAIGN_REPORT_PAGE_TIMELINE_H_

#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

class Timeline {
 public:
  // The summary outlives this.
  explicit Timeline(const proto::Summary& summary);

  // A second or the number of a test. Negative if it is not known.
  double MomentOf(const proto::Finding& finding) const;
  // Such as "1m5s" or "test 12".
  std::string Describe(double moment) const;

  // HTML: the count of findings as it grew, with a link for each. Empty if there is none.
  std::string Chart() const;

 private:
  const proto::Summary& summary_;
  bool has_times_;
};

// In whole seconds, such as "1m5s".
std::string DescribeSeconds(double seconds);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_PAGE_TIMELINE_H_
