#include "generators/expressions/leaves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/semantics/float_format.h"
#include "generator/edge_values.h"
#include "glog/logging.h"

namespace morph::generator {
namespace {

using Role = Slot::Role;
using semantics::Mask;

constexpr std::string_view kUnnamedConstant = "#";

bool IsOneOf(std::string_view word, std::string_view letters) {
  return word.size() == 1 && absl::StrContains(letters, word[0]);
}

bool IsComparable(const Shape& a, const Shape& b) {
  return AnySign(a.scalar) == AnySign(b.scalar) && (a.scalar != kFloats || a.width == b.width);
}

uint64_t BitsOfNumber(double number, const Shape& shape) {
  return shape.scalar == kFloats ? FloatBits(number, shape.width) : static_cast<int64_t>(number);
}

uint64_t BitsOfWord(std::string_view word, const Shape& shape) {
  if (word == "lowest" || word == "highest") {
    const bool is_lowest = word == "lowest";
    if (shape.scalar != kFloats) return (uint64_t{1} << (shape.width - 1)) - !is_lowest;
    // The largest power of two, whose reciprocal is not normal.
    const auto& format = semantics::StoredFormat({.width = static_cast<uint8_t>(shape.width)});
    return FloatBits(std::ldexp(is_lowest ? -1 : 1, std::ilogb(format.largest)), shape.width);
  }
  double number = 0;
  CHECK(absl::SimpleAtod(word, &number)) << "a pattern has the unknown leaf " << word;
  return BitsOfNumber(number, shape);
}

}  // namespace

Leaves::Leaves(ProbeBuilder& builder, KnownValues& known, Constants constants)
    : builder_(builder),
      random_(builder.random()),
      known_(known),
      constants_(constants),
      specials_percent_(builder.features().Has(spv::Capability::SignedZeroInfNanPreserve) ? 20
                                                                                          : 0) {}

void Leaves::Remember(std::string_view name, Inst value) {
  if (!name.empty()) values_.emplace(name, value);
  used_.push_back(value);
}

// Near an edge of the integer type that it is converted to, or small.
uint64_t Leaves::DrawConvertible(const Site& site) {
  const uint32_t width = site.result.width;
  const uint64_t bits = DrawInput(random_, builder_.Uint(width));
  const double fraction = random_.Below(4) / 4.0, small = random_.Below(40) / 4.0 - 2.75;
  const double whole = random_.Coin() ? static_cast<double>(bits)
                                      : static_cast<double>(semantics::SignExtend(bits, width));
  return FloatBits(random_.Percent(35) ? small : whole + std::copysign(fraction, whole),
                   site.shape.width);
}

uint64_t Leaves::DrawForRole(const Site& site) {
  if (site.role == Role::kWhole) return DrawConvertible(site);
  if (site.role == Role::kLane) return random_.Below(site.first.lanes);
  if (site.role == Role::kExponent) return uint64_t{random_.Below(17)} - 8;
  const uint64_t width = site.first.width;
  const uint64_t any = random_.Below(width), small = random_.Between(1, 5);
  const uint64_t latest = drawn_.empty() ? any : drawn_.back().second;
  const uint64_t count = random_.Pick(
      std::to_array<uint64_t>({0, 1, width - 1, width / 2, 8, width - 8, any, any, any, small,
                               small, latest, width - latest, width - latest, width}));
  // A field may be as wide as its type, but no shift may.
  return count <= width - (site.role == Role::kShift) ? count : any;
}

uint64_t Leaves::DrawConstant(std::string_view word, const Site& site, Type scalar) {
  const Shape& shape = site.shape;
  if (word == "top") return site.first.width - 1;
  if (word == "rest") return site.first.width - (drawn_.empty() ? 0 : drawn_.back().second);
  if (!IsOneOf(word, "cdekmpqs") && word != kUnnamedConstant) return BitsOfWord(word, shape);
  if (site.role != Role::kValue) return DrawForRole(site);
  if (word == "s") return BitsOfNumber(random_.Between(2, 20), shape);
  if (IsOneOf(word, "mpq")) {
    const uint32_t power = random_.Below(random_.Coin() ? std::min(9U, shape.width) : shape.width);
    if (shape.scalar == kFloats)
      return BitsOfNumber(std::ldexp(1, static_cast<int>(power % 9) - 4), shape);
    return word == "m" ? Mask(power + 1) : uint64_t{1} << power;
  }
  if (site.sibling && Shape::Of(site.sibling.type()).IsLike(shape) &&
      !known_.candidates().empty() && random_.Percent(word == "k" ? 85 : 12)) {
    const uint64_t bits = known_.Of(site.sibling, random_.Pick(known_.candidates()))[0].bits;
    // The bits of a float that is not certain may be anything.
    if (shape.scalar == kFloats)
      return FloatBits(semantics::FloatFromBits(bits, shape.width), shape.width);
    return bits + random_.Pick(std::array{0, 0, 1, -1});
  }
  if (!drawn_.empty() && random_.Percent(25)) {
    const auto [earlier, bits] = random_.Pick(drawn_);
    if (IsComparable(earlier, shape)) return DrawRelative(random_, scalar, bits);
  }
  return shape.scalar == kFloats && random_.Percent(specials_percent_ / 2)
             ? DrawSpecialFloat(random_, shape.width)
             : DrawEdge(random_, scalar);
}

uint64_t Leaves::DrawHidden(const Site& site, Type scalar, uint32_t candidate, uint32_t lane) {
  if (site.role != Role::kValue) return DrawForRole(site);
  if (scalar.is_float() && random_.Percent(specials_percent_)) {
    return DrawSpecialFloat(random_, site.shape.width);
  }
  if (site.sibling && random_.Percent(25) && Shape::Of(site.sibling.type()).IsLike(site.shape)) {
    return DrawRelative(random_, scalar, known_.Of(site.sibling, candidate)[lane].bits);
  }
  const uint64_t bits = DrawInput(random_, scalar);
  if (drawn_.empty() || !scalar.is_int() || !random_.Percent(25)) return bits;
  // So that a sum lands on an edge, or a division is exact.
  const uint64_t constant = random_.Pick(drawn_).second, edge = DrawEdge(random_, scalar);
  return random_.Pick(std::array{edge - constant, edge + constant, constant * (bits % 16 - 8)});
}

Inst Leaves::Hidden(const Site& site) {
  const Type type = site.shape.Declare(builder_);
  return known_.AddHidden(type, [&](uint32_t candidate, uint32_t lane) {
    return DrawHidden(site, type.scalar(), candidate, lane) & Mask(site.shape.width);
  });
}

Inst Leaves::Scalar(Type type, uint64_t bits, bool is_specialization) {
  if (!is_specialization) {
    return bits == 0 && random_.Percent(15) ? builder_.Null(type) : builder_.Constant(type, bits);
  }
  if (type.is_bool()) {
    return builder_.AddGlobal(bits ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse, type);
  }
  const SmallVector<Operand> words = ScalarConstantOf(type, bits).operands;
  return builder_.AddGlobal(Op::OpSpecConstant, type, Args(words.begin(), words.end()));
}

Inst Leaves::Constant(Type type, const Bits& bits) {
  const bool is_specialization =
      constants_ == Constants::kOnlySpecialization && random_.Percent(40);
  if (!type.is_vector()) return known_.AddConstant(Scalar(type, bits[0], is_specialization), bits);
  if (std::ranges::count(bits, 0) == std::ssize(bits) && random_.Coin()) {
    return known_.AddConstant(builder_.Null(type), bits);
  }
  SmallVector<Inst> lanes;
  for (uint64_t lane : bits) lanes.push_back(Scalar(type.scalar(), lane, is_specialization));
  return known_.AddConstant(
      is_specialization
          ? builder_.AddGlobal(Op::OpSpecConstantComposite, type, Args(lanes.begin(), lanes.end()))
          : builder_.Composite(type, lanes),
      bits);
}

Inst Leaves::Anything(const Site& site) {
  if (!used_.empty() && site.role == Role::kValue && random_.Percent(25)) {
    const Inst earlier = random_.Pick(used_);
    if (Shape::Of(earlier.type()).IsLike(site.shape)) return earlier;
  }
  // Something must be hidden, or all would fold away before any rule had a look.
  const bool needs_hidden = site.role == Role::kValue && site.sibling && site.sibling.IsConstant();
  const uint32_t percent = site.role != Role::kValue && site.sibling ? 70 : site.sibling ? 60 : 30;
  if (constants_ == Constants::kSome && (needs_hidden || !random_.Percent(percent))) {
    return used_.emplace_back(Hidden(site));
  }
  return Make(kUnnamedConstant, site);
}

Inst Leaves::Make(std::string_view word, const Site& site) {
  if (word == "_") return Anything(site);
  const Type type = site.shape.Declare(builder_);
  Bits bits;
  if (const auto named = values_.find(word); named != values_.end()) {
    const Shape shape = Shape::Of(named->second.type());
    if (!named->second.IsFixedConstant() || shape == site.shape) {
      return shape.IsLike(site.shape) ? named->second : builder_.none();
    }
    if (!IsComparable(shape, site.shape)) return builder_.none();
    for (uint32_t i = 0; i < site.shape.lanes; ++i) {
      bits.push_back(known_.Of(named->second, 0)[i % shape.lanes].bits);
    }
  } else if (word == "?") {
    return used_.emplace_back(Hidden(site));
  } else if (word == "t") {
    return builder_.none();
  } else if (IsOneOf(word, "xyzuv")) {
    Remember(word, Hidden(site));
    return used_.back();
  } else {
    bits.assign(site.shape.lanes, DrawConstant(word, site, type.scalar()));
    // A rule may look at the first lane only.
    const bool is_uneven = random_.Percent(35);
    for (size_t i = 1; i < bits.size() && is_uneven; ++i) {
      if (random_.Percent(75))
        bits[i] = DrawConstant(random_.Coin() ? word : "c", site, type.scalar());
    }
  }
  for (uint64_t& lane : bits) lane &= Mask(site.shape.width);
  drawn_.emplace_back(site.shape, bits[0]);
  Remember(IsOneOf(word, "cde") ? word : "", Constant(type, bits));
  return used_.back();
}

}  // namespace morph::generator
