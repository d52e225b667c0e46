// T f(uint n, T v, inout U p) { p[i] = n; for (...) if (c) return v; g(n, p); state += n; ... }
//
// One or two functions with parameters by value and by pointer, Private state and early returns.
// They are called once, twice, from each other, and from every part of a loop.

#include <cstdint>
#include <optional>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

struct Callee {
  Inst function;
  // The types of the parameters that follow the first, which is a uint.
  std::vector<Type> values;
  // Which objects the pointers after those are for.
  std::vector<uint32_t> pointers;
};

class Calls {
 public:
  explicit Calls(ProbeBuilder& b) : b_(b), random_(b.random()), m_(b) {}

  void Run() {
    // No object is reached both ways, so no two declarations alias.
    std::vector<Place> passed;
    const Type type = m_.DrawType(4);
    for (uint32_t count = random_.Below(3); count > 0; --count) {
      const StorageClass storage = m_.DrawStorage();
      passed.push_back(m_.Create(
          storage == StorageClass::StorageBuffer ? StorageClass::Function : storage, type));
    }
    if (passed.empty() || random_.Percent(30)) {
      state_.push_back(m_.Create(StorageClass::Private, m_.DrawType(2)));
    }
    Callee callee = Define(passed, std::nullopt);
    if (random_.Percent(30)) callee = Define(passed, callee);

    const auto call = [&] { Call(callee, passed); };
    const auto nothing = [] {};
    switch (random_.Below(9)) {
      case 0:
        m_.Loop(call);
        break;
      case 1:
        m_.Loop(nothing, call);
        break;
      case 2:
        m_.Loop(nothing, nothing, call);
        break;
      case 3:
        m_.DoWhile(call, /*is_one_block=*/true);
        break;
      case 4:
      case 5:
        m_.Somewhere(call);
        break;
      default:
        call();
        if (passed.size() == 2 && passed[0].storage() == passed[1].storage()) {
          random_.Shuffle(passed);
        }
        m_.Somewhere(call);
    }
    for (const Place& object : passed) m_.ReadAll(object);
    if (!state_.empty() && random_.Percent(70)) m_.ReadAll(state_[0]);
  }

 private:
  // What the function that is being written can see.
  struct Scope {
    Type result;
    std::vector<Inst> values = {};
    std::vector<Place> passed = {};
    std::vector<Place> objects = {};
  };

  void Call(const Callee& callee, const std::vector<Place>& passed) {
    std::vector<Inst> arguments = {m_.Fresh(b_.Uint())};
    for (Type type : callee.values) arguments.push_back(m_.Fresh(type));
    for (uint32_t object : callee.pointers) arguments.push_back(passed[object].base);
    const Inst result = b_.Call(callee.function, arguments);
    if (result.IsValue() && random_.Percent(85)) m_.Log(result);
  }

  void Return(const Scope& scope) {
    if (scope.result.is_void()) {
      b_.Emit(Op::OpReturn);
      return;
    }
    std::vector<Inst> values = scope.values;
    std::erase_if(values, [&](Inst value) { return value.type() != scope.result; });
    const Place object = random_.Pick(scope.objects);
    Inst value = b_.none();
    if (object.type() == scope.result && random_.Percent(70)) {
      value = m_.Load(object);
    } else if (scope.result == b_.Uint() && random_.Coin()) {
      value = m_.Hash(m_.Load(m_.Within(object)));
    } else {
      value =
          !values.empty() && random_.Percent(40) ? random_.Pick(values) : m_.Fresh(scope.result);
    }
    b_.Emit(Op::OpReturnValue, {value});
  }

  void ReturnEarly(const Scope& scope, uint32_t depth) {
    const auto inner = [&] {
      ReturnEarly(scope, depth - 1);
      if (random_.Percent(60)) m_.Access(scope.objects);
    };
    if (depth > 0) return random_.Percent(60) ? m_.Loop(inner) : m_.Sometimes(inner);
    m_.Sometimes([&] {
      if (random_.Percent(30)) m_.Access(scope.objects);
      Return(scope);
    });
  }

  // A value or a pointer from after a return and within its construct, for use beyond that. With a
  // single exit it no longer dominates the use.
  Inst DefineAfterReturn(const Scope& scope) {
    Inst kept = b_.none();
    const auto define = [&] {
      if (random_.Percent(70)) ReturnEarly(scope, 0);
      const Place place = m_.Within(random_.Pick(scope.objects));
      kept = random_.Percent(30) ? m_.Pointer(place) : m_.Load(place);
    };
    if (random_.Percent(60)) {
      m_.DoWhile(define);
    } else {
      b_.If(m_.Condition(), define, [&] { Return(scope); });
    }
    return kept;
  }

  void Body(const Scope& scope, const std::optional<Callee>& inner) {
    const auto write = [&] { m_.Write(m_.Within(random_.Pick(scope.objects))); };
    const auto call = [&] { Call(*inner, scope.passed); };
    if (random_.Percent(60)) m_.Access(scope.objects);
    const Inst kept = random_.Percent(25) ? DefineAfterReturn(scope) : b_.none();
    const bool calls_first = random_.Coin();
    if (inner && calls_first) m_.Somewhere(call);
    if (!kept && random_.Percent(65))
      ReturnEarly(scope, random_.Coin() ? 0 : random_.Between(1, 2));
    random_.Percent(25) ? m_.Sometimes(write) : write();
    if (inner && !calls_first) m_.Somewhere(call);
    if (random_.Percent(15)) ReturnEarly(scope, 0);
    if (kept) m_.Log(kept.type().is_pointer() ? b_.Load(kept) : kept);
    for (Inst value : scope.values) {
      if (random_.Percent(70)) m_.Log(value);
    }
    if (random_.Percent(85)) return Return(scope);
    b_.If(m_.Condition(), [&] { Return(scope); }, [&] { Return(scope); });
    b_.Emit(Op::OpUnreachable);
  }

  Callee Define(const std::vector<Place>& passed, const std::optional<Callee>& inner) {
    Callee callee = {b_.none(), {}, {}};
    const Type value_type = !passed.empty() && random_.Coin() ? passed[0].type() : m_.DrawType(3);
    callee.values.assign(random_.Coin() ? 0 : random_.Between(1, 2), value_type);
    for (uint32_t i = 0; i < passed.size(); ++i) callee.pointers.push_back(i);
    random_.Shuffle(callee.pointers);
    std::vector<Type> types = {b_.Uint()};
    types.insert(types.end(), callee.values.begin(), callee.values.end());
    for (uint32_t object : callee.pointers) types.push_back(passed[object].base.type());

    Scope scope = {random_.Percent(30) ? b_.Void() : random_.Coin() ? b_.Uint() : value_type};
    callee.function = m_.Define(scope.result, types, [&](absl::Span<const Inst> parameters) {
      const auto values = parameters.subspan(1, callee.values.size());
      scope.values.assign(values.begin(), values.end());
      scope.passed = passed;
      for (uint32_t i = 0; i < passed.size(); ++i) {
        const Inst parameter = parameters[1 + values.size() + i];
        scope.passed[callee.pointers[i]].base = parameter;
      }
      scope.objects = scope.passed;
      scope.objects.insert(scope.objects.end(), state_.begin(), state_.end());
      if (random_.Percent(25)) {
        scope.objects.push_back(m_.Create(StorageClass::Function, value_type));
      }
      Body(scope, inner);
    });
    return callee;
  }

  ProbeBuilder& b_;
  Random& random_;
  Memory m_;
  std::vector<Place> state_;
};

bool Generate(ProbeBuilder& b) {
  Calls(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "calls",
    .summary =
        "Functions with pointer and value parameters and early returns, called from anywhere.",
    .family = "memory",
    .weight = 5,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
