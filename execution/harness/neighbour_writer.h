// Writes a small shader that stands before or after another one, and has variables to match its.

#ifndef EXECUTION_HARNESS_NEIGHBOUR_WRITER_H_
#define EXECUTION_HARNESS_NEIGHBOUR_WRITER_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/ir/module.h"
#include "execution/test_case.h"

namespace morph {

// Ids are names in assembly. %uint and %float are always there.
class NeighbourWriter {
 public:
  explicit NeighbourWriter(spv::ExecutionModel stage);

  void AddCapability(spv::Capability capability);
  void AddMode(std::string_view mode);
  void Decorate(std::string_view target, std::string_view decoration);

  // Equal declarations get the same id.
  template <typename... Parts>
  std::string Declare(const Parts&... parts) {
    return DeclareOnce(absl::StrCat(parts...));
  }
  std::string Uint(uint32_t value) { return Declare("OpConstant %uint ", value); }
  std::string ArrayOf(std::string_view element, uint32_t length);
  // The same type as in the other module, with the decorations that must match.
  std::string Copy(Type type);

  std::string AddVariable(std::string_view storage, std::string_view type);
  std::string AddBuiltIn(std::string_view storage, std::string_view type, std::string_view name);
  // The same, in the place that the other module's variable has.
  std::string AddVariableLike(Inst variable, std::string_view storage, std::string_view type);
  // An array of words in descriptor set 0, which is only read.
  std::string AddTable(uint32_t binding);

  // These add an instruction to the entry point, with a result and without.
  template <typename... Parts>
  std::string Compute(const Parts&... parts) {
    return Define(body_, absl::StrCat(parts...));
  }
  template <typename... Parts>
  void Do(const Parts&... parts) {
    absl::StrAppend(&body_, parts..., "\n");
  }
  std::string PointerTo(std::string_view storage, std::string_view type, std::string_view base,
                        std::string_view indices);

  absl::StatusOr<Shader> Finish(std::string_view terminator = "OpReturn") const;

 private:
  std::string Define(std::string& section, std::string_view text);
  std::string DeclareOnce(const std::string& text);
  std::string CopyNumber(Type type);
  void CopyPlacement(Inst from, std::string_view to);

  spv::ExecutionModel stage_;
  uint32_t version_ = Version(1, 0);
  uint32_t names_ = 0;
  std::set<spv::Capability> capabilities_;
  std::map<std::string, std::string> declared_;
  std::map<Id, std::string> copied_;
  std::string interface_, modes_, decorations_, globals_, body_;
};

}  // namespace morph

#endif  // EXECUTION_HARNESS_NEIGHBOUR_WRITER_H_
