#include "generators/expressions/analysis.h"

#include <array>
#include <cstdint>

namespace morph::generator {
namespace {

// Only the first `*` gets the transfers, so that the probe stays small.
void Fill(Pattern& pattern, const Analysis& analysis, Random& random, uint32_t& transfers) {
  if (pattern.word == "*") {
    pattern = random.Pick(transfers == 0 ? analysis.sources : analysis.transfers);
    if (transfers != 0) --transfers;
  }
  // Each part is drawn by itself, though another may have the same word.
  if (!pattern.is_leaf()) pattern.word = {};
  for (Pattern& operand : pattern.operands) Fill(operand, analysis, random, transfers);
}

}  // namespace

bool ProbeAnalysis(ProbeBuilder& builder, const Analysis& analysis) {
  Random& random = builder.random();
  Pattern pattern = random.Pick(analysis.tests);
  uint32_t transfers = random.Pick(std::array{0, 1, 1, 1, 1, 2});
  Fill(pattern, analysis, random, transfers);
  Theme theme = Theme::Draw(random, builder.features());
  if (random.Percent(70)) theme.lanes = 1;
  return ProbeExpression(builder, pattern, {.theme = theme, .ignores_weights = random.Coin()});
}

}  // namespace morph::generator
