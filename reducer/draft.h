// Edits to a module, collected for one candidate. The module itself never changes, so any number of
// edits can be made from one look at it, and need not know of each other.

#ifndef REDUCER_DRAFT_H_
#define REDUCER_DRAFT_H_

#include <cstdint>
#include <map>
#include <set>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "reducer/listing.h"
#include "reducer/sweep.h"

namespace morph {

// A valid module, and what all its drafts share.
struct DraftBase {
  explicit DraftBase(Module parsed);

  Module module;
  // What was dead before any edit. A fault may need it, so it goes only when an edit says so.
  IdSet unused, unreached_blocks;
  // Types and fixed constants, by ContentsKey.
  absl::flat_hash_map<std::vector<uint32_t>, Id> declarations;
};

// Whether Draft::Constant can make a zero of it.
bool HasConstants(Type type);

// A small whole number other than 0, as the bits of an integer or a float.
uint64_t BitsOfNumber(Type scalar, int value);

class Draft {
 public:
  explicit Draft(const DraftBase& base)
      : base_(base),
        kept_(base.unused),
        kept_blocks_(base.unreached_blocks),
        next_id_(base.module.id_bound()) {}

  // The instruction as it now stands, to be changed in place.
  NewInst& Change(Inst inst);
  // Positions stay those of the module until Finish.
  void RemoveWords(Inst inst, uint32_t first, uint32_t count = 1);
  // Uses of its result get a zero, or else go too.
  void Remove(Inst inst) { rows_[inst.index()].is_removed = true; }
  // Removes it, and gives its uses another id.
  void Forward(Inst inst, Id to);
  // Gives a new id's uses another id.
  void Forward(Id from, Id to);
  // Gives it an OpBranch in place of its terminator.
  void Branch(Block from, Id to) { Change(from.terminator()) = {Op::OpBranch, 0, 0, {to}}; }
  void InsertBefore(Inst point, const NewInst& inst);
  // Right after the label, and so before whatever else is put there.
  void InsertAtTop(Block block, const NewInst& inst);
  // What other edits do to it, or put before it, goes along.
  void MoveBefore(Inst point, Inst inst);

  // Spares it, or every function and all that is in it, from the sweep.
  void Keep(Inst inst) { kept_.insert(inst.id()); }
  void KeepAllCode() { keeps_all_code_ = true; }
  // Lets the sweep take something that was dead already, or a block that nothing led to.
  void Release(Inst inst);

  Id FreshId() { return next_id_++; }
  // Finds or adds a type or a constant. Its result is ignored.
  Id Declare(NewInst global);
  // Of a scalar or a vector, whose components take `bits` in turn, over and over. Any other type
  // that HasConstants gets a null.
  Id Constant(Type type, absl::Span<const uint64_t> bits = {0});
  Id UintConstant(uint32_t value);

  // Makes the edits, repairs what they broke, and sweeps away what they left dead.
  Listing Finish() &&;

 private:
  struct Row {
    std::vector<std::variant<NewInst, Inst>> before;
    std::optional<NewInst> changed;
    std::set<uint32_t, std::greater<>> removed_words;
    bool is_removed = false;
    bool is_moved = false;
  };

  Listing Flatten() const;
  Id Resolve(Id id) const;
  void Substitute(NewInst& inst) const;
  void ForwardTrivialPhis(Listing& listing);
  void MergeTwinGlobals(Listing& listing);

  const DraftBase& base_;
  // By Inst::index().
  std::map<uint32_t, Row> rows_;
  absl::flat_hash_map<Id, Id> forwards_;
  IdSet kept_, kept_blocks_;
  Listing new_globals_;
  absl::flat_hash_map<std::vector<uint32_t>, Id> new_declarations_;
  Id next_id_;
  bool keeps_all_code_ = false;
};

}  // namespace morph

#endif  // REDUCER_DRAFT_H_
