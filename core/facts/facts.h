// What is known about a module beyond its text. Facts die with the ids that they mention, and
// follow blocks through splits and merges.

#ifndef CORE_FACTS_FACTS_H_
#define CORE_FACTS_FACTS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/facts/synonyms.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

namespace proto {
class Fact;
}

// A scalar in a uniform buffer that always holds these words.
struct KnownUniform {
  Id variable;
  SmallVector<uint32_t> path;
  Id type;
  SmallVector<uint32_t> words;
};

class Facts final : public EditListener {
 public:
  // It never runs.
  bool IsDead(Block block) const { return Has(block.id(), kDead); }
  // Calling it from live code changes nothing that can be observed.
  bool IsLivesafe(Function function) const { return Has(function.id(), kLivesafe); }
  // Nothing observable depends on it. That is so of every value in a dead block but pointers.
  bool IsIrrelevant(Inst value) const {
    return Has(value.id(), kIrrelevant) ||
           (IsDead(value.block()) && value.IsValue() && !value.type().is_pointer());
  }
  bool HasIrrelevantPointee(Inst pointer) const { return Has(pointer.id(), kIrrelevantPointee); }
  absl::Span<const KnownUniform> uniforms() const { return uniforms_; }
  const Synonyms& synonyms() const { return synonyms_; }

  void MarkDead(Block block) { Mark(block.id(), kDead); }
  void MarkLivesafe(Function function) { Mark(function.id(), kLivesafe); }
  void MarkIrrelevant(Inst value) { Mark(value.id(), kIrrelevant); }
  void MarkPointeeIrrelevant(Inst pointer) { Mark(pointer.id(), kIrrelevantPointee); }
  Synonyms& synonyms() { return synonyms_; }

  // Takes a stored fact on trust, or says why it does not fit the module.
  absl::Status Add(const Module& module, const proto::Fact& fact);

  void OnRemoving(Inst inst) override;
  void OnInherited(Inst heir, Inst original) override;
  void OnBlockSplit(Block head, Block tail) override;
  void OnBlocksMerging(Block head, Block tail) override;

 private:
  enum Flag : uint8_t { kDead = 1, kLivesafe = 2, kIrrelevant = 4, kIrrelevantPointee = 8 };

  bool Has(Id id, Flag flag) const { return id < flags_.size() && (flags_[id] & flag); }
  void Mark(Id id, Flag flag);

  std::vector<uint8_t> flags_;
  std::vector<KnownUniform> uniforms_;
  Synonyms synonyms_;
};

}  // namespace morph

#endif  // CORE_FACTS_FACTS_H_
