#include "core/finding.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "re2/re2.h"

namespace opsieve {
namespace {

using enum Symptom;

constexpr Symptoms kWrongResults = {kValues, kUnwritten, kInvariant};
constexpr Symptoms kBadReads = {kStrayRead, kReadsPoison};
constexpr Symptoms kBadAccesses = kBadReads | Symptoms{kStrayWrite};
// What a kernel may do once a missing check has let a bad call through.
constexpr Symptoms kUnchecked =
    kBadAccesses | Symptoms{kAccepted, kSignal, kSanitizer, kInternalError};

// A name, or a list of them.
std::vector<JsonNode> OneOrMore(const JsonNode& node) {
  if (node.json().empty()) node.Fail("expected at least one name");
  return node.json().is_array() ? node.Items() : std::vector{node};
}

template <typename Enum>
EnumSet<Enum> ReadSet(const JsonNode& node) {
  EnumSet<Enum> set;
  for (const JsonNode& item : OneOrMore(node)) set.insert(item.Named<Enum>());
  return set;
}

template <typename List>
Json OneOrMoreToJson(const List& list) {
  return list.size() == 1 ? Json(list[0]) : Json(list);
}

}  // namespace

bool Finding::Concerns(std::string_view backend_name,
                       std::string_view op) const {
  return backend == backend_name &&
         std::ranges::any_of(ops, [&](const std::string& glob) {
           return MatchesGlob(glob, op);
         });
}

bool Finding::MayOccurOn(const Case& c) const {
  return std::ranges::any_of(
      when, [&](const Condition& condition) { return Holds(condition, c); });
}

bool Finding::Covers(const Failure& failure, const Case& c) const {
  return properties.contains(failure.property) &&
         symptoms.contains(failure.symptom) &&
         (!signature || RE2::PartialMatch(failure.signature, *signature)) &&
         MayOccurOn(c);
}

bool Finding::Causes(const Failure& failure, const Case& c) const {
  if (c.expect.kind == Expect::kError) {
    // Only an entry that names the broken rule can speak for other symptoms.
    const auto names_rule = [&](const Condition& condition) {
      return std::ranges::find(condition, "cause", &Clause::trait) !=
                 condition.end() &&
             Holds(condition, c);
    };
    if (symptoms.contains(kAccepted) && kUnchecked.contains(failure.symptom) &&
        std::ranges::any_of(when, names_rule)) {
      return true;
    }
  }
  // Wrong addresses give wrong results, and every twin of the call then
  // differs.
  const bool echo =
      kBadReads.contains(failure.symptom) ||
      (failure.symptom == kValues && failure.property != Property::kAgreement);
  const bool primary = properties.contains(Property::kAgreement) ||
                       properties.contains(Property::kMemory);
  return echo && primary && !(symptoms & kWrongResults).empty() &&
         MayOccurOn(c);
}

Finding FindingOf(std::string_view backend, std::string_view op,
                  const Failure& failure, Condition condition) {
  Finding finding{.backend = std::string(backend),
                  .ops = {std::string(op)},
                  .properties = {failure.property},
                  .symptoms = {failure.symptom},
                  .when = {std::move(condition)},
                  .note = failure.message};
  if (!failure.signature.empty()) {
    // RE2::QuoteMeta also escapes spaces, which makes entries hard to read.
    std::string quoted = failure.signature;
    RE2::GlobalReplace(&quoted, R"([\\.+*?()|\[\]{}^$])", R"(\\\0)");
    finding.signature = std::make_shared<RE2>("^" + quoted + "$", RE2::Quiet);
  }
  return finding;
}

Json ToJson(const Finding& finding) {
  Json json = {{"id", finding.id},
               {"note", finding.note},
               {"backend", finding.backend},
               {"op", OneOrMoreToJson(finding.ops)},
               {"property", OneOrMoreToJson(Names(finding.properties))},
               {"symptom", OneOrMoreToJson(Names(finding.symptoms))}};
  if (finding.signature) json["signature"] = finding.signature->pattern();
  for (const Condition& condition : finding.when) {
    Json clauses = Json::array();
    for (const Clause& clause : condition) clauses.push_back(clause.ToString());
    json["when"].push_back(clauses);
  }
  if (!finding.example.empty()) json["case"] = finding.example;
  return json;
}

Finding ReadFinding(const JsonNode& node) {
  node.AllowKeys({"id", "note", "backend", "op", "property", "symptom",
                  "signature", "when", "case"});
  Finding finding{.id = node["id"].String(),
                  .backend = node["backend"].String(),
                  .properties = ReadSet<Property>(node["property"]),
                  .symptoms = ReadSet<Symptom>(node["symptom"]),
                  .note = node.Text("note"),
                  .example = node.Text("case")};
  for (const JsonNode& op : OneOrMore(node["op"]))
    finding.ops.push_back(op.String());
  if (const auto signature = node.Find("signature")) {
    finding.signature = std::make_shared<RE2>(signature->String(), RE2::Quiet);
    if (!finding.signature->ok()) signature->Fail(finding.signature->error());
  }
  for (const JsonNode& clauses : node["when"].Items()) {
    Condition& condition = finding.when.emplace_back();
    for (const JsonNode& clause : clauses.Items()) {
      condition.push_back(clause.Unwrap(Clause::Parse(clause.String())));
    }
  }
  if (finding.when.empty())
    node["when"].Fail("expected at least one list of clauses");
  return finding;
}

Json KnownFindingsToJson(const std::vector<Finding>& findings) {
  Json json = {{"version", kKnownFindingsVersion}, {"findings", Json::array()}};
  for (const Finding& finding : findings)
    json["findings"].push_back(ToJson(finding));
  return json;
}

absl::StatusOr<std::vector<Finding>> ParseKnownFindings(std::string_view text) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ParseJson(text));
  std::vector<Finding> findings;
  OPSIEVE_RETURN_IF_ERROR(ReadJson(json, [&](const JsonNode& node) {
    node.CheckVersion(kKnownFindingsVersion);
    node.AllowKeys({"version", "findings"});
    for (const JsonNode& entry : node["findings"].Items())
      findings.push_back(ReadFinding(entry));
  }));
  return findings;
}

bool MatchesGlob(const std::string& glob, std::string_view name) {
  return fnmatch(glob.c_str(), std::string(name).c_str(), 0) == 0;
}

}  // namespace opsieve
