// The branches, loops and calls that Memory puts around accesses.

#include <cstdint>
#include <utility>
#include <vector>

#include "generators/memory/objects.h"

namespace morph::generator {

Inst Memory::Condition() {
  if (!salt_ || random_.Percent(30)) return b_.HiddenBelow(b_.Bool(), 2);
  const Inst turn = b_.HiddenBelow(b_.Uint(), 3);
  const Inst rest = b_.Binary(Op::OpUMod, salt_, b_.U32(3));
  return b_.Compare(random_.Coin() ? Op::OpIEqual : Op::OpINotEqual, rest, turn);
}

Inst Memory::DrawTripCount() {
  if (random_.Coin()) return b_.U32(random_.Between(2, 3));
  return b_.Hidden(b_.Uint(), [](uint32_t row, uint32_t) { return 3 - row % 3; });
}

void Memory::Loop(Action body, Action header, Action continuing) {
  const Inst count = DrawTripCount();
  const auto control = count.IsConstant() && random_.Coin() ? spv::LoopControlMask::Unroll
                                                            : spv::LoopControlMask::MaskNone;
  const Label top = b_.NewLabel(), inside = b_.NewLabel(), next = b_.NewLabel(),
              merge = b_.NewLabel();
  const Inst counter = b_.Local(b_.U32(0));
  b_.Branch(top);
  b_.Begin(top);
  const Inst i = b_.Load(counter);
  const Inst outer_salt = std::exchange(salt_, salt_ ? b_.Binary(Op::OpIAdd, salt_, i) : i);
  const bool was_repeated = std::exchange(is_repeated_, true);
  header();
  const Inst goes_on = b_.Compare(Op::OpULessThan, i, count);
  b_.Emit(Op::OpLoopMerge, {merge, next, Literal(control)});
  b_.Emit(Op::OpBranchConditional, {goes_on, inside, merge});
  b_.Begin(inside);
  body();
  if (b_.is_block_open()) b_.Branch(next);
  b_.Begin(next);
  continuing();
  b_.Store(counter, b_.Binary(Op::OpIAdd, i, b_.U32(1)));
  b_.Branch(top);
  b_.Begin(merge);
  salt_ = outer_salt;
  is_repeated_ = was_repeated;
}

void Memory::DoWhile(Action body, bool is_one_block) {
  const Inst count = DrawTripCount();
  const Label top = b_.NewLabel(), merge = b_.NewLabel();
  const Label next = is_one_block ? top : b_.NewLabel();
  const auto go_to = [&](Label label) {
    b_.Branch(label);
    b_.Begin(label);
  };
  const Inst counter = b_.Local(b_.U32(0));
  go_to(top);
  if (!is_one_block) {
    b_.Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
    go_to(b_.NewLabel());
  }
  const Inst i = b_.Load(counter);
  const Inst outer_salt = std::exchange(salt_, salt_ ? b_.Binary(Op::OpIAdd, salt_, i) : i);
  const bool was_repeated = std::exchange(is_repeated_, true);
  body();
  if (!is_one_block) go_to(next);
  const Inst done = b_.Binary(Op::OpIAdd, i, b_.U32(1));
  b_.Store(counter, done);
  const Inst goes_on = b_.Compare(Op::OpULessThan, done, count);
  if (is_one_block) b_.Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
  b_.Emit(Op::OpBranchConditional, {goes_on, top, merge});
  b_.Begin(merge);
  salt_ = outer_salt;
  is_repeated_ = was_repeated;
}

void Memory::Sometimes(Action body) {
  const uint32_t draw = random_.Below(100);
  if (draw < 60) return b_.If(Condition(), body);
  if (draw < 80) return b_.If(Condition(), [] {}, body);
  const Inst selector = b_.HiddenBelow(b_.Uint(), 2);
  const Label arm = b_.NewLabel(), merge = b_.NewLabel();
  const bool is_default = random_.Percent(30);
  b_.Emit(Op::OpSelectionMerge, {merge, Literal(0)});
  b_.Emit(Op::OpSwitch, {selector, is_default ? arm : merge, Literal(1), is_default ? merge : arm});
  b_.Begin(arm);
  body();
  if (b_.is_block_open()) b_.Branch(merge);
  b_.Begin(merge);
}

void Memory::Somewhere(Action body) {
  const uint32_t draw = random_.Below(100);
  if (draw < 55) return body();
  if (draw < 85) return Sometimes(body);
  if (draw < 92) return Loop(body);
  if (draw < 96) return DoWhile(body);
  Loop([&] { Sometimes(body); });
}

void Memory::InCallee(const Place& place, absl::FunctionRef<void(const Place&)> body) {
  const bool is_passed = place.base.function() || (place.is_passable() && random_.Percent(40));
  const bool is_nested = random_.Percent(20);
  std::vector<Type> types;
  std::vector<Inst> arguments;
  if (is_passed) {
    types.push_back(place.base.type());
    arguments.push_back(place.base);
  }
  const Inst outer_salt = std::exchange(salt_, b_.none());
  const Inst callee = b_.Define(b_.Void(), types, [&](absl::Span<const Inst> parameters) {
    const Place inner = is_passed ? place.Through(parameters[0]) : place;
    is_nested ? InCallee(inner, body) : body(inner);
  });
  salt_ = outer_salt;
  b_.Call(callee, arguments);
}

Inst Memory::Define(Type result, absl::Span<const Type> parameters,
                    absl::FunctionRef<void(absl::Span<const Inst>)> body) {
  using Control = spv::FunctionControlMask;
  const Control control = random_.Percent(75) ? Control::MaskNone
                          : random_.Coin()    ? Control::Inline
                                              : Control::DontInline;
  const Inst outer_salt = salt_;
  const bool was_repeated = std::exchange(is_repeated_, true);
  const Inst function = b_.Define(
      result, parameters,
      [&](absl::Span<const Inst> values) {
        salt_ = !values.empty() && values[0].type() == b_.Uint() ? values[0] : b_.none();
        body(values);
      },
      control);
  salt_ = outer_salt;
  is_repeated_ = was_repeated;
  return function;
}

}  // namespace morph::generator
