// make_variant IN OUT

#include <cstdint>
#include <iostream>
#include <utility>
#include <vector>

#include "core/engine/fuzzer.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"

namespace {

absl::Status MakeVariant(const char* in, const char* out) {
  MORPH_RETURN_IF_ERROR(morph::EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, morph::ReadModuleFile(in));
  // This validates it, as a context requires.
  MORPH_ASSIGN_OR_RETURN(const morph::Target target, morph::InferTarget(words));
  MORPH_ASSIGN_OR_RETURN(morph::Module module, morph::Module::Parse(words));
  morph::Context context(std::move(module), target);
  std::cout << morph::Fuzz(context, {.seed = 1}).size() << " steps\n";
  return morph::WriteFiles({{out, morph::ModuleBytes(context.module().Write())}});
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 3 ? MakeVariant(argv[1], argv[2]) : absl::InvalidArgumentError("give IN and OUT");
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
