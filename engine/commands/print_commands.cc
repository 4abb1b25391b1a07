// The commands that only print.

#include <iostream>

#include "core/case_json.h"
#include "engine/campaign/rapidcheck_gen.h"
#include "engine/commands/commands.h"

namespace opsieve {
namespace {

absl::StatusOr<std::vector<Unit>> SelectAloud(const Selection& selection) {
  OPSIEVE_ASSIGN_OR_RETURN(Units selected, Select(selection));
  for (const std::string& line : selected.skipped)
    std::cerr << "skipped: " << line << '\n';
  return std::move(selected.units);
}

std::string WhyLeftOut(DType dtype, const Unit& unit) {
  if (!unit.target.op->dtypes.contains(dtype))
    return unit.subject.signature ? "the signature does not have it"
                                  : "LibTorch's CPU kernel does not take it";
  return unit.subject.backend->dtypes.contains(dtype)
             ? "not selected"
             : "the back end does not take it";
}

Json Listing(const Unit& unit) {
  const Subject& subject = unit.subject;
  Json json = {{"op", subject.op},
               {"backend", subject.backend->name},
               {"form", Name(subject.form())}};
  if (!unit.like.empty()) json["like"] = unit.like;
  json["generator"] = unit.target.op->is_sampled() ? "sampled" : "written";
  json["accuracy"] = Name(subject.semantics->accuracy.kind);
  json["dtypes"] = Names(unit.dtypes());
  json["properties"] = Names(subject.properties);
  Json& left_out = json["left_out"] = Json::object();
  for (const Property property :
       (Properties::All() - subject.properties).values()) {
    const std::string reason = WhyNot(property, subject);
    left_out[Name(property)] = reason.empty() ? "not selected" : reason;
  }
  for (const DType dtype : (DTypes::All() - unit.dtypes()).values())
    left_out[Name(dtype)] = WhyLeftOut(dtype, unit);
  return json;
}

void PrintAsText(const Json& listing) {
  const auto joined = [&](const char* key) {
    return absl::StrJoin(listing[key].get<std::vector<std::string>>(), " ");
  };
  std::cout << listing["op"].get<std::string>() << " on "
            << listing["backend"].get<std::string>();
  if (listing["generator"] == "sampled") std::cout << ", from samples";
  if (listing.contains("like"))
    std::cout << ", like " << listing["like"].get<std::string>();
  std::cout << "\n  dtypes: " << joined("dtypes")
            << "\n  properties: " << joined("properties") << '\n';
  Json by_reason = Json::object();
  for (const auto& item : listing["left_out"].items())
    by_reason[item.value().get<std::string>()].push_back(item.key());
  for (const auto& item : by_reason.items()) {
    std::cout << "  no "
              << absl::StrJoin(item.value().get<std::vector<std::string>>(),
                               " ")
              << ": " << item.key() << '\n';
  }
}

}  // namespace

absl::StatusOr<int> PrintCases(const Request& request) {
  OPSIEVE_ASSIGN_OR_RETURN(const std::vector<Unit> units,
                           SelectAloud(request.selection));
  for (const Unit& unit : units) {
    const SampleSequence samples(unit, request.seed.value_or(0));
    for (int64_t i = 0; i < request.cases && std::cout; ++i)
      std::cout << Compact(ToJson(samples[i].c)) << '\n';
  }
  if (std::cout.flush()) return 0;
  return UserError("cannot write to standard output");
}

absl::StatusOr<int> PrintOperators(const Request& request) {
  OPSIEVE_ASSIGN_OR_RETURN(const std::vector<Unit> units,
                           SelectAloud(request.selection));
  Json listings = Json::array();
  for (const Unit& unit : units) listings.push_back(Listing(unit));
  if (request.json) {
    std::cout << Pretty(listings);
  } else {
    for (const Json& listing : listings) PrintAsText(listing);
  }
  return 0;
}

}  // namespace opsieve
