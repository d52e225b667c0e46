// What a reduction is written with. A reduction only lists edits that might do. The reducer tries
// them in chunks, and keeps a candidate if it is valid, simpler and interesting.

#ifndef REDUCER_REDUCTION_H_
#define REDUCER_REDUCTION_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
// IWYU pragma: begin_exports
#include "core/ir/module.h"
#include "reducer/draft.h"
// IWYU pragma: end_exports

namespace morph {

struct Opportunity {
  // What it is about. The reducer knows it again by this after other edits.
  Inst anchor;
  std::function<void(Draft&)> edit;
};

// One look at a module.
class Opportunities {
 public:
  using ValueOf = absl::FunctionRef<absl::Span<const uint64_t>(Id)>;

  Opportunities(const DraftBase& base, uint32_t choice, ValueOf value_of)
      : base_(base), choice_(choice), value_of_(value_of) {}

  const Module& module() const { return base_.module; }
  // Which of the reduction's turns this is.
  uint32_t choice() const { return choice_; }
  // The bits of its components in the reference run. Empty if they are not known.
  absl::Span<const uint64_t> KnownValue(Inst value) const { return value_of_(value.id()); }
  // Whether nothing needs it, not even other dead code, or no branch leads to its block.
  bool IsUnused(Inst inst) const {
    return base_.unused.contains(inst.id()) || base_.unreached_blocks.contains(inst.id());
  }

  // The last added is tried first, so that users go before what they use.
  void Add(Inst anchor, std::function<void(Draft&)> edit) {
    found_.push_back({anchor, std::move(edit)});
  }
  std::vector<Opportunity> Take() && { return {found_.rbegin(), found_.rend()}; }

 private:
  const DraftBase& base_;
  uint32_t choice_;
  ValueOf value_of_;
  std::vector<Opportunity> found_;
};

// Turns before this make big cuts, and repeat until they find nothing. Only then do the later ones
// run, on a module that is small by then.
inline constexpr uint32_t kFirstFineTurn = 100;

struct Reduction {
  // Sorted by name.
  static const std::vector<Reduction>& All();
  static const Reduction* Named(std::string_view name);

  std::string_view name;
  std::string_view summary;
  // When it runs; lower is earlier. Edits that exclude each other, such as taking either arm of a
  // branch, are choices, and each has a turn. Reductions that nearly always succeed may have the
  // same turn, and then share their calls.
  std::vector<uint32_t> turns;
  void (*find)(Opportunities&);
  // Set if no two of its edits make sense together. Its turns must be its own.
  bool is_one_at_a_time = false;
};

// A static one adds the reduction to Reduction::All().
struct RegisterReduction {
  explicit RegisterReduction(Reduction reduction);
};

}  // namespace morph

#endif  // REDUCER_REDUCTION_H_
