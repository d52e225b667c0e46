// Prints docs/catalogue.md from the registries.

#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/engine/pass.h"
#include "core/registry.h"
#include "generator/generator.h"
#include "reducer/reduction.h"

int main() {
  std::cout << "# Catalogue\n\n"
               "`./lint` writes this page from the registries. Each kind's source, under "
               "`transformations/`,\n"
               "shows its change and lists its conditions.\n\n"
               "## Transformations\n\n"
               "| Number | Kind | What it does |\n|---|---|---|\n";
  for (const morph::Kind& kind : morph::Kind::All()) {
    std::cout << absl::StrFormat("| %d | `%s` | %s |\n", kind.number(), kind.name(),
                                 kind.summary());
  }
  std::cout << "\n## Passes\n\n"
               "A pass's chance is drawn from its range once for each variant.\n\n"
               "| Pass | What it does | Chance | Recommends |\n|---|---|---|---|\n";
  for (const morph::Pass& pass : morph::Pass::All()) {
    std::cout << absl::StrFormat("| `%s` | %s | %d-%d%% | %s |\n", pass.name, pass.summary,
                                 pass.chance.least, pass.chance.most,
                                 absl::StrJoin(pass.then, ", "));
  }
  std::cout << "\n## Generators\n\n"
               "A [program](programs.md) draws a few of them by their weights.\n\n"
               "| Generator | Family | What it makes | Weight |\n|---|---|---|---|\n";
  for (const morph::generator::Generator& one : morph::generator::Generator::All()) {
    std::cout << absl::StrFormat("| `%s` | %s | %s | %d |\n", one.name, one.family, one.summary,
                                 one.weight);
  }
  std::cout << "\n## Reductions\n\n"
               "[`--reduce`](reducing.md) runs their turns from the lowest number up.\n\n"
               "| Reduction | What it does | Turns |\n|---|---|---|\n";
  for (const morph::Reduction& reduction : morph::Reduction::All()) {
    std::cout << absl::StrFormat("| `%s` | %s | %s |\n", reduction.name, reduction.summary,
                                 absl::StrJoin(reduction.turns, ", "));
  }
}
