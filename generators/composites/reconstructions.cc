// T(s[1][0], s[1][1], s[1][2])  is  s[1],  but  T(s[1][0], s[0][1], s[1][2])  is not.
//
// A composite is built from the extracts of another, exactly or with one flaw, and is then used
// whole or taken apart again.

#include <array>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

enum class Flaw { kNone, kSwap, kRepeat, kOtherSource, kOtherPrefix, kFreshPart };

bool IsUniform(Type type) {
  for (uint32_t i = 1; i < type.component_count(); ++i) {
    if (type.component(i) != type.component(0)) return false;
  }
  return true;
}

// Another type that begins with the same members.
Type DrawKin(ProbeBuilder& b, Type type) {
  Random& random = b.random();
  const Type first = type.component(0);
  const uint32_t count = type.component_count() + random.Percent(70);
  if (IsUniform(type) && random.Percent(80)) {
    if (count >= 2 && count <= 4 && random.Percent(70)) {
      if (first.is_scalar()) return b.Vector(first, count);
      if (first.is_vector() && first.scalar().is_float()) return b.Matrix(first, count);
    }
    return b.Array(first, count);
  }
  SmallVector<Type> members;
  for (uint32_t i = 0; i < count; ++i) {
    members.push_back(type.component(i % type.component_count()));
  }
  return b.Struct(members);
}

// Something with two or more of the type in it.
Type DrawHolder(ProbeBuilder& b, Type type) {
  Random& random = b.random();
  if (type.is_vector() && type.scalar().is_float() && random.Coin()) return b.Matrix(type, 2);
  if (random.Coin()) return b.Array(type, 2);
  std::vector<Type> members = {type, type};
  if (random.Coin()) members.push_back(FirstScalar(type));
  random.Shuffle(members);
  return b.Struct(members);
}

Value Rebuild(ProbeBuilder& b, Composer& composer, Type type, Value source, const Path& prefix,
              Flaw flaw) {
  Random& random = b.random();
  const uint32_t count = type.component_count();
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const uint32_t odd = random.Below(count);
  const uint32_t other = (odd + 1 + random.Below(count - 1)) % count;
  if (type.component(odd) == type.component(other)) {
    if (flaw == Flaw::kSwap) std::swap(order[odd], order[other]);
    if (flaw == Flaw::kRepeat) order[odd] = other;
  }
  std::vector<Value> parts;
  for (uint32_t i = 0; i < count; ++i) {
    const Type part = type.component(i);
    const Flaw here = i == odd ? flaw : Flaw::kNone;
    const Value from = here == Flaw::kOtherSource ? composer.Fresh(source.type()) : source;
    Path path = Joined(prefix, {order[i]});
    if (here == Flaw::kOtherPrefix) {
      std::vector<Path> rivals = PathsTo(source.type(), part);
      std::erase_if(rivals, [&](const Path& rival) { return rival == path || rival.back() != i; });
      if (!rivals.empty()) path = random.Pick(rivals);
    }
    if (here == Flaw::kFreshPart) {
      parts.push_back(composer.Fresh(part));
    } else if (part.is_composite() && random.Percent(15)) {
      parts.push_back(Rebuild(b, composer, part, from, path, flaw));
    } else {
      parts.push_back(composer.Extract(from, path));
    }
  }
  if (random.Percent(85)) return composer.Construct(type, parts);
  Value value = composer.Base(type);
  for (uint32_t i = 0; i < count; ++i) value = composer.Insert(parts[i], value, {i});
  return value;
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  Composer composer(b);
  const Type type = DrawComposite(b, random.Pick(std::array{1, 1, 2, 2, 3}), 8);
  const Flaw flaw = random.Pick(
      std::array{Flaw::kNone, Flaw::kNone, Flaw::kNone, Flaw::kSwap, Flaw::kSwap, Flaw::kRepeat,
                 Flaw::kOtherSource, Flaw::kOtherSource, Flaw::kOtherPrefix, Flaw::kFreshPart});
  const Type model = random.Percent(flaw == Flaw::kNone ? 45 : 10) ? DrawKin(b, type) : type;
  Type outer = model;
  if (flaw == Flaw::kOtherPrefix || random.Percent(40)) outer = DrawHolder(b, outer);
  if (CountScalars(outer) <= 8 && random.Percent(20)) outer = DrawHolder(b, outer);

  Value source = composer.Fresh(outer);
  if (random.Percent(25)) source = composer.Copied(source);
  Path prefix = outer == model ? Path() : random.Pick(PathsTo(outer, model));
  if (!prefix.empty() && random.Percent(20)) {
    source = composer.Extract(source, {prefix[0]});
    prefix.erase(prefix.begin());
  }
  Value value = Rebuild(b, composer, type, source, prefix, flaw);
  if (random.Percent(15)) {
    value = composer.InControlFlow(
        value, [&](Value last) { return Rebuild(b, composer, type, last, {}, Flaw::kSwap); });
  }
  if (random.Percent(25)) {
    std::vector<Value> pair = {value, composer.Fresh(type)};
    random.Shuffle(pair);
    const Type holder = random.Coin() ? b.Array(type, 2) : b.Struct({type, type});
    value = composer.Construct(holder, pair);
  }
  composer.Observe(value);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "reconstructions",
    .summary = "A composite that is built from the extracts of another, exactly or nearly.",
    .family = "composites",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
