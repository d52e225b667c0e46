// Lists to draw from at random, so that choosing a value or a place never scans a function. They
// hold instruction indices and only grow: whoever draws must check that the entry still fits.

#ifndef CORE_ANALYSIS_POOLS_H_
#define CORE_ANALYSIS_POOLS_H_

#include <array>
#include <cstdint>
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

  bool Holds(Type type) const {
    if (key_ == Pointers().key_) return type.is_pointer();
    if (key_ == Composites().key_) return type.is_composite();
    if (key_ == Integers().key_) return type.is_int();
    return key_ == Any().key_ || key_ == type.id();
  }

 private:
  friend class Pools;

  // The keys of the kinds of type follow those of single types, which are their ids.
  static constexpr uint32_t kKinds = 4;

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
  using Pool = absl::InlinedVector<uint32_t, 8>;

  // Most of a value's groups are kinds of type, which are too few to need hashing.
  std::vector<std::array<Pool, ValueGroup::kKinds>> by_kind_;
  // By function index and type id.
  absl::flat_hash_map<uint64_t, Pool> by_type_;
  std::vector<uint32_t> types_;
  std::vector<uint32_t> code_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_POOLS_H_
