// Prints every field and enumerator of the stored formats, with its number and type.

#include <iostream>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "proto/campaign.pb.h"
#include "proto/facts.pb.h"
#include "proto/test_case.pb.h"
#include "proto/transformation.pb.h"

namespace morph {
namespace {

using google::protobuf::Descriptor;

// Prints a message that is used twice only once.
void Print(const Descriptor& message, absl::flat_hash_set<const void*>& seen) {
  if (!seen.insert(&message).second) return;
  for (int i = 0; i < message.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *message.field(i);
    std::cout << message.name() << '.' << field.name() << ' ' << field.number()
              << (field.is_repeated() ? " repeated " : " ")
              << (field.message_type() ? field.message_type()->name() : field.type_name()) << '\n';
    if (field.message_type()) Print(*field.message_type(), seen);
    const google::protobuf::EnumDescriptor* choices = field.enum_type();
    if (choices == nullptr || !seen.insert(choices).second) continue;
    for (int j = 0; j < choices->value_count(); ++j) {
      std::cout << choices->name() << '.' << choices->value(j)->name() << ' '
                << choices->value(j)->number() << '\n';
    }
  }
}

}  // namespace
}  // namespace morph

int main() {
  absl::flat_hash_set<const void*> seen;
  for (const google::protobuf::Descriptor* stored :
       {morph::proto::TransformationSequence::descriptor(),
        morph::proto::FactSequence::descriptor(), morph::proto::Summary::descriptor(),
        morph::proto::TestCase::descriptor()}) {
    morph::Print(*stored, seen);
  }
}
