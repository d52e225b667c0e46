#ifndef CORE_VERDICT_H_
#define CORE_VERDICT_H_

#include <string_view>

namespace morph {

// Whether a step may be applied. A check lists its conditions, each with the reason to give if it
// does not hold, and the verdict keeps the first of the gravest. Every condition is evaluated,
// which null views make safe.
class [[nodiscard]] Verdict {
 public:
  enum class Level {
    // Valid, and it preserves behaviour.
    kApplicable,
    // Valid, but preservation cannot be shown.
    kUnproven,
    // Impossible, or it would be invalid.
    kInapplicable,
  };

  // Inapplicable unless the condition holds.
  template <typename Condition>
  Verdict Require(const Condition& holds, const char* reason) const {
    return holds ? *this : Worsen(Level::kInapplicable, reason);
  }

  // Unproven unless the condition holds.
  template <typename Condition>
  Verdict Prove(const Condition& holds, const char* reason) const {
    return holds ? *this : Worsen(Level::kUnproven, reason);
  }

  // Says that the step changes results, and is otherwise sound: the module stays defined and ends,
  // and the facts stay true. It must come last, so that any other reason is kept instead.
  Verdict Mutate() const { return Prove(false, kMutation); }

  // Unless the condition holds, only the validator can tell whether the result is valid. Passes
  // never emit such a step. Replay tries it on a copy, so applying it must be safe either way.
  template <typename Condition>
  Verdict Vouch(const Condition& holds, const char* rule) const {
    Verdict verdict = *this;
    if (!holds && unchecked_rule_ == nullptr) verdict.unchecked_rule_ = rule;
    return verdict;
  }

  Verdict And(const Verdict& other) const {
    return Worsen(other.level_, other.reason_)
        .Vouch(other.unchecked_rule_ == nullptr, other.unchecked_rule_);
  }

  Level level() const { return level_; }
  bool is_inapplicable() const { return level_ == Level::kInapplicable; }
  std::string_view reason() const { return reason_; }
  // Null if validity is certain.
  const char* unchecked_rule() const { return unchecked_rule_; }
  // Whether a pass may emit the step.
  bool is_certain() const { return level_ == Level::kApplicable && unchecked_rule_ == nullptr; }
  // Whether it may under --mutate only.
  bool is_mutation() const {
    return level_ == Level::kUnproven && unchecked_rule_ == nullptr && reason() == kMutation;
  }

 private:
  static constexpr const char* kMutation = "it changes what the module computes";

  Verdict Worsen(Level level, const char* reason) const {
    Verdict verdict = *this;
    if (level > level_) {
      verdict.level_ = level;
      verdict.reason_ = reason;
    }
    return verdict;
  }

  Level level_ = Level::kApplicable;
  const char* reason_ = "";
  const char* unchecked_rule_ = nullptr;
};

}  // namespace morph

#endif  // CORE_VERDICT_H_
