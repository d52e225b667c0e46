#ifndef CORE_IR_STRUCTURED_ORDER_H_
#define CORE_IR_STRUCTURED_ORDER_H_

#include <vector>

#include "core/ir/module.h"

namespace morph {

// The blocks that branches and merge instructions lead to from the entry. Only back edges go back,
// a construct comes before its merge block, and a loop's body before its continue construct.
std::vector<Block> StructuredOrder(Function function);

}  // namespace morph

#endif  // CORE_IR_STRUCTURED_ORDER_H_
