// The transformations that are linked into the program. Each registers itself:
//
//   const RegisterTransformation kKind("What it does, in a line.", Check, Apply);

#ifndef CORE_REGISTRY_H_
#define CORE_REGISTRY_H_

#include <functional>
#include <string_view>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/fresh_ids.h"
#include "core/verdict.h"
#include "google/protobuf/message.h"

namespace morph {

using Step = google::protobuf::Message;

// A supporting step only prepares for others, as a declaration does, so no finding is named after
// it.
enum class StepRole { kMain, kSupporting };

struct Plugin {
  std::string_view summary;
  StepRole role;
  // Descriptors cannot be asked for while static objects are still being made.
  const google::protobuf::Descriptor* (*message)();
  std::function<Verdict(const Context&, const Step&)> check;
  std::function<void(Context&, const Step&)> apply;
};

// A message, with the plugin that implements it. One that has no case of its own in the
// Transformation oneof is *external*: it is stored in the case that holds any message.
class Kind {
 public:
  Kind(const google::protobuf::FieldDescriptor& field, Plugin plugin);

  // In order of number, and then of name. Two plugins for one kind are a fatal error.
  static absl::Span<const Kind> All();
  // Null if no plugin for it is linked in.
  static const Kind* Of(const Step& step);

  // Of its case, or else the full name of its message.
  std::string_view name() const { return is_external() ? message_->full_name() : field_->name(); }
  const google::protobuf::Descriptor& message() const { return *message_; }
  bool is_external() const { return field_->message_type() != message_; }
  bool is_supporting() const { return plugin_.role == StepRole::kSupporting; }
  int number() const { return field_->number(); }
  std::string_view summary() const { return plugin_.summary; }

  // Safe on any message of this kind. It includes the check of its fresh ids.
  Verdict Check(const Context& context, const Step& step) const;
  // Check, with any unchecked rule settled by validating a copy.
  Verdict CheckFully(const Context& context, const Step& step) const;
  // The step must not be inapplicable.
  void Apply(Context& context, const Step& step) const;

 private:
  const google::protobuf::FieldDescriptor* field_;
  const google::protobuf::Descriptor* message_;
  Plugin plugin_;
  FreshIdFields fresh_ids_;
};

void RegisterPlugin(Plugin plugin);

template <typename Message>
struct RegisterTransformation {
  RegisterTransformation(std::string_view summary, Verdict (*check)(const Context&, const Message&),
                         void (*apply)(Context&, const Message&), StepRole role = StepRole::kMain) {
    RegisterPlugin({summary, role, &Message::descriptor,
                    [check](const Context& context, const Step& step) {
                      return check(context, static_cast<const Message&>(step));
                    },
                    [apply](Context& context, const Step& step) {
                      apply(context, static_cast<const Message&>(step));
                    }});
  }
};

}  // namespace morph

#endif  // CORE_REGISTRY_H_
