// Numbers that are device addresses, or halves of them.
//
// A driver's addresses are not ours. So when a driver is judged, such a number is inexact, by more
// than any float, and whatever is computed from it is fragile. Its error also says which buffer it
// came from, which lets instructions/address_arithmetic.cc clear the doubt where every driver
// agrees. A value of pointer type has no such mark, except in a buffer.

#ifndef EXECUTION_INTERPRETER_ADDRESS_BITS_H_
#define EXECUTION_INTERPRETER_ADDRESS_BITS_H_

#include <array>
#include <bit>
#include <cstdint>

#include "execution/interpreter/cell.h"

namespace morph::interpreter {

// With kInexact.
inline constexpr Doubts kAddressBits = 128;

struct AddressMark {
  enum Part : uint8_t { kNone, kWhole, kLow, kHigh };

  bool operator==(const AddressMark&) const = default;

  Part part = kNone;
  // An index into Program::variables. 0 if a fragile choice has lost it.
  uint16_t buffer = 0;
  // It lies neither in its buffer nor just past it.
  bool is_outside = false;
};

// The upper half of an error that is nearly the largest float.
inline constexpr uint32_t kAddressError = 0x7F7F;

inline AddressMark MarkOf(const Cell& cell) {
  const auto code = std::bit_cast<uint32_t>(cell.error);
  if (!(cell.doubts & kAddressBits) || (cell.doubts & kUndefined)) return {};
  if (code >> 16 != kAddressError)
    return {cell.doubts & kFragile ? AddressMark::kWhole : AddressMark::kNone};
  return {static_cast<AddressMark::Part>(code >> 13 & 3), static_cast<uint16_t>(code & 0xFFF),
          (code >> 12 & 1) != 0};
}

// Of `doubts`, it keeps only kFragile.
inline Cell Marked(uint64_t bits, const AddressMark& mark, Doubts doubts) {
  const uint32_t code = kAddressError << 16 | mark.part << 13 | mark.is_outside << 12 | mark.buffer;
  return {bits, std::bit_cast<float>(code),
          static_cast<Doubts>(kInexact | kAddressBits | (doubts & kFragile))};
}

// The low half comes first.
inline std::array<Cell, 2> HalvesOf(const Cell& address) {
  const AddressMark mark = MarkOf(address);
  const auto half = [&](uint64_t bits, AddressMark::Part part) {
    return WithOrigin(Marked(bits, {part, mark.buffer, mark.is_outside}, address.doubts),
                      OriginOf(address));
  };
  return {half(address.bits & Mask(32), AddressMark::kLow),
          half(address.bits >> 32, AddressMark::kHigh)};
}

// It is an address only if they are the halves of one.
inline Cell JoinHalves(const Cell& low, const Cell& high) {
  const uint64_t bits = high.bits << 32 | low.bits;
  const Doubts doubts = low.doubts | high.doubts;
  const auto [part, buffer, is_outside] = MarkOf(low);
  const bool fit = part == AddressMark::kLow &&
                   MarkOf(high) == AddressMark{AddressMark::kHigh, buffer, is_outside};
  const bool may_fit =
      (doubts & kFragile) && part != AddressMark::kNone && MarkOf(high).part != AddressMark::kNone;
  return WithOrigin(fit || may_fit ? Marked(bits, {AddressMark::kWhole, buffer, is_outside}, doubts)
                                   : Result(bits, BitDoubts(doubts)),
                    OriginOf(low));
}

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_ADDRESS_BITS_H_
