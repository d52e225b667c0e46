#include "reducer/reduction_fixture.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
#include "reducer/reduction.h"

namespace morph {

void ExpectChange(const Turn& turn, const ShaderText& text, std::string_view change) {
  IdNames names;
  const absl::StatusOr<std::vector<uint32_t>> before =
      Assemble(names.Numbered(ToAssembly(text), "%"), text.version);
  ASSERT_EQ(before.status(), absl::OkStatus());
  ASSERT_EQ(Validate(*before, {}), absl::OkStatus());
  const DraftBase base(Module::Parse(*before).value());

  std::map<Id, std::vector<uint64_t>> values;
  for (const auto& [name, bits] : turn.values) values[names.IdOf(name)] = bits;
  const auto value_of = [&](Id id) -> absl::Span<const uint64_t> { return values[id]; };
  Opportunities found(base, turn.choice, value_of);
  Reduction::Named(turn.reduction)->find(found);
  Draft draft(base);
  for (const auto& [anchor, edit] : std::move(found).Take()) {
    const bool is_chosen =
        turn.only == names.Named(absl::StrCat("%", anchor.id())) ||
        turn.only == absl::StrCat("Op", spvOpcodeString(static_cast<uint32_t>(anchor.opcode())));
    if (is_chosen || turn.only.empty()) edit(draft);
    if (is_chosen) break;
  }
  const Listing listing = std::move(draft).Finish();
  std::set<Id> fresh_ids;
  for (const NewInst& inst : listing) {
    if (inst.result >= base.module.id_bound()) fresh_ids.insert(inst.result);
  }
  int count = 0;
  for (Id id : fresh_ids) {
    names.SkipTo(id);
    names.IdOf(absl::StrCat("%new", ++count));
  }
  const std::vector<uint32_t> after = WordsOf(listing, *before, base.module.id_bound());
  EXPECT_EQ(Validate(after, {}), absl::OkStatus());
  const auto text_of = [&](const auto& words) {
    return Tidy(names.Named(Disassemble(words).value()));
  };
  const std::string diff = Diff(text_of(*before), text_of(after));
  EXPECT_TRUE(Tidy(diff) == Tidy(change)) << "The change is:\n" << Tidy(diff);
}

}  // namespace morph
