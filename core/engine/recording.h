#ifndef CORE_ENGINE_RECORDING_H_
#define CORE_ENGINE_RECORDING_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "core/context.h"
#include "core/registry.h"

namespace morph {

// What to check after every step. Both are slow.
struct StepChecks {
  bool validity = false;
  bool analyses = false;
};

// Applies steps to a context, and keeps them in their stored form.
class Recording {
 public:
  explicit Recording(StepChecks checks = {}) : checks_(checks) {}

  // `verdict` is what checking the step gave, and must not be inapplicable. `number` is what a
  // fault calls the step.
  void Apply(Context& context, const Kind& kind, const Step& step, const Verdict& verdict,
             uint32_t number);

  uint32_t size() const { return size_; }
  // A serialised TransformationSequence, without provenance.
  const std::string& bytes() const { return bytes_; }
  bool has_mutations() const { return has_mutations_; }
  // The first of the checks to fail, naming its step. The fault is spirv-morph's.
  const absl::Status& fault() const { return fault_; }

 private:
  void Append(const Kind& kind, const Step& step);

  StepChecks checks_;
  std::string bytes_;
  uint32_t size_ = 0;
  bool all_proven_ = true;
  bool has_mutations_ = false;
  absl::Status fault_;
};

}  // namespace morph

#endif  // CORE_ENGINE_RECORDING_H_
