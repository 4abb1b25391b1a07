// Strict reading of JSON that people may have edited.

#ifndef OPSIEVE_CORE_JSON_H_
#define OPSIEVE_CORE_JSON_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/enum.h"
#include "core/status.h"
#include "nlohmann/json.hpp"

namespace opsieve {

using Json = nlohmann::ordered_json;

inline constexpr int kMaxJsonDepth = 32;

absl::StatusOr<Json> ParseJson(std::string_view text);

// Bad UTF-8 becomes U+FFFD. `Pretty` keeps short arrays and objects on a line.
std::string Compact(const Json& json);
std::string Pretty(const Json& json);

// A JSON value that knows where it stands, so that errors can name the key.
// Exists only inside `ReadJson`, which a failed accessor leaves by throwing.
class JsonNode {
 public:
  const Json& json() const { return *json_; }

  // Requires an object with no other keys than these.
  void AllowKeys(std::initializer_list<std::string_view> keys) const;
  // Requires that "version" is one that this release reads.
  void CheckVersion(int newest) const;
  JsonNode operator[](std::string_view key) const;
  std::optional<JsonNode> Find(std::string_view key) const;
  std::vector<JsonNode> Items() const;

  bool Bool() const;
  int64_t Integer(int64_t low = INT64_MIN, int64_t high = INT64_MAX) const;
  std::string String() const;
  template <typename Enum>
  Enum Named() const {
    return Unwrap(FromName<Enum>(String()));
  }

  // Optional members: false and empty if they are absent.
  bool Flag(std::string_view key) const;
  std::string Text(std::string_view key) const;
  std::vector<JsonNode> List(std::string_view key) const;

  [[noreturn]] void Fail(std::string_view problem) const;
  template <typename T>
  T Unwrap(absl::StatusOr<T> result) const {
    if (!result.ok()) Fail(result.status().message());
    return *std::move(result);
  }

 private:
  friend absl::Status ReadJson(const Json&,
                               absl::FunctionRef<void(const JsonNode&)>);
  JsonNode(const Json& json, std::string path)
      : json_(&json), path_(std::move(path)) {}

  const Json* json_;
  std::string path_;
};

// Calls `read` on the root, and returns the first failure of any node.
absl::Status ReadJson(const Json& json,
                      absl::FunctionRef<void(const JsonNode&)> read);

// Likewise, for a reader that returns what it read.
template <typename T>
absl::StatusOr<T> Read(const Json& json, T (*read)(const JsonNode&)) {
  T result;
  OPSIEVE_RETURN_IF_ERROR(
      ReadJson(json, [&](const JsonNode& node) { result = read(node); }));
  return result;
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_JSON_H_
