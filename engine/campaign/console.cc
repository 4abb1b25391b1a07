#include "engine/campaign/console.h"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "absl/strings/str_format.h"
#include "engine/reports/report.h"
#include "engine/reports/summary.h"

namespace opsieve {

namespace option = indicators::option;

Console::Console(const Ledger& ledger, const OutFolder* out)
    : ledger_(ledger), out_(out), start_(Now()), last_line_(start_) {
  if (isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{10},
                                                   option::Stream{std::cerr});
}

Console::~Console() { Print(""); }

void Console::Print(std::string_view text) {
  if (bar_) std::cerr << "\r\033[K";
  std::cout << Printable(std::string(text)) << std::flush;
}

void Console::OnProgress(double fraction, int64_t cases, size_t in_triage) {
  const absl::Duration elapsed = Now() - start_;
  const double seconds = absl::ToDoubleSeconds(elapsed);
  timeline_.Add({seconds, cases, ledger_.CountNew()});
  // Lines thin out, so that the log of a long run stays short.
  if (!bar_ && Now() - last_line_ < std::max(absl::Seconds(5), elapsed / 10))
    return;
  last_line_ = Now();
  const std::string status = absl::StrFormat(
      "%.0f s, %s cases, %s/s, %d new%s", seconds, WithCommas(cases),
      WithCommas(static_cast<int64_t>(static_cast<double>(cases) /
                                      std::max(seconds, 0.1))),
      ledger_.CountNew(),
      in_triage == 0 ? "" : absl::StrCat(", ", in_triage, " in triage"));
  if (!bar_) {
    std::cerr << absl::StrFormat("%3.0f%% %s\n", 100 * fraction, status);
    return;
  }
  bar_->set_option(option::PostfixText{status});
  // A full bar would end its line.
  bar_->set_progress(std::min<size_t>(99, static_cast<size_t>(100 * fraction)));
}

absl::Status Console::OnFinding(const Entry& entry) {
  if (entry.hits == 1) Print(absl::StrCat("Found ", Headline(entry), "\n"));
  return out_ ? out_->Save(entry) : absl::OkStatus();
}

void Console::OnFailingFile(const std::string& source, const Entry& entry) {
  Print(absl::StrCat(source, entry.known() ? ": known finding " : ": fails as ",
                     entry.finding().id, "\n"));
}

absl::Status Console::OnUnconfirmed(const Incident& incident) {
  if (out_ == nullptr) return absl::OkStatus();
  OPSIEVE_ASSIGN_OR_RETURN(const Path file,
                           out_->SaveUnconfirmed(incident.sample.c));
  Print(absl::StrCat("Not yet confirmed (", incident.failure.message,
                     "); minimize ", file.string(), "\n"));
  return absl::OkStatus();
}

}  // namespace opsieve
