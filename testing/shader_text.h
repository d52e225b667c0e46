// Small modules for tests, written as assembly with named ids.

#ifndef TESTING_SHADER_TEXT_H_
#define TESTING_SHADER_TEXT_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/ir/module.h"

namespace morph {

// The parts that a test adds to a small shader, which already declares
//
//   %void %fn %bool %true %false %uint %int %float %v2uint %uint_0 %uint_1 %uint_2
//   %ptr_uint (a Function pointer), and %buffer, a storage buffer of three uints.
//
// Its %main starts at %entry, loads %x and %y from the buffer, and makes %out, a pointer to the
// third uint. Store there whatever a step must not change.
struct ShaderText {
  // OpCapability and OpExtension lines, then any OpExtInstImport.
  std::string_view capabilities = "";
  // Execution modes, names and decorations, in that order.
  std::string_view annotations = "";
  std::string_view globals = "";
  // Those of %main.
  std::string_view variables = "";
  // The rest of %main. An OpReturn is added unless it ends in a terminator.
  std::string_view body = "";
  std::string_view functions = "";
  uint32_t version = Version(1, 3);
  bool is_fragment = false;
  // If set, it is the whole module, and only the version counts besides.
  std::string_view whole = "";
  // A step is held against the shader's results, so one that cannot be run must quote a part of the
  // reason here.
  std::string_view why_not_run = "";
};

// Modules with a %main that returns at once from %entry, and no other types than %void and %fn.
ShaderText EmptyShader();
ShaderText EmptyKernel();
// A fragment shader with %texture, a variable of a %Sampled 2D %Image, the coordinates %at and
// %ones, the constants %float_0 and %zeros, and the output %colour.
ShaderText TexturedShader(std::string_view body);

std::string ToAssembly(const ShaderText& text);

// Numbers for the names of ids. A name that is new gets a new number, and so is a fresh id.
class IdNames {
 public:
  // The name includes its %.
  Id IdOf(std::string_view name);
  // Replaces each name with `prefix` and its number.
  std::string Numbered(std::string_view text, std::string_view prefix);
  // Replaces each %number that has a name with that.
  std::string Named(std::string_view text) const;
  // Later names get numbers from here on.
  void SkipTo(Id id);

 private:
  std::map<std::string, Id, std::less<>> ids_;
  std::map<std::string, std::string, std::less<>> names_;
  Id next_ = 1;
};

// The lines, without blank ones, comments or repeated spaces.
std::string Tidy(std::string_view assembly);

// The lines that were removed ("- ") and added ("+ "). Each group follows the line before it.
std::string Diff(std::string_view before, std::string_view after);

}  // namespace morph

#endif  // TESTING_SHADER_TEXT_H_
