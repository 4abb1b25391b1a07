#include "engine/manifest/wiring.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "engine/manifest/variants.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

using Kind = Field::Kind;

std::string NamesOf(const std::vector<Field>& fields) {
  return absl::StrJoin(fields, ", ", [](std::string* out, const Field& field) {
    out->append(field.name.empty() ? "unnamed" : field.name);
  });
}

// Whether a tensor of the dtype can be meant to be seen as such scalars. Bits
// may be taken as unsigned words, to copy or to unpack them.
bool CanView(const Field& scalar, DType dtype) {
  if (scalar.kind != Kind::kFloat && scalar.kind != Kind::kInt) return true;
  const DType part = Info(dtype).part;
  if (scalar.kind == Kind::kInt)
    return IsInexact(dtype)
               ? scalar.bytes == Info(part).bytes
               : scalar.bytes >= Info(part).bytes || dtype == DType::kInt64;
  return IsFloat(part) && part != DType::kBFloat16 &&
         scalar.bytes == Info(part).bytes;
}

class Wirer {
 public:
  Wirer(Manifest& manifest, Variant& variant)
      : manifest_(manifest),
        variant_(variant),
        program_(variant.program),
        file_(Path(program_.file).filename()) {}

  void ReadBindings(const JsonNode& node) {
    if (node.json().is_array()) {
      uint32_t binding = 0;
      for (const JsonNode& item : node.Items()) Bind({0, binding++}, item);
    } else {
      for (const auto& [key, item] : Members(node)) Bind(IdOf(key, item), item);
    }
    for (const auto& [id, resource] : program_.resources) {
      if (!resource.used) continue;
      if (resource.kind == Resource::Kind::kOther)
        node.Fail(absl::StrCat(Label(id),
                               " is an image, a sampler or an array, and only "
                               "buffers can be bound"));
      if (!variant_.tensors.contains(id) && !variant_.blocks.contains(id))
        node.Fail(absl::StrCat("nothing is given for ", Label(id)));
    }
    for (const Signature::Argument& argument : manifest_.signature.arguments) {
      if (argument.role != Signature::Role::kIn &&
          !bound_.contains(argument.name))
        node.Fail(
            absl::StrCat("the output \"", argument.name, "\" is not bound"));
    }
  }

  void ReadPush(const JsonNode& root) {
    const std::optional<JsonNode> node = root.Find("push");
    if (node && !program_.push) node->Fail(file_ + " has no push constants");
    if (!program_.push) return;
    if (!node)
      root.Fail(absl::StrCat("\"push\" is missing, and ", file_,
                             " has the push constants ",
                             NamesOf(program_.push->parts)));
    variant_.push = ReadBlock(*node, *program_.push, "push");
  }

  void ReadConstants(const JsonNode& root) {
    for (const auto& [key, node] : Members(root.Find("constants")))
      ReadConstant(key, node);
    // As when a workgroup's size shares an id with the constant that loops use.
    for (const auto& [id, constant] : program_.constants) {
      if (constant.defaults.size() == 1 || variant_.constants.contains(id))
        continue;
      root.Fail(absl::StrCat("\"constants\" must give constant ", id, " of ",
                             file_, ", which has the defaults ",
                             absl::StrJoin(constant.defaults, " and ")));
    }
  }

 private:
  void ReadConstant(const std::string& key, const JsonNode& node) {
    std::vector<std::string> known;
    for (const auto& [id, constant] : program_.constants) {
      const std::string& name = constant.type.name;
      known.push_back(name.empty() ? absl::StrCat(id)
                                   : absl::StrCat(id, " (", name, ")"));
      if (key != absl::StrCat(id) && (key != name || name.empty())) continue;
      const Assignment value = {"constants." + key, constant.type,
                                ReadExpression(node, manifest_)};
      if (!variant_.constants.emplace(id, value).second)
        node.Fail("this constant is given twice");
      return;
    }
    node.Fail(
        absl::StrCat(file_, " has no such specialisation constant; it has ",
                     known.empty() ? "none" : absl::StrJoin(known, ", ")));
  }

  static BindingId IdOf(const std::string& key, const JsonNode& item) {
    BindingId id;
    if (!RE2::FullMatch(key, R"((\d+))", &id.binding) &&
        !RE2::FullMatch(key, R"((\d+)\.(\d+))", &id.set, &id.binding))
      item.Fail(
          R"(the key must be a binding's number, as "2", or a set's and a binding's, as "1.2")");
    return id;
  }

  std::string Label(BindingId id) const {
    const std::string& name = program_.resources.at(id).block.name;
    return absl::StrCat("binding ", id.ToString(),
                        name.empty() ? "" : " (" + name + ")", " of ", file_);
  }

  void Bind(BindingId id, const JsonNode& node) {
    if (node.json().is_null()) return;
    if (!program_.resources.contains(id)) {
      std::vector<std::string> known;
      known.reserve(program_.resources.size());
      for (const auto& [other, resource] : program_.resources)
        known.push_back(other.ToString());
      node.Fail(
          absl::StrCat(file_, " has no binding ", id.ToString(), "; it has ",
                       known.empty() ? "none" : absl::StrJoin(known, ", ")));
    }
    const Resource& resource = program_.resources.at(id);
    if (variant_.tensors.contains(id) || variant_.blocks.contains(id))
      node.Fail("this binding is given twice");
    if (node.json().is_string()) {
      BindTensor(id, resource, node);
    } else if (resource.used && resource.kind != Resource::Kind::kOther) {
      variant_.blocks[id] =
          ReadBlock(node, resource.block, "bindings." + id.ToString());
    }
  }

  void BindTensor(BindingId id, const Resource& resource,
                  const JsonNode& node) {
    const Signature::Argument& tensor = ReadTensor(node, manifest_.signature);
    bound_.insert(tensor.name);
    if (!resource.used) return;
    if (resource.kind == Resource::Kind::kUniformBuffer)
      node.Fail(absl::StrCat(Label(id),
                             " is a uniform block; give its members: ",
                             NamesOf(resource.block.parts)));
    variant_.tensors[id] = tensor.name;
    for (const DType dtype :
         DTypesIn(variant_, manifest_.signature, tensor).values()) {
      if (resource.elements.empty() ||
          std::ranges::any_of(resource.elements, [&](const Field& scalar) {
            return CanView(scalar, dtype);
          }))
        continue;
      node.Fail(absl::StrCat(Label(id), " holds ",
                             resource.elements[0].TypeName(), ", but \"",
                             tensor.name, "\" may be ", Name(dtype)));
    }
  }

  BlockValues ReadBlock(const JsonNode& node, const Field& block,
                        const std::string& key) {
    BlockValues values = {block.bytes};
    Assign(node, block, key, values);
    return values;
  }

  void Assign(const JsonNode& node, const Field& field, const std::string& key,
              BlockValues& values) {
    if (field.kind == Kind::kOther) {
      node.Fail(
          "opsieve cannot fill an address, a row-major matrix or an array of "
          "no fixed length");
    } else if (field.kind == Kind::kStruct && node.json().is_object()) {
      AssignByName(node, field, key, values);
    } else if (field.kind == Kind::kStruct || field.kind == Kind::kList) {
      const std::vector<JsonNode> items = node.Items();
      if (items.size() != field.parts.size()) {
        node.Fail(absl::StrCat(file_, " takes ", field.parts.size(),
                               " values here, in ", field.bytes,
                               " bytes, and not ", items.size()));
      }
      for (size_t i = 0; i < items.size(); ++i)
        Assign(items[i], field.parts[i], absl::StrCat(key, "[", i, "]"),
               values);
    } else {
      values.scalars.push_back({key, field, ReadExpression(node, manifest_)});
    }
  }

  void AssignByName(const JsonNode& node, const Field& block,
                    const std::string& key, BlockValues& values) {
    if (std::ranges::contains(block.parts, "", &Field::name))
      node.Fail(absl::StrCat(file_, " has no names for these; give its ",
                             block.parts.size(), " values as an array"));
    for (const auto& [name, item] : Members(node)) {
      const auto member = std::ranges::find(block.parts, name, &Field::name);
      if (member == block.parts.end())
        item.Fail(absl::StrCat(file_, " has no such member; it has ",
                               NamesOf(block.parts)));
      Assign(item, *member, absl::StrCat(key, ".", name), values);
    }
    std::vector<Field> missing = block.parts;
    std::erase_if(missing, [&](const Field& member) {
      return node.json().contains(member.name);
    });
    if (!missing.empty())
      node.Fail(absl::StrCat(file_, " also takes ", NamesOf(missing)));
  }

  Manifest& manifest_;
  Variant& variant_;
  const Program& program_;
  const std::string file_;
  std::set<std::string> bound_;
};

}  // namespace

Expression ReadExpression(const JsonNode& node, Manifest& manifest) {
  const Json& json = node.json();
  if (json.is_boolean()) return {.constant = node.Bool()};
  if (json.is_number_integer()) return {.constant = node.Integer()};
  if (json.is_number()) return {.constant = json.get<double>()};
  Expression expression =
      node.Unwrap(manifest.signature.ParseExpression(node.String()));
  for (const Expression* leaf : expression.Leaves()) {
    if (leaf->attribute == "offset") manifest.told_offsets.insert(leaf->name);
  }
  return expression;
}

void ReadWiring(const JsonNode& root, Manifest& manifest, Variant& variant) {
  Wirer wirer(manifest, variant);
  wirer.ReadBindings(root["bindings"]);
  wirer.ReadPush(root);
  wirer.ReadConstants(root);
}

}  // namespace opsieve
