// Gives an operation's operands their types, from that of its result.

#ifndef GENERATORS_EXPRESSIONS_TYPING_H_
#define GENERATORS_EXPRESSIONS_TYPING_H_

#include <cstdint>
#include <optional>

#include "core/engine/random.h"
#include "generator/builder.h"
#include "generator/features.h"
#include "generators/expressions/operations.h"

namespace morph::generator {

// A scalar or vector type that need not be declared yet.
struct Shape {
  static Shape Of(Type type);
  Type Declare(Builder& builder) const;
  bool operator==(const Shape&) const = default;
  bool IsLike(const Shape& other) const {
    return AnySign(scalar) == AnySign(other.scalar) && width == other.width && lanes == other.lanes;
  }

  // Just one.
  Scalars scalar;
  // A bool's is 1.
  uint32_t width;
  uint32_t lanes;
};

// The types that one expression uses wherever it has a choice, so that its parts fit each other.
struct Theme {
  static Theme Draw(Random& random, const Features& features);

  // The first is the usual one, and conversions go to and from the second.
  uint32_t int_widths[2];
  uint32_t float_widths[2];
  uint32_t lanes;
  Scalars sign;
  // The chances that a slot takes the other sign, and that a free one takes the second width.
  uint32_t mixed_signs_percent;
  uint32_t mixed_widths_percent;
  // For the operations that take any kind of scalar.
  Scalars scalars;
};

class Typing {
 public:
  Typing(Random& random, const Features& features, const Theme& theme)
      : random_(random), features_(features), theme_(theme) {}

  // Whether the operation can give that, but for its sign.
  bool CanGive(const Operation& operation, const Shape& result) const;
  // For an operation that feeds nothing. It may be one that it cannot give.
  Shape DrawResult(const Operation& operation);
  // The result, which may have the other sign, and then the operands. It must be able to give it.
  std::optional<SmallVector<Shape>> Signature(const Operation& operation, Shape result);

 private:
  bool Exists(const Shape& shape) const;
  uint32_t WidthFor(Scalars scalar, bool is_second = false) const;
  Scalars DrawScalar(Scalars allowed, Scalars like);

  Random& random_;
  const Features& features_;
  const Theme& theme_;
};

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_TYPING_H_
