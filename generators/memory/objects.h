// What this family's generators share: objects in every storage class, places within them, the many
// ways to spell an access, and control flow to put accesses in.

#ifndef GENERATORS_MEMORY_OBJECTS_H_
#define GENERATORS_MEMORY_OBJECTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "generator/generator.h"
#include "generators/memory/layouts.h"

namespace morph::generator {

// An invocation's own object, or a part of it. No pointer is made until it is accessed.
struct Place {
  // How to get from the base to the object.
  enum class Route {
    kDirect,
    // Member 0, and then the row's element if rows share the buffer.
    kBlock,
    // An element of a Workgroup array.
    kInvocation,
    // An array of uints that is made of output slots, since a program has few bindings.
    kSlots,
  };
  struct Index {
    Inst value;
    // What it is on many rows, or on all if it is a constant.
    uint32_t usual;
  };

  static Place At(Inst pointer) { return {pointer, pointer.type().pointee()}; }

  Type type() const;
  spv::StorageClass storage() const { return base.type().storage_class(); }
  // The same place by way of a parameter that was given the base.
  Place Through(Inst parameter) const;
  bool has_pointer() const { return route != Route::kSlots || !path.empty(); }
  // Whether the base may be an argument without variable pointers.
  bool is_passable() const { return route == Route::kDirect || route == Route::kInvocation; }

  Inst base;
  Type object_type;
  Route route = Route::kDirect;
  uint32_t first_slot = 0;
  std::vector<Index> path = {};
};

// Each probe gets a style of its own: how often indices are dynamic, which memory operands appear,
// and so on.
class Memory {
 public:
  using Action = absl::FunctionRef<void()>;
  // Bools, matrices and other widths than 32 fit in no buffer here.
  enum class Types { kAny, kForBuffers };

  explicit Memory(ProbeBuilder& builder, Types types = Types::kAny);

  ProbeBuilder& builder() { return b_; }
  Random& random() { return random_; }

  // True in about half of all programs, and then for every probe. A compiler that crashes on
  // something odd would otherwise fail them all.
  enum class Oddity { kTypes, kIndices, kChains, kMemoryOperands, kInsertsIntoNull };
  bool Allows(Oddity oddity) const;

  // With no more than about that many scalars.
  Type DrawType(uint32_t scalars = 8);
  Type DrawArray(uint32_t scalars = 8);
  Type DrawStruct(uint32_t scalars = 8);
  // A constant whose scalars differ from all before.
  Inst Distinct(Type type);
  // The same, but it may be hidden, and may differ between iterations and calls.
  Inst Fresh(Type type);
  // To a type that differs at most in layout.
  Inst Convert(Inst value, Type type);
  // A uint that depends on every scalar.
  Inst Hash(Inst value) { return Mix(b_.none(), value); }

  // One that can be written.
  spv::StorageClass DrawStorage();
  // Only a buffer has contents yet. Where the storage class is not to be had, it is Private.
  Place Allocate(spv::StorageClass storage, Type type);
  // These have contents.
  Place Create(spv::StorageClass storage, Type type);
  Place Create(Type type) { return Create(DrawStorage(), type); }
  Place CreateReadOnly(Type type);
  // Nothing if the program has no binding left.
  std::optional<Place> CreateBuffer(spv::StorageClass storage, Type type);

  Place Member(Place place, uint32_t index);
  // By a hidden index, which on that share of the rows is `usual`. Not for a struct.
  Place Element(Place place, uint32_t usual, uint32_t percent = 50);
  // One level down; any number of levels, or none; and all the way.
  Place Child(const Place& place);
  Place Within(Place place);
  Place ScalarWithin(Place place);
  // A place that as a rule overlaps it on some rows. It may be asked for in another function.
  Place Near(const Place& place);

  Inst Pointer(const Place& place);
  Inst Load(const Place& place);
  void Store(const Place& place, Inst value);
  void Copy(const Place& to, const Place& from);
  // Changes it by a store, an update, a copy or an atomic.
  void Write(const Place& place);
  // Logs it, by way of a load, a copy or an atomic.
  void Read(const Place& place);
  // Logs all of it, whole or part by part.
  void ReadAll(const Place& place);
  // A read, a write or a copy somewhere in these objects.
  void Access(absl::Span<const Place> objects);
  // Like Observe, but every iteration and every call counts.
  void Log(Inst value);

  // In a loop that is in nothing else, the number of the iteration.
  Inst salt() const { return salt_; }
  // True on some rows.
  Inst Condition();
  // Runs one to three times. `header` must not branch; it runs once more than the body.
  void Loop(Action body, Action header = [] {}, Action continuing = [] {});
  // Runs one to three times and tests at the end, so what the body defines may be used afterwards.
  // If the body does not branch, the loop may be one block.
  void DoWhile(Action body, bool is_one_block = false);
  // In an arm of an if or a switch.
  void Sometimes(Action body);
  // Here, in an arm or in a loop.
  void Somewhere(Action body);
  // In a new function, which is called here. `place` must not have come from Place::At(chain).
  void InCallee(const Place& place, absl::FunctionRef<void(const Place&)> body);
  // A function that may be called many times. If its first parameter is a uint, fresh values,
  // indices and conditions depend on that.
  Inst Define(Type result, absl::Span<const Type> parameters,
              absl::FunctionRef<void(absl::Span<const Inst>)> body);

 private:
  Type DrawScalar();
  Inst DrawTripCount();
  Type DrawIndexType(const Place& place);
  Place Step(const Place& place, uint32_t index);
  Inst Mix(Inst hash, Inst value);
  void AddMemoryOperands(Args& operands);
  bool TakesAtomics(const Place& place) const;
  Inst Atomic(Op opcode, const Place& place, const Args& values);
  void Update(const Place& place);

  ProbeBuilder& b_;
  Random& random_;
  Layouts layouts_;

  bool has_odd_types_ = false;
  bool has_odd_indices_ = false;
  bool has_odd_chains_ = false;
  bool has_memory_operands_ = false;
  bool has_mixed_scalars_ = false;
  uint32_t dynamic_percent_ = 0;
  uint32_t constant_percent_ = 0;
  uint32_t split_percent_ = 0;
  uint32_t in_bounds_percent_ = 0;
  Type index_type_;

  uint64_t count_ = 0;
  uint64_t multiplier_ = 1;
  // Whether the code here may run more than once, and a uint that tells those runs apart.
  bool is_repeated_ = false;
  Inst salt_;
};

}  // namespace morph::generator

#endif  // GENERATORS_MEMORY_OBJECTS_H_
