#include "mutator/inputs.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "core/ir/validator.h"

namespace morph {

// Steps that passes take are valid wherever the input is, so the target does not matter.
std::optional<Context> MutatorInputs::Read(const std::vector<uint32_t>& words) {
  constexpr size_t kMostWords = 1 << 20;
  if (last_ && words == last_words_) {
    return std::optional<Context>(std::in_place, last_->module().Reread(), Target());
  }
  if (const auto known = contexts_.find(words); known != contexts_.end()) return known->second;
  if (!valid_hashes_.contains(absl::HashOf(words))) {
    if (words.empty() || words[0] != spv::MagicNumber || !InferTarget(words).ok())
      return std::nullopt;
    RememberAsValid(words);
  }
  absl::StatusOr<Module> module = Module::Parse(words);
  if (!module.ok()) return std::nullopt;
  // Tables by id are as large as the bound, however few the words.
  const size_t size = std::max<size_t>(words.size(), module->id_bound());
  if (words_in_contexts_ + size > kMostWords) {
    contexts_.clear();
    words_in_contexts_ = 0;
  }
  words_in_contexts_ += size;
  return contexts_.try_emplace(words, *std::move(module), Target()).first->second;
}

void MutatorInputs::RememberOutput(Context context, const std::vector<uint32_t>& words) {
  RememberAsValid(words);
  last_words_ = words;
  last_ = std::move(context);
}

void MutatorInputs::RememberAsValid(const std::vector<uint32_t>& words) {
  constexpr size_t kMostHashes = 1 << 20;
  if (valid_hashes_.size() == kMostHashes) valid_hashes_.clear();
  valid_hashes_.insert(absl::HashOf(words));
}

}  // namespace morph
