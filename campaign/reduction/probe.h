// The interestingness test of one symptom: whether another test, or other flags, show it too.

#ifndef CAMPAIGN_REDUCTION_PROBE_H_
#define CAMPAIGN_REDUCTION_PROBE_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "campaign/reduction/reduction.h"

namespace morph::campaign {

class Probe {
 public:
  Probe(const ReductionRequest& request, Target& target)
      : limits(request.options.limits), request_(request), target_(target) {}

  // The error is Cancelled once the campaign has no more time, or the device is lost.
  absl::StatusOr<Judgement> Judge(const Test& test, const Flags& flags);
  // Nothing unless it shows the symptom that is sought.
  absl::StatusOr<std::optional<Evidence>> Try(Test test, const Flags& flags);
  // The same for a candidate, so it is also Cancelled once the reduction should stop. It is false,
  // without a run, once the probe has waited enough.
  absl::StatusOr<bool> Shows(Test test, const Flags& flags);

  void Seek(const Symptom& symptom);
  Signature SignatureOf(const Symptom& symptom) const {
    return campaign::SignatureOf(symptom, request_.usual_lines);
  }
  Target& target() const { return target_; }
  // Its own bug is then in every candidate, and reduction must not slip to that one.
  bool is_origin_wrong() const { return !request_.symptoms_of_origin.empty(); }
  // Whether the pass and the signature are all the key of a known bug.
  bool IsKnown(std::string_view pass) const;
  bool should_stop() const { return request_.should_stop(); }
  bool has_waited_enough() const { return waited_ >= request_.most_waiting; }

  // Once a wrong result has shown as a wrong value, it must go on doing so.
  Symptom sought;
  Signature signature = {};
  // Only this wrong output counts, if it is set.
  std::optional<WrongOutput> output;
  // A flaky symptom gets several chances.
  int tries = 1;
  Limits limits;
  // A candidate that lost the device. That is a finding of its own, and nothing is run after it.
  std::optional<Evidence> lost_device;

 private:
  bool IsSought(const Symptom& symptom, const Test& test, const Judgement& judgement) const;

  const ReductionRequest& request_;
  Target& target_;
  absl::Duration waited_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_PROBE_H_
