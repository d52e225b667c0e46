// For reductions that change a composite type, and so every path through it.

#ifndef REDUCER_INDEXING_H_
#define REDUCER_INDEXING_H_

#include <cstdint>
#include <map>
#include <vector>

#include "core/ir/module.h"

namespace morph {

// A word of an access chain, an extract, an insert or an OpArrayLength that picks a component.
struct Index {
  // 0 if it is not a constant.
  uint64_t value() const {
    return user.IsIdWord(position) ? user.operand(position).ConstantBits() : user.word(position);
  }

  Inst user;
  uint32_t position;
};

// By the id of the type that they index.
std::map<Id, std::vector<Index>> IndicesByType(const Module& module);

// The instructions that make a value of this type from a list of its components.
std::vector<Inst> ConstructionsOf(Type type);

}  // namespace morph

#endif  // REDUCER_INDEXING_H_
