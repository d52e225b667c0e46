// What a type holds, to any depth, that limits what may be done with it.

#ifndef CORE_ANALYSIS_TYPE_TRAITS_H_
#define CORE_ANALYSIS_TYPE_TRAITS_H_

#include <cstdint>
#include <vector>

#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

struct Traits {
  enum Flag : uint32_t {
    // Void, a function type, or no type at all.
    kNotData = 1 << 0,
    // A type that nothing here classifies, such as a cooperative matrix.
    kExotic = 1 << 1,
    // An image, a sampler or an acceleration structure.
    kOpaque = 1 << 2,
    kPointer = 1 << 3,
    kRuntimeArray = 1 << 4,
    // An 8- or 16-bit number that the module's capabilities allow only in memory.
    kStorageOnly = 1 << 5,
    // An array sized by a specialization constant.
    kUnknownLength = 1 << 6,
    kEmptyStruct = 1 << 7,
    kExplicitLayout = 1 << 8,
    kBlock = 1 << 9,
    kBuiltIn = 1 << 10,
    kVolatile = 1 << 11,
    kNonWritable = 1 << 12,
    kNonReadable = 1 << 13,
    kRelaxedPrecision = 1 << 14,
    // Any decoration not named above.
    kOtherDecoration = 1 << 15,
  };

  bool Has(uint32_t any_of) const { return (flags & any_of) != 0; }
  // Bools and numbers, and composites of them: any instruction may copy, select or take it apart.
  bool is_data() const {
    return !Has(kNotData | kExotic | kOpaque | kPointer | kRuntimeArray | kStorageOnly);
  }
  // Data that passes build, zero and take apart. More is valid, but compilers rarely meet it.
  bool is_ordinary() const {
    return is_data() && !Has(kUnknownLength | kEmptyStruct | kBlock | kBuiltIn);
  }
  bool operator==(const Traits&) const = default;

  uint32_t flags = kNotData;
  // How many scalars it holds, saturating.
  uint32_t size = 0;
  // 0 for a scalar.
  uint32_t depth = 0;
};

// Whether the module's capabilities allow arithmetic on an OpTypeInt or OpTypeFloat of that width.
bool CanComputeWith(const Module& module, Op kind, uint32_t width);

bool IsVectorSize(const Module& module, uint32_t count);

class TypeTraits final : public EditListener {
 public:
  explicit TypeTraits(const Module& module);

  Traits Of(Type type) const {
    return type.index() < traits_.size() ? traits_[type.index()] : Traits();
  }

  void OnAdded(Inst inst) override;
  void OnChanged(Inst inst) override;

 private:
  void Analyse(Type type);

  // By instruction index.
  std::vector<Traits> traits_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_TYPE_TRAITS_H_
