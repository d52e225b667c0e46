// old = a[2];  a[i] = y;  use(old);  use(a[2]);
//
// Two accesses to one place, and between them one that may overlap it: by another chain, through
// the enclosing object, by a copy, by an atomic, or in a callee.

#include <array>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

struct Scene {
  void Clobber() const {
    m.Somewhere([&] { ByAlias(&Memory::Write); });
  }
  void Peek() const {
    m.Somewhere([&] { ByAlias(&Memory::Read); });
  }
  void ByAlias(void (Memory::*access)(const Place&)) const {
    const auto near = [&](const Place& inner) { (m.*access)(m.Near(inner)); };
    if (m.random().Percent(25)) return m.InCallee(original, near);
    m.random().Percent(15) ? (m.*access)(place) : near(original);
  }
  Inst Fresh() const { return m.Fresh(place.type()); }

  Memory& m;
  Place original;
  // The same, perhaps by one chain that is used again and again.
  Place place;
};

// A translator to text must not move the load to its only use.
void UseOldValue(const Scene& s) {
  Random& random = s.m.random();
  Inst old = s.m.Load(s.place);
  if (random.Percent(30)) old = s.m.Hash(old);
  s.Clobber();
  s.m.Somewhere([&] { s.m.Log(old); });
}

void LoadTwice(const Scene& s) {
  const Inst old = s.m.Load(s.place);
  s.Clobber();
  const Inst now = s.m.Load(s.place);
  s.m.Log(old);
  s.m.Log(now);
}

void StoreThenLoad(const Scene& s) {
  s.m.Store(s.place, s.Fresh());
  s.Clobber();
  s.m.Somewhere([&] { s.m.Log(s.m.Load(s.place)); });
}

// The first store only looks dead.
void StoreTwice(const Scene& s) {
  s.m.Store(s.place, s.Fresh());
  s.Peek();
  s.m.Store(s.place, s.Fresh());
}

// The second store does not always replace all of the first.
void Overwrite(const Scene& s) {
  s.m.Store(s.place, s.Fresh());
  s.Clobber();
}

// The last store only looks redundant.
void Restore(const Scene& s) {
  const bool is_loaded = s.m.random().Coin();
  const Inst value = is_loaded ? s.m.Load(s.place) : s.Fresh();
  if (!is_loaded) s.m.Store(s.place, value);
  s.Clobber();
  if (s.m.random().Coin()) s.Peek();
  s.m.Store(s.place, value);
}

// The load only looks invariant.
void LoadInLoop(const Scene& s) {
  const auto read = [&] { s.m.Log(s.m.Load(s.place)); };
  const auto write = [&] { s.ByAlias(&Memory::Write); };
  if (s.m.random().Percent(30)) s.m.Store(s.place, s.Fresh());
  switch (s.m.random().Below(3)) {
    case 0:
      return s.m.Loop(write, read);
    case 1:
      return s.m.Loop(read, [] {}, write);
    default:
      return s.m.Loop([&] {
        read();
        s.Clobber();
      });
  }
}

// The store cannot wait until the loop ends.
void StoreInLoop(const Scene& s) {
  s.m.Loop([&] {
    s.ByAlias(&Memory::Read);
    s.m.Store(s.place, s.Fresh());
  });
}

// One arm stores, and the other stores too or reads.
void StoreInArms(const Scene& s) {
  const auto store = [&] { s.m.Store(s.place, s.Fresh()); };
  if (s.m.random().Coin()) store();
  s.m.builder().If(s.m.Condition(), store,
                   [&] { s.ByAlias(s.m.random().Coin() ? &Memory::Write : &Memory::Read); });
  s.m.Log(s.m.Load(s.place));
}

constexpr std::array kShapes = {UseOldValue,   UseOldValue,   UseOldValue, LoadTwice,  LoadTwice,
                                StoreThenLoad, StoreThenLoad, StoreTwice,  StoreTwice, Overwrite,
                                Restore,       LoadInLoop,    StoreInLoop, StoreInArms};

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Place object = m.Create(m.DrawType(6));
  const Place place = m.Within(object);
  const bool has_one_chain = place.has_pointer() && random.Percent(35);
  const Scene scene = {m, place, has_one_chain ? Place::At(m.Pointer(place)) : place};
  const auto shape = random.Pick(kShapes);
  shape(scene);
  // What is in a buffer shows by itself, and with no later load the last stores may look dead.
  if (object.is_passable() || random.Percent(25)) m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "aliases",
    .summary = "Two accesses to a place, and between them one through an alias.",
    .family = "memory",
    .weight = 8,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
