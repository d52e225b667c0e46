// Lists to draw from at random, so that choosing a value or a place never scans a function. They
// hold instruction indices and only grow: whoever draws must check that the entry still fits.

#ifndef CORE_ANALYSIS_POOLS_H_
#define CORE_ANALYSIS_POOLS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

// The values of one type, or of a kind of type.
class ValueGroup {
 public:
  static ValueGroup Any() { return ValueGroup(kMaxIdBound); }
  static ValueGroup Pointers() { return ValueGroup(kMaxIdBound + 1); }
  static ValueGroup Composites() { return ValueGroup(kMaxIdBound + 2); }
  static ValueGroup Integers() { return ValueGroup(kMaxIdBound + 3); }
  static ValueGroup OfType(Type type) { return ValueGroup(type.id()); }
  static SmallVector<ValueGroup> Holding(Type type);

  bool Holds(Type type) const;
  uint32_t key() const { return key_; }

 private:
  explicit ValueGroup(uint32_t key) : key_(key) {}

  uint32_t key_;
};

class Pools final : public EditListener {
 public:
  explicit Pools(const Module& module);

  // A function's parameters and results, or for the null function the globals.
  absl::Span<const uint32_t> Values(Function function, ValueGroup group) const;
  absl::Span<const uint32_t> types() const { return types_; }
  // The instructions in blocks, but for labels and debug information.
  absl::Span<const uint32_t> code() const { return code_; }

  void OnAdded(Inst inst) override;
  void OnRecast(Inst inst) override { OnAdded(inst); }

 private:
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, absl::InlinedVector<uint32_t, 4>> values_;
  std::vector<uint32_t> types_;
  std::vector<uint32_t> code_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_POOLS_H_
