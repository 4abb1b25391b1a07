#include "engine/reports/report.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/case_text.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr std::string_view kReplayLabel = "Replay: ";

std::string MismatchTable(const Failure& failure) {
  if (failure.mismatches.empty()) return "";
  const auto* dtype = std::get_if<DType>(&failure.expected);
  const auto text = [&](const Number& number) {
    // The reference has more digits than the result could.
    if (dtype == nullptr) return ToText(number);
    const DType shown = Widest(*dtype) == *dtype ? *dtype
                        : IsComplex(*dtype)      ? DType::kComplex64
                                                 : DType::kFloat32;
    const Number rounded = Cast(number, shown);
    return std::isinf(std::abs(AsComplex(rounded))) ? ToText(number)
                                                    : ToText(rounded, shown);
  };
  const auto row = [](const auto&... cells) {
    return absl::StrFormat("  %-12s %-15s %-15s %s\n", cells...);
  };
  if (failure.symptom == Symptom::kUnwritten) {
    return absl::StrCat(
        "\nFirst unwritten: ", DimsToText(failure.mismatches[0].index), "\n");
  }
  std::string table = "\n" + row("index", "expected", "got", "allowed");
  for (const Mismatch& m : failure.mismatches) {
    table += row(DimsToText(m.index), text(m.expected), text(m.got),
                 absl::StrFormat("%.2g", m.allowed));
  }
  return table;
}

std::string AlsoLines(const Entry& entry, size_t first) {
  std::string text;
  for (size_t i = first; i < entry.shown.size(); ++i) {
    const auto& [finding, diagnosis] = entry.shown[i];
    absl::StrAppend(&text, "Also (", CaseFileName(i),
                    "): ", diagnosis->failure.message, ", with ",
                    InWords(finding.when[0]), "\n");
  }
  return text;
}

std::string Needs(const Entry& entry) {
  const Diagnosis& first = entry.diagnosis();
  std::string text;
  if (first.flaky())
    absl::StrAppend(&text, "Flaky: it failed in ", first.failures, " of ",
                    first.runs, " runs.\n");
  if (const auto& explanation = first.explanation) {
    absl::StrAppend(&text, "Needs: ", InWords(explanation->condition), "\n");
    if (!explanation->irrelevant.empty()) {
      absl::StrAppend(&text, "Does not matter: ",
                      absl::StrJoin(explanation->irrelevant, ", "), "\n");
    }
  }
  return text + AlsoLines(entry, 1);
}

// From the finding, since it may be that of an earlier run.
std::vector<std::string> WithIsa(std::span<const std::string> replay,
                                 const std::string& isa) {
  std::vector<std::string> words(replay.begin(), replay.end());
  if (!isa.empty() && words.size() > 1 && words[1] == "replay")
    words.insert(words.begin() + 2, {"--isa", isa});
  return words;
}

}  // namespace

std::string CaseFileName(size_t i) {
  return i == 0 ? "case.json" : absl::StrCat("case-", i + 1, ".json");
}

std::string Headline(const Entry& entry) {
  const Failure& failure = entry.failure();
  return absl::StrReplaceAll(
      absl::StrCat(entry.first_op, " on ", entry.finding().backend, ": ",
                   Name(failure.property), ": ", failure.message),
      {{"\n", " "}});
}

std::string Report(const Entry& entry, std::span<const std::string> replay) {
  const Diagnosis& diagnosis = entry.diagnosis();
  const Failure& failure = diagnosis.failure;
  std::string text = absl::StrCat(
      Headline(entry), "\n\n",
      Describe(failure.run ? failure.run->call : diagnosis.c), "\n");
  if (failure.stage == Stage::kReference) {
    absl::StrAppend(&text, "as the reference for ", diagnosis.c.op, " on ",
                    diagnosis.c.backend, "\n");
  } else if (!diagnosis.c.like.empty() && entry.unit->subject.binding) {
    const std::vector<std::string> renamings =
        entry.unit->subject.binding->Renamings();
    absl::StrAppend(&text, "like ", diagnosis.c.like,
                    renamings.empty() ? "" : ", with ",
                    absl::StrJoin(renamings, ", "), "\n");
  }
  if (failure.run && failure.run->options.backward)
    text += "and its backward\n";
  text += MismatchTable(failure);
  if (!failure.detail.empty())
    absl::StrAppend(&text, "\n",
                    absl::StripTrailingAsciiWhitespace(failure.detail), "\n");
  absl::StrAppend(&text, "\n", Needs(entry));
  if (failure.symptom == Symptom::kRefused &&
      !entry.unit->subject.is_libtorch()) {
    absl::StrAppend(
        &text, "If the kernel is not meant to take this, say so ",
        entry.unit->subject.signature ? "in its signature" : "with --domain",
        ".\n");
  }
  if (!diagnosis.isa.empty())
    absl::StrAppend(&text, "Found with --isa ", diagnosis.isa, ".\n");
  if (!replay.empty()) {
    absl::StrAppend(&text, kReplayLabel,
                    ShellCommand(WithIsa(replay, diagnosis.isa)), "\n");
  }
  return Printable(std::move(text));
}

ReportParts SplitReport(std::string_view report) {
  ReportParts parts;
  std::tie(parts.headline, parts.body) =
      std::pair<std::string_view, std::string_view>(
          absl::StrSplit(report, absl::MaxSplits('\n', 1)));
  const size_t last = parts.body.rfind(absl::StrCat("\n", kReplayLabel));
  if (last != std::string_view::npos) {
    parts.replay = absl::StripAsciiWhitespace(
        parts.body.substr(last + 1 + kReplayLabel.size()));
  }
  parts.body = absl::StripAsciiWhitespace(parts.body.substr(0, last));
  return parts;
}

std::string MovedReport(std::string_view report, const Entry& entry,
                        size_t first_added, const Path& case_file) {
  // A word, quoted or not, with the path alone or as a variable's value.
  static constexpr LazyRE2 kCaseWord = {
      R"((?s)(.*? )(?:'(\w+=)?(?:[^']|'\\'')*findings/[^/]+/case\.json'|)"
      R"((\w+=)?[^ ']*findings/[^/]+/case\.json)( .*|))",
      RE2::Latin1};
  const ReportParts parts = SplitReport(report);
  std::string replay(parts.replay);
  std::string before, quoted_variable, variable, after;
  if (RE2::FullMatch(parts.replay, *kCaseWord, &before, &quoted_variable,
                     &variable, &after)) {
    const std::string word = quoted_variable + variable + case_file.string();
    replay = absl::StrCat(before, ShellCommand({&word, 1}), after);
  }
  return Printable(absl::StrCat(
      parts.headline, "\n\n", parts.body, "\n", AlsoLines(entry, first_added),
      replay.empty() ? "" : absl::StrCat(kReplayLabel, replay, "\n")));
}

std::string InWords(const Condition& condition) {
  const auto append = [](std::string* out, const Clause& clause) {
    *out += clause.ToString();
  };
  return condition.empty() ? "nothing in particular"
                           : absl::StrJoin(condition, " and ", append);
}

std::string Printable(std::string text) {
  RE2::GlobalReplace(&text, R"([\x00-\x08\x0b-\x1f\x7f-\x9f])", "?");
  return text;
}

std::string ShellCommand(std::span<const std::string> words) {
  return absl::StrJoin(
      words, " ", [](std::string* out, const std::string& word) {
        const bool plain = RE2::FullMatch(word, R"([\w@%+=:,./-]+)");
        *out += plain ? word
                      : absl::StrCat(
                            "'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}),
                            "'");
      });
}

}  // namespace opsieve
