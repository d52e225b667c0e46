// A valid module, with the readable text of each of its instructions.

#ifndef CAMPAIGN_REPORT_DISASSEMBLY_H_
#define CAMPAIGN_REPORT_DISASSEMBLY_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/sources/test.h"
#include "core/ir/module.h"

namespace morph::campaign {

class Disassembly {
 public:
  static absl::StatusOr<Disassembly> Of(const Words& words);

  const Module& module() const { return module_; }
  // As ReadableAssembly has it, without the line feed.
  const std::string& LineOf(Inst inst) const { return lines_[inst.index()]; }
  // The message with names for its ids, such as %sdiv for %12.
  std::string WithNames(std::string_view message) const;

 private:
  explicit Disassembly(Module module) : module_(std::move(module)) {}

  Module module_;
  // By Inst::index().
  std::vector<std::string> lines_;
};

// The numbers that follow a % in it.
std::vector<Id> IdsIn(std::string_view message);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_DISASSEMBLY_H_
