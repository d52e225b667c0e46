// Bytes that invocations share, with the doubts about them and who touched them last.

#ifndef EXECUTION_INTERPRETER_MEMORY_H_
#define EXECUTION_INTERPRETER_MEMORY_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "execution/interpreter/budget.h"
#include "execution/interpreter/cell.h"
#include "execution/interpreter/ordering.h"
#include "execution/interpreter/origins.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::interpreter {

// Atomics of one kind leave the same value in whatever order they run, but for the last two.
enum class AtomicKind : uint8_t {
  kNone,
  kAdd,
  kSMin,
  kUMin,
  kSMax,
  kUMax,
  kFMin,
  kFMax,
  kAnd,
  kOr,
  kXor,
  // Any atomics with the same opcode and operands.
  kAlike,
  // Only if they all write the same value.
  kReplace,
  kOrderDependent,
};

// A table that takes room only where it has been written.
template <typename T>
class SparseTable {
 public:
  const T* Find(uint32_t index) const {
    const uint32_t page = index / kPageSize;
    return page < pages_.size() && pages_[page] ? &(*pages_[page])[index % kPageSize] : nullptr;
  }

  T& Get(uint32_t index, Budget& budget) {
    if (Find(index) == nullptr) AddPage(index / kPageSize, budget);
    return (*pages_[index / kPageSize])[index % kPageSize];
  }

  void Reset() {
    for (const std::unique_ptr<Page>& page : pages_) {
      if (page) page->fill({});
    }
  }

  bool empty() const { return pages_.empty(); }

 private:
  static constexpr uint32_t kPageSize = 128;
  using Page = std::array<T, kPageSize>;

  [[gnu::noinline]] void AddPage(uint32_t page, Budget& budget) {
    budget.Allocate(sizeof(Page));
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page] = std::make_unique<Page>();
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

// Callers check that their offsets are in bounds.
class Memory {
 public:
  struct Description {
    std::string name;
    uint32_t index;
    MemoryClass kind;
    // Whether shaders can write it, and so race on it.
    bool is_writable;
    // A power of two. Bytes are tracked in groups of this size, which no scalar shares.
    uint32_t grain;
  };

  Memory(Description description, Bytes bytes, Budget& budget, Ordering& ordering);

  uint32_t size() const { return bytes_.size(); }
  const std::string& name() const { return description_.name; }
  uint32_t index() const { return description_.index; }
  MemoryClass kind() const { return description_.kind; }
  bool is_writable() const { return description_.is_writable; }

  // These report races.
  Cell Load(uint32_t offset, uint32_t size, const Agent& agent);
  void Store(uint32_t offset, uint32_t size, const Cell& value, const Agent& agent);
  // As a load by the agent would, but it leaves no trace.
  void RequireWritesBefore(uint32_t offset, uint32_t size, const Agent& agent);
  // Whether another order of invocations could have an atomic find something else there.
  bool ObserveAtomically(uint32_t offset, uint32_t size, const Agent& agent, Reach reach,
                         bool is_result_used);
  void StoreAtomically(uint32_t offset, uint32_t size, Cell value, const Agent& agent,
                       AtomicKind kind);

  // These take no part in races.
  Cell Peek(uint32_t offset, uint32_t size) const;
  void Poke(uint32_t offset, uint32_t size, const Cell& value);

  // A driver may have written any of it, now or later.
  void MakeFragile();
  // For a new workgroup: all zero, with these doubts.
  void Reset(Doubts doubts);

  // `format` is that of its texels, if it has any. With `origins`, the output gives its causes.
  Output Finish(const std::optional<Format>& format, const Origins* origins) &&;

 private:
  struct Shadow {
    float error = 0;
    Doubts doubts = 0;
    semantics::Expression expression;
    // The size of the scalar that starts here, if one does.
    uint8_t size = 0;
    bool is_written = false;
  };
  struct History {
    Accesses writes;
    Accesses reads;
    Accesses atomic_writes;
    Accesses atomic_reads;
    // Whether all the writes that it remembers wrote what is there now.
    bool writes_agree = true;
    // Of the atomic writes that it remembers, and of all that there have been.
    AtomicKind recent_kind = AtomicKind::kNone;
    AtomicKind overall_kind = AtomicKind::kNone;
    bool has_used_atomic_result = false;
    // The narrowest among the atomics that it remembers.
    Reach reach = Reach::kDevice;
  };

  uint32_t FirstGrain(uint32_t offset) const { return offset >> grain_shift_; }
  uint32_t LastGrain(uint32_t offset, uint32_t size) const {
    return (offset + size - 1) >> grain_shift_;
  }
  [[gnu::noinline]] Cell WithShadows(Cell cell, uint32_t offset, uint32_t size) const;
  void RequireBefore(const Accesses& earlier, const char* what, const Agent& agent,
                     uint32_t offset);
  void RequireWithinReach(const Accesses& earlier, Reach reach, const Agent& agent,
                          uint32_t offset);
  void Conflict(const Accesses& earlier, const char* what, const Agent& agent, uint32_t offset);

  Description description_;
  uint32_t grain_shift_;
  Bytes bytes_;
  Budget* budget_;
  Ordering* ordering_;
  SparseTable<Shadow> shadows_;
  SparseTable<History> histories_;
  Doubts unwritten_doubts_ = 0;
  bool is_fragile_ = false;
  Origin fragile_origin_ = 0;
  bool has_used_atomic_result_ = false;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_MEMORY_H_
