#include "engine/manifest/manifest.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "engine/manifest/reference.h"
#include "engine/manifest/variants.h"
#include "engine/manifest/wiring.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// A string, or an array of its lines.
std::string ReadLines(const JsonNode& node) {
  if (!node.json().is_array()) return node.String();
  return absl::StrJoin(node.Items(), "\n",
                       [](std::string* out, const JsonNode& line) {
                         out->append(line.String());
                       });
}

std::string NameOf(const JsonNode& root, const Path& file) {
  std::string name = root.Text("name");
  if (name.empty()) {
    name = file.stem();
    RE2::GlobalReplace(&name, R"(\W)", "_");
    RE2::Replace(&name, R"(^\d)", R"(_\0)");
  }
  return !name.contains("::") ? "shader::" + name : name;
}

// A shader cannot refuse what it does not take, so it gets little by default.
void ReadSignature(const JsonNode& node, Manifest& manifest) {
  std::string& text = manifest.spec.signature = ReadLines(node);
  const Signature written = node.Unwrap(Signature::Parse(text));
  const auto add = [&](std::string_view clause) {
    absl::StrAppend(
        &text, RE2::PartialMatch(text, R"(\bwhere\b)") ? "\n, " : "\nwhere ",
        clause);
  };
  RE2::Replace(&text, R"(,\s*$)", "");
  if (written.dtypes.empty()) add("dtype=float32");
  if (written.layouts.empty()) add("layout=contiguous");
  manifest.signature = node.Unwrap(Signature::Parse(text));
  if (std::ranges::all_of(written.arguments, [](const auto& argument) {
        return argument.role == Signature::Role::kIn;
      }))
    node.Fail(
        "a shader returns nothing, so it needs a tensor that is Out or InOut");
}

void ReadLet(const std::string& name, const JsonNode& node,
             Manifest& manifest) {
  Signature& signature = manifest.signature;
  if (!RE2::FullMatch(name, R"([A-Za-z_]\w*)")) node.Fail("this is no name");
  if (signature.FindArgument(name) || signature.FindVariable(name))
    node.Fail("the signature has this name already");
  manifest.lets.emplace_back(name, ReadExpression(node, manifest));
  signature.variables.push_back({name});
}

void ReadGrid(const JsonNode& node, Manifest& manifest) {
  for (const JsonNode& item :
       node.json().is_array() ? node.Items() : std::vector{node})
    manifest.grid.push_back(ReadExpression(item, manifest));
  if (manifest.grid.empty() || manifest.grid.size() > 3)
    node.Fail("give one, two or three counts of workgroups");
}

void WidenTo(const Program& program, Precision& precision) {
  const Precision& own = program.precision;
  precision = {std::max(precision.relative, own.relative),
               std::max(precision.absolute, own.absolute),
               precision.flushes_subnormals || own.flushes_subnormals,
               std::max(precision.ulps, own.ulps),
               precision.narrow_intermediates || own.narrow_intermediates};
}

void ReadPrecision(const JsonNode& node, Manifest& manifest) {
  node.AllowKeys({"exact", "ulps", "relative", "absolute", "flushes_subnormals",
                  "narrow_intermediates", "non_finite"});
  const auto number = [&](std::string_view key, double most, double& value) {
    const std::optional<JsonNode> item = node.Find(key);
    if (!item) return;
    if (!item->json().is_number() || item->json() < 0 || item->json() > most)
      item->Fail(absl::StrCat("must be a number from 0 to ", most));
    value = item->json();
  };
  const auto flag = [&](std::string_view key, bool& value) {
    if (node.Find(key)) value = node.Flag(key);
  };
  Precision& precision = manifest.precision;
  number("ulps", 1e5, precision.ulps);
  number("relative", 1, precision.relative);
  number("absolute", 1, precision.absolute);
  flag("flushes_subnormals", precision.flushes_subnormals);
  flag("narrow_intermediates", precision.narrow_intermediates);
  flag("non_finite", manifest.takes_non_finite);
  flag("exact", manifest.spec.exact);
}

void ReadManifest(const JsonNode& root, const Path& file, Manifest& manifest) {
  root.AllowKeys({"version", "name", "shader", "entry", "defines", "include",
                  "signature", "reference", "let", "bindings", "push",
                  "constants", "grid", "precision", "may_overread"});
  if (root.Find("version")) root.CheckVersion(1);
  manifest.spec = {.name = NameOf(root, file),
                   .backend = std::string(kShaderBackend)};
  ReadSignature(root["signature"], manifest);
  const JsonNode reference = root["reference"];
  manifest.spec.reference =
      reference.Unwrap(ReferenceCode(ReadLines(reference), manifest.signature));
  for (const auto& [name, node] : Members(root.Find("let")))
    ReadLet(name, node, manifest);
  ReadGrid(root["grid"], manifest);
  manifest.variants =
      ReadVariants(root, file.parent_path(), manifest.signature);
  for (Variant& variant : manifest.variants) {
    ReadWiring(root, manifest, variant);
    WidenTo(variant.program, manifest.precision);
  }
  manifest.takes_non_finite = manifest.variants[0].program.preserves_specials;
  manifest.may_overread = root.Flag("may_overread");
  if (const std::optional<JsonNode> node = root.Find("precision"))
    ReadPrecision(*node, manifest);
}

}  // namespace

std::vector<std::pair<std::string, JsonNode>> Members(
    const std::optional<JsonNode>& object) {
  std::vector<std::pair<std::string, JsonNode>> members;
  if (!object) return members;
  if (!object->json().is_object()) object->Fail("expected an object");
  for (const auto& item : object->json().items())
    members.emplace_back(item.key(), (*object)[item.key()]);
  return members;
}

absl::StatusOr<Manifest> Manifest::Read(const Json& json, const Path& file) {
  Manifest manifest;
  OPSIEVE_RETURN_IF_ERROR(ReadJson(
      json, [&](const JsonNode& root) { ReadManifest(root, file, manifest); }));
  return manifest;
}

}  // namespace opsieve
