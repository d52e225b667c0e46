// How a run ends early. It is thrown, so that instructions need not pass failures back, and never
// leaves Interpreter::Run.

#ifndef EXECUTION_INTERPRETER_HALT_H_
#define EXECUTION_INTERPRETER_HALT_H_

#include <optional>
#include <string>
#include <string_view>

#include "execution/interpreter/cell.h"
#include "execution/outcome.h"

namespace morph::interpreter {

struct Halt {
  Outcome::Kind kind;
  std::string message;
  // The undefined value that is to blame, if one is.
  std::optional<Cell> culprit;
  bool is_data_race = false;
  std::optional<Overrun> overrun;
};

[[noreturn]] inline void UndefinedBehaviour(std::string_view what) {
  throw Halt{Outcome::Kind::kUndefinedBehaviour, std::string(what)};
}

[[noreturn]] inline void DataRace(std::string_view where) {
  throw Halt{Outcome::Kind::kUndefinedBehaviour, "a data race on " + std::string(where), {}, true};
}

[[noreturn]] inline void UndefinedValueDecides(std::string_view what, const Cell& value) {
  throw Halt{Outcome::Kind::kUndefinedBehaviour, "an undefined value decides " + std::string(what),
             value};
}

[[noreturn]] inline void Unsupported(std::string_view what) {
  throw Halt{Outcome::Kind::kUnsupported, "the interpreter lacks " + std::string(what)};
}

[[noreturn]] inline void BadCase(std::string_view what) {
  throw Halt{Outcome::Kind::kBadCase, std::string(what)};
}

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_HALT_H_
