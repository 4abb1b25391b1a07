#include "core/json.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "absl/strings/str_join.h"

namespace opsieve {
namespace {

constexpr size_t kLongestQuote = 200;

std::string Quoted(const std::string& key) {
  return Compact(key.substr(0, kLongestQuote));
}

struct ReadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A first pass, which builds nothing and so refuses quickly. The parser's own
// callback takes quadratic time on a list of objects.
class Vetter : public nlohmann::json_sax<Json> {
 public:
  bool start_object(size_t /*elements*/) override { return Enter(); }
  bool start_array(size_t /*elements*/) override { return Enter(); }
  bool end_object() override { return Leave(); }
  bool end_array() override { return Leave(); }

  bool key(std::string& name) override {
    // Each key is looked for among all those before it.
    constexpr size_t kMostKeys = 4096;
    if (!keys_.back().insert(name).second)
      throw ReadError(
          absl::StrCat("the key ", Quoted(name), " is given twice"));
    if (keys_.back().size() <= kMostKeys) return true;
    throw ReadError(
        absl::StrCat("an object is past the limit of ", kMostKeys, " keys"));
  }

  bool parse_error(size_t /*position*/, const std::string& /*last_token*/,
                   const Json::exception& error) override {
    // Drops the library's tag, and its quote of the input, which may be long.
    std::string_view message = error.what();
    message.remove_prefix(message.find(' ') + 1);
    throw ReadError(std::string(message.substr(
        0, std::min(message.find("; last read"), kLongestQuote))));
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override {
    return true;
  }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }

 private:
  bool Enter() {
    keys_.emplace_back();
    if (std::ssize(keys_) <= kMaxJsonDepth) return true;
    throw ReadError(absl::StrCat("nested past the limit of ", kMaxJsonDepth));
  }

  bool Leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;  // Of each open object or array.
};

// For the error that a key is missing, since one of these may be it, misspelt.
std::string OtherKeys(const Json& object) {
  constexpr size_t kMost = 16;
  std::vector<std::string> keys;
  for (const auto& item : object.items()) {
    if (keys.size() < kMost) keys.push_back(Quoted(item.key()));
  }
  return keys.empty() ? "" : " (there is " + absl::StrJoin(keys, ", ") + ")";
}

void AppendPretty(const Json& json, size_t indent, std::string& text) {
  constexpr size_t kWidth = 60;
  if (!json.is_structured()) return absl::StrAppend(&text, Compact(json));
  const bool one_line =
      Compact(json).size() <= kWidth ||
      (json.is_array() && std::ranges::all_of(json, &Json::is_number));
  const std::string margin = "\n" + std::string(indent + 2, ' ');
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += one_line ? ", " : ",";
    if (!one_line) text += margin;
    if (json.is_object()) absl::StrAppend(&text, Compact(item.key()), ": ");
    AppendPretty(*item, indent + 2, text);
  }
  if (!one_line) text += margin.substr(0, indent + 1);
  text += json.is_array() ? ']' : '}';
}

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return UserError("it is UTF-16; save it as UTF-8");
  try {
    Vetter vetter;
    Json::sax_parse(text, &vetter);
    return Json::parse(text);
  } catch (const std::exception& error) {
    return UserError("not valid JSON: ", error.what());
  }
}

std::string Compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string Pretty(const Json& json) {
  std::string text;
  AppendPretty(json, 0, text);
  return text + '\n';
}

void JsonNode::AllowKeys(std::initializer_list<std::string_view> keys) const {
  if (!json_->is_object()) Fail("expected an object");
  for (const auto& item : json_->items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    Fail(absl::StrCat("unknown key ", Quoted(item.key()), " (expected ",
                      absl::StrJoin(keys, ", "), ")"));
  }
}

void JsonNode::CheckVersion(int newest) const {
  const int64_t version = (*this)["version"].Integer(1);
  if (version <= newest) return;
  Fail(absl::StrCat("format version ", version,
                    " is newer than this opsieve "
                    "reads (",
                    newest, "); upgrade opsieve"));
}

JsonNode JsonNode::operator[](std::string_view key) const {
  std::optional<JsonNode> member = Find(key);
  if (!member)
    Fail(absl::StrCat("\"", key, "\" is missing", OtherKeys(*json_)));
  return *member;
}

std::optional<JsonNode> JsonNode::Find(std::string_view key) const {
  if (!json_->is_object()) Fail("expected an object");
  const auto member = json_->find(key);
  if (member == json_->end()) return std::nullopt;
  return JsonNode(*member, absl::StrCat(path_, path_.empty() ? "" : ".", key));
}

std::vector<JsonNode> JsonNode::Items() const {
  if (!json_->is_array()) Fail("expected an array");
  std::vector<JsonNode> items;
  for (const Json& item : *json_) {
    items.push_back({item, absl::StrCat(path_, "[", items.size(), "]")});
  }
  return items;
}

bool JsonNode::Bool() const {
  if (!json_->is_boolean()) Fail("expected true or false");
  return json_->get<bool>();
}

int64_t JsonNode::Integer(int64_t low, int64_t high) const {
  if (!json_->is_number_integer() ||
      (json_->is_number_unsigned() && json_->get<uint64_t>() > INT64_MAX)) {
    Fail("expected a 64-bit integer");
  }
  const auto value = json_->get<int64_t>();
  if (value < low || value > high)
    Fail(absl::StrCat(value, " is out of range"));
  return value;
}

std::string JsonNode::String() const {
  if (!json_->is_string()) Fail("expected a string");
  return json_->get<std::string>();
}

bool JsonNode::Flag(std::string_view key) const {
  const std::optional<JsonNode> member = Find(key);
  return member && member->Bool();
}

std::string JsonNode::Text(std::string_view key) const {
  const std::optional<JsonNode> member = Find(key);
  return member ? member->String() : "";
}

std::vector<JsonNode> JsonNode::List(std::string_view key) const {
  const std::optional<JsonNode> member = Find(key);
  return member ? member->Items() : std::vector<JsonNode>();
}

void JsonNode::Fail(std::string_view problem) const {
  throw ReadError(absl::StrCat(path_, path_.empty() ? "" : ": ", problem));
}

absl::Status ReadJson(const Json& json,
                      absl::FunctionRef<void(const JsonNode&)> read) {
  try {
    read(JsonNode(json, ""));
    return absl::OkStatus();
  } catch (const ReadError& error) {
    return UserError(error.what());
  }
}

}  // namespace opsieve
