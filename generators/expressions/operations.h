// The operations that expressions are made of, with the types that each takes.

#ifndef GENERATORS_EXPRESSIONS_OPERATIONS_H_
#define GENERATORS_EXPRESSIONS_OPERATIONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "core/semantics/opcode.h"

namespace morph::generator {

// Kinds of scalar, as a set.
using Scalars = uint8_t;
inline constexpr Scalars kBools = 1, kSigned = 2, kUnsigned = 4, kFloats = 8;
inline constexpr Scalars kIntegers = kSigned | kUnsigned;

// Both signs, if it has either.
constexpr Scalars AnySign(Scalars scalars) {
  return scalars & kIntegers ? scalars | kIntegers : scalars;
}

// What a result or an operand may be.
struct Slot {
  // Besides these, a width is a number of bits.
  enum Width : uint8_t { kCommon, kDifferent, kFree };
  // What an operand is for, which says what values suit it.
  enum class Role : uint8_t { kValue, kShift, kField, kLane, kExponent, kWhole };

  constexpr Slot Bits(uint8_t bits) const { return {scalars, is_same, bits, lanes, role}; }
  constexpr Slot Lanes(uint8_t count) const { return {scalars, is_same, width, count, role}; }
  constexpr Slot As(Role use) const { return {scalars, is_same, width, lanes, use}; }

  Scalars scalars;
  // All of an operation's slots with this have the same scalar type, sign included.
  bool is_same = false;
  uint8_t width = kCommon;
  // With 0 it has the operation's common number.
  uint8_t lanes = 0;
  Role role = Role::kValue;
};

struct Operation {
  // How it is written, if not as its opcode and operands.
  enum class Form : uint8_t {
    kPlain,
    kFirstMember,
    kSecondMember,
    kLane,
    kSwizzle,
    kSplat,
    kPacked,
    kPhi,
    kLoopPhi,
    kPair
  };

  bool IsIn(std::string_view group) const;
  bool TakesWidth(uint32_t width) const { return width == 1 || (widths & width) != 0; }

  // Its name, and then those of its groups, with spaces between.
  std::string_view names;
  // How often it is drawn. Optimisers have most rules for the heaviest.
  uint32_t weight;
  semantics::Opcode opcode;
  Slot result;
  std::vector<Slot> operands;
  // The common widths that it takes, added up.
  uint8_t widths = 8 + 16 + 32 + 64;
  uint8_t least_lanes = 1;
  Form form = Form::kPlain;
  uint32_t least_version = Version(1, 0);
};

absl::Span<const Operation> Operations();

// Those with a name or in a group, or any of several such as "IAdd|shift". Every operation is in
// "any". An unknown name is a fatal error.
std::vector<const Operation*> OperationsNamed(std::string_view names);

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_OPERATIONS_H_
