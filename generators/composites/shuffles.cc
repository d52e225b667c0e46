// c = shuffle(a, b, 4 1 _); d = shuffle(b, c, 0 3); e = vec4(x, d, c.y); observe(e.z);
//
// Lanes move between vectors of all lengths, by shuffles, constructions, inserts, dynamic inserts
// and selections. Undefined lanes are never observed.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

class Shuffler {
 public:
  explicit Shuffler(ProbeBuilder& b)
      : b_(b), random_(b.random()), composer_(b), scalar_(DrawScalar(b)) {}

  void Run() {
    using Move = Value (Shuffler::*)(Value, uint32_t);
    constexpr std::array<Move, 10> kMoves = {
        &Shuffler::Shuffle,       &Shuffler::Shuffle,   &Shuffler::Shuffle,   &Shuffler::Shuffle,
        &Shuffler::Shuffle,       &Shuffler::Construct, &Shuffler::Construct, &Shuffler::Insert,
        &Shuffler::InsertDynamic, &Shuffler::Select};
    vectors_.push_back(composer_.Fresh(b_.Vector(scalar_, DrawLength())));
    for (uint32_t count = random_.Between(1, 4); count > 0; --count) {
      const Move move = random_.Pick(kMoves);
      const Value last = vectors_.back();
      if (random_.Percent(88)) {
        vectors_.push_back((this->*move)(last, DrawLength()));
        continue;
      }
      vectors_.push_back(composer_.InControlFlow(last, [&](Value value) {
        const std::vector<Value> available = vectors_;
        const Value next = (this->*move)(value, LanesOf(value.type()));
        vectors_ = available;
        return next;
      }));
    }
    Observe(vectors_.back());
    if (random_.Percent(30)) Observe(random_.Pick(vectors_));
  }

 private:
  uint32_t DrawLength() { return random_.Between(2, 4); }

  // An earlier vector of that length, or a new one.
  Value Other(uint32_t length) {
    const Value earlier = random_.Pick(vectors_);
    if (LanesOf(earlier.type()) == length && random_.Coin()) return earlier;
    const Type type = b_.Vector(scalar_, length);
    const Value fresh = random_.Percent(25) ? composer_.Base(type) : composer_.Fresh(type);
    vectors_.push_back(fresh);
    return fresh;
  }

  Value Lane(Value vector) {
    const uint32_t length = LanesOf(vector.type());
    if (vector.undefined != 0 || random_.Percent(75)) {
      return composer_.Extract(vector, {random_.Below(length)});
    }
    return {b_.Emit(Op::OpVectorExtractDynamic, scalar_, {vector.inst, DrawIndex(b_, length)})};
  }

  Value Scalar(Value last) {
    if (random_.Coin()) return composer_.Fresh(scalar_);
    return Lane(random_.Coin() ? last : random_.Pick(vectors_));
  }

  // Lanes of the first operand, of the second, or of both; in order or not.
  SmallVector<uint32_t> DrawLanes(uint32_t first, uint32_t second, uint32_t length) {
    const uint32_t side = random_.Below(5);
    const uint32_t start = side == 0 ? first : 0;
    const uint32_t range = side == 0 ? second : side == 1 ? first : first + second;
    const bool is_in_order = random_.Percent(20);
    SmallVector<uint32_t> lanes;
    for (uint32_t i = 0; i < length; ++i) {
      const uint32_t blend = i + (side > 1 && random_.Coin() ? first : 0);
      lanes.push_back(start + (is_in_order ? blend % range : random_.Below(range)));
    }
    while (composer_.allows_undefined() && random_.Percent(35)) {
      lanes[random_.Below(length)] = kUndefinedLane;
    }
    return lanes;
  }

  Value Shuffle(Value last, uint32_t length) {
    Value other = random_.Percent(25) ? last : Other(DrawLength());
    if (random_.Percent(15)) other = composer_.Shuffle(other, other, {1, 0, 1});
    if (random_.Coin()) std::swap(last, other);
    return composer_.Shuffle(last, other,
                             DrawLanes(LanesOf(last.type()), LanesOf(other.type()), length));
  }

  Value Construct(Value last, uint32_t length) {
    std::vector<Value> parts;
    for (uint32_t room = length; room > 0; room -= LanesOf(parts.back().type())) {
      // There must be two parts at least.
      const uint32_t most = std::min(room, length - 1);
      if (parts.empty() && LanesOf(last.type()) <= most) {
        parts.push_back(last);
      } else if (!parts.empty() && LanesOf(parts.back().type()) <= most && random_.Percent(20)) {
        parts.push_back(parts.back());
      } else if (most >= 2 && random_.Percent(60)) {
        const uint32_t lanes = random_.Between(2, most);
        parts.push_back(parts.empty() ? Shuffle(last, lanes) : Other(lanes));
      } else {
        parts.push_back(parts.empty() ? Lane(last) : Scalar(last));
      }
    }
    random_.Shuffle(parts);
    return composer_.Construct(b_.Vector(scalar_, length), parts);
  }

  // These three keep the length.
  Value Insert(Value last, uint32_t /*length*/) {
    const Value scalar = Scalar(last);
    return composer_.Insert(scalar, last, {random_.Below(LanesOf(last.type()))});
  }

  Value InsertDynamic(Value last, uint32_t /*length*/) {
    const Value scalar = composer_.Defined(Scalar(last));
    const Inst index = DrawIndex(b_, LanesOf(last.type()));
    const Inst vector =
        b_.Emit(Op::OpVectorInsertDynamic, last.type(), {last.inst, scalar.inst, index});
    if (random_.Percent(30)) {
      const Inst source = last.undefined == 0 && random_.Coin() ? last.inst : vector;
      b_.Observe(b_.Emit(Op::OpVectorExtractDynamic, scalar_, {source, index}));
    }
    return {vector, last.undefined};
  }

  Value Select(Value last, uint32_t /*length*/) {
    const uint32_t length = LanesOf(last.type());
    Value other = Other(length);
    if (random_.Coin()) std::swap(last, other);
    const bool is_scalar = composer_.CanSelect(last.type()) && random_.Percent(30);
    const Type type = b_.Vector(b_.Bool(), is_scalar ? 1 : length);
    const Inst condition = random_.Percent(60) ? composer_.Constant(type) : b_.HiddenBelow(type, 2);
    return composer_.Select(condition, last, other);
  }

  void Observe(Value vector) {
    if (random_.Percent(65)) return composer_.Observe(vector);
    for (uint32_t count = random_.Between(1, 2); count > 0; --count) {
      composer_.Observe(Lane(vector));
    }
  }

  ProbeBuilder& b_;
  Random& random_;
  Composer composer_;
  Type scalar_;
  std::vector<Value> vectors_;
};

bool Generate(ProbeBuilder& b) {
  Shuffler(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "shuffles",
    .summary = "Lanes that move between vectors by shuffles, constructions, inserts and selects.",
    .family = "composites",
    .weight = 7,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
