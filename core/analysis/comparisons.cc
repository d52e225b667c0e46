#include "core/analysis/comparisons.h"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {
namespace {

using enum Comparison::Domain;
using enum Comparison::Outcome;

constexpr Comparison kAll[] = {
    {Op::OpIEqual, kAnyInteger, kEqual},
    {Op::OpINotEqual, kAnyInteger, kLess | kGreater},
    {Op::OpSLessThan, kSigned, kLess},
    {Op::OpSLessThanEqual, kSigned, kLess | kEqual},
    {Op::OpSGreaterThan, kSigned, kGreater},
    {Op::OpSGreaterThanEqual, kSigned, kGreater | kEqual},
    {Op::OpULessThan, kUnsigned, kLess},
    {Op::OpULessThanEqual, kUnsigned, kLess | kEqual},
    {Op::OpUGreaterThan, kUnsigned, kGreater},
    {Op::OpUGreaterThanEqual, kUnsigned, kGreater | kEqual},
    {Op::OpFOrdEqual, kFloat, kEqual},
    {Op::OpFOrdNotEqual, kFloat, kLess | kGreater},
    {Op::OpFOrdLessThan, kFloat, kLess},
    {Op::OpFOrdLessThanEqual, kFloat, kLess | kEqual},
    {Op::OpFOrdGreaterThan, kFloat, kGreater},
    {Op::OpFOrdGreaterThanEqual, kFloat, kGreater | kEqual},
    {Op::OpFUnordEqual, kFloat, kUnordered | kEqual},
    {Op::OpFUnordNotEqual, kFloat, kUnordered | kLess | kGreater},
    {Op::OpFUnordLessThan, kFloat, kUnordered | kLess},
    {Op::OpFUnordLessThanEqual, kFloat, kUnordered | kLess | kEqual},
    {Op::OpFUnordGreaterThan, kFloat, kUnordered | kGreater},
    {Op::OpFUnordGreaterThanEqual, kFloat, kUnordered | kGreater | kEqual},
};

// An unsigned number whose order is that of the values.
uint64_t Rank(uint64_t bits, uint32_t width, Comparison::Domain domain) {
  const uint64_t sign = uint64_t{1} << (std::clamp(width, 1u, 64u) - 1);
  if (domain == kFloat) return bits & sign ? sign - (bits ^ sign) : sign + bits;
  return domain == kSigned ? bits ^ sign : bits;
}

}  // namespace

absl::Span<const Comparison> Comparison::All() { return kAll; }

const Comparison* Comparison::Of(Op opcode) {
  const Comparison* found = std::ranges::find(kAll, opcode, &Comparison::opcode);
  return found == std::end(kAll) ? nullptr : found;
}

const Comparison& Comparison::Inverse() const {
  const uint32_t possible = kLess | kEqual | kGreater | (domain == kFloat ? kUnordered : 0u);
  return *std::ranges::find_if(kAll, [&](const Comparison& other) {
    return other.domain == domain && other.outcomes == (possible ^ outcomes);
  });
}

bool Comparison::Holds(uint64_t a, uint64_t b, Type scalar) const {
  a = Rank(a, scalar.width(), domain);
  b = Rank(b, scalar.width(), domain);
  return (outcomes & (a < b ? kLess : a == b ? kEqual : kGreater)) != 0;
}

}  // namespace morph
