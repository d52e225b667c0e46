#include "execution/vulkan/messages.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace morph::vulkan {
namespace {

template <typename T, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

// Structured bindings make a new field a compile error here, until it is sent too.
template <typename T>
auto FieldsOf(T& value) {
  if constexpr (Is<T, Reply>) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else if constexpr (Is<T, Shader>) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else if constexpr (Is<T, TestCase>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (Is<T, Draw>) {
    auto& [a, b, c, d, e, f, g] = value;
    return std::tie(a, b, c, d, e, f, g);
  } else {
    static_assert(Is<T, Greeting> || Is<T, Resource>);
    auto& [a, b, c, d, e, f] = value;
    return std::tie(a, b, c, d, e, f);
  }
}

using Specializations = std::map<uint32_t, Bytes>;
using Work = std::variant<Dispatch, Draw>;

class Packer {
 public:
  template <typename T>
  void Put(const T& value) {
    if constexpr (Plain<T>) {
      Append(&value, sizeof(value));
    } else if constexpr (Is<T, Work>) {
      Put(value.index());
      std::visit([&](const auto& work) { Put(work); }, value);
    } else if constexpr (Is<T, Specializations>) {
      Put(value.size());
      for (const auto& [id, bytes] : value) {
        Put(id);
        Put(bytes);
      }
    } else if constexpr (requires { value.data(); }) {
      Put(value.size());
      if constexpr (Plain<typename T::value_type>) {
        Append(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& element : value) Put(element);
      }
    } else {
      std::apply([&](const auto&... fields) { (Put(fields), ...); }, FieldsOf(value));
    }
  }

  std::string Finish() && { return std::move(bytes_); }

 private:
  void Append(const void* data, size_t size) {
    // With room for the small fields after a large buffer, which would otherwise double the
    // message.
    constexpr size_t kSlack = 1 << 16;
    if (size > kSlack) bytes_.reserve(bytes_.size() + size + kSlack);
    if (size != 0) bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  bool is_whole() const { return ok_ && rest_.empty(); }

  template <typename T>
  void Take(T& value) {
    if constexpr (Plain<T>) {
      Copy(&value, sizeof(value));
    } else if constexpr (Is<T, Work>) {
      if (TakeCount() != 0) value = Draw();
      std::visit([&](auto& work) { Take(work); }, value);
    } else if constexpr (Is<T, Specializations>) {
      for (size_t count = TakeCount(); count > 0; --count) {
        uint32_t id = 0;
        Take(id);
        Take(value[id]);
      }
    } else if constexpr (requires { value.data(); }) {
      value.resize(TakeCount());
      if constexpr (Plain<typename T::value_type>) {
        Copy(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (auto& element : value) Take(element);
      }
    } else {
      std::apply([&](auto&... fields) { (Take(fields), ...); }, FieldsOf(value));
    }
  }

 private:
  size_t TakeCount() {
    size_t count = 0;
    Take(count);
    ok_ &= count <= rest_.size();
    return ok_ ? count : 0;
  }

  void Copy(void* data, size_t size) {
    ok_ &= size <= rest_.size();
    if (!ok_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace

template <typename Message>
std::string Pack(const Message& message) {
  Packer packer;
  packer.Put(message);
  return std::move(packer).Finish();
}

template <typename Message>
std::optional<Message> Unpack(std::string_view bytes) {
  Message message;
  Unpacker unpacker(bytes);
  unpacker.Take(message);
  if (!unpacker.is_whole()) return std::nullopt;
  return message;
}

template std::string Pack(const Greeting&);
template std::string Pack(const TestCase&);
template std::string Pack(const Reply&);
template std::optional<Greeting> Unpack(std::string_view);
template std::optional<TestCase> Unpack(std::string_view);
template std::optional<Reply> Unpack(std::string_view);

}  // namespace morph::vulkan
