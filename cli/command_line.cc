#include "cli/command_line.h"

#include <sched.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "backends/python_host.h"
#include "engine/commands/commands.h"
#include "opsieve/version.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int kUsageError = 2;

int AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

void AddDuration(CLI::App& app, const std::string& flag,
                 absl::Duration& duration, const std::string& help) {
  const auto parse = [flag, &duration](const std::string& text) {
    double seconds;
    if (absl::SimpleAtod(text, &seconds) && !std::isnan(seconds)) {
      duration = absl::Seconds(seconds);
    } else if (!absl::ParseDuration(text, &duration)) {
      duration = absl::ZeroDuration();
    }
    if (duration > absl::ZeroDuration()) return;
    throw CLI::ValidationError(flag,
                               text + " is not a time such as 30s, 10m or 2h");
  };
  app.add_option_function<std::string>(flag, parse, help)
      ->type_name("TIME")
      ->default_str(absl::FormatDuration(duration));
}

// As CLI::Range(0.0, 1.0), which lets NaN through.
CLI::Validator Fraction() {
  const auto problem = [](const std::string& text) {
    double value;
    return absl::SimpleAtod(text, &value) && 0 <= value && value <= 1
               ? std::string()
               : text + " is not a number from 0 to 1";
  };
  return {problem, "0..1"};
}

void AddList(CLI::App& app, const char* flag, std::vector<std::string>& list,
             const char* type, const char* help) {
  app.add_option(flag, list, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->take_all();
}

// The flags that say which operators there are, and which of them are meant.
void AddOperators(CLI::App& app, Selection& selection) {
  AddList(app, "--op", selection.ops, "GLOB",
          "Operators, as in schemas: aten::add.Tensor, 'mylib::*'");
  AddList(app, "--load", selection.libraries, "LIB.so",
          "Custom operators, subjects, a plug-in or a shader's manifest");
  const auto add_modules = [&selection](const std::vector<std::string>& names) {
    for (const std::string& name : names)
      selection.libraries.push_back(absl::StrCat(kModulePrefix, name));
  };
  app.add_option_function<std::vector<std::string>>(
         "--import", add_modules, "Likewise, or a device, from Python")
      ->type_name("MODULE")
      ->allow_extra_args(false)
      ->take_all();
  AddList(app, "--samples", selection.samples, "PATH",
          "Case files or a captured workload, to make cases like");
}

void AddSelection(CLI::App& command, Selection& selection) {
  CLI::App& app = *command.add_option_group(
      "Selection", "What to test. Each may be repeated");
  AddList(app, "--backend", selection.backends, "NAME",
          "vulkan (the default), cpu (the default with --load), cuda, "
          "cuda-host, ...");
  AddOperators(app, selection);
  AddList(app, "--like", selection.likes, "OP",
          "The ATen operator that --op must act as: "
          "'aten::_softmax(dim=-1)'");
  AddList(app, "--dtype", selection.dtypes, "NAME",
          "float32, float16, int64, ...");
  AddList(app, "--layout", selection.layouts, "NAME",
          "contiguous, permuted, gapped, ...; buffer, texture3d, "
          "width, ...");
  AddList(app, "--domain", selection.domains, "CLAUSES",
          "What the kernel takes: 'rank=2, dim=-1, size[-1]%8=0'");
  AddList(app, "--property", selection.properties, "NAME",
          "agreement, errors, memory, ...; crash is always on");
  const auto parse_shard = [&selection](const std::string& text) {
    if (RE2::FullMatch(text, R"((\d+)/(\d+))", &selection.shard,
                       &selection.shards) &&
        1 <= selection.shard && selection.shard <= selection.shards) {
      return;
    }
    throw CLI::ValidationError("--shard", text + " is not a share such as 1/4");
  };
  app.add_option_function<std::string>("--shard", parse_shard,
                                       "This share of the operators")
      ->type_name("I/N");
}

void AddRunOptions(CLI::App& app, Request& request) {
  CampaignOptions& campaign = request.campaign;
  Precision& precision = request.selection.precision;
  app.add_option("--out", request.out,
                 "Where the corpus, findings and summary go")
      ->type_name("DIR");
  AddList(app, "--known", request.known, "FILE",
          "More known findings: a file, or a folder of findings");
  app.add_flag("--no-known", request.no_known,
               "Leave out the bundled known findings");
  AddDuration(app, "--timeout", campaign.timeout,
              "A call that takes longer hangs");
  app.add_option("--jobs", campaign.jobs, "Worker processes")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_option("--stop-after", campaign.stop_after,
                 "End the run at this many new findings")
      ->check(CLI::PositiveNumber.description(""));
  app.add_option("--device", campaign.backend.device,
                 "A Vulkan device, by index or part of its name");
  app.add_option("--isa", campaign.isa,
                 "Which of LibTorch's CPU kernels run; its own choice if unset")
      ->check(CLI::IsMember({"default", "avx2", "avx512"}));
  app.add_flag("--validate", campaign.backend.validate,
               "Run Vulkan under its validation layer");
  app.add_option("--relative-error", precision.relative,
                 "Error that the kernel's fast math adds")
      ->check(Fraction());
  app.add_option("--absolute-error", precision.absolute, "Likewise, near zero")
      ->check(Fraction());
  app.add_flag("--flushes-subnormals", precision.flushes_subnormals,
               "The kernel may treat subnormals as zero");
}

void AddRayOptions(CLI::App& app, RayOptions& ray) {
  CLI::Option* address =
      app.add_option("--ray", ray.address, "Run shards on this Ray cluster")
          ->type_name("ADDRESS");
  app.add_option("--ray-shards", ray.shards,
                 "How many; as many as fit if unset")
      ->check(CLI::Range(1, 1 << 16).description(""))
      ->needs(address);
  app.add_option("--ray-gpus", ray.gpus,
                 "GPUs for each shard; what the back end needs if unset")
      ->check(Fraction())
      ->needs(address);
}

void AddSeed(CLI::App& app, Request& request) {
  app.add_option("--seed", request.seed, "Where the random cases start")
      ->check(CLI::NonNegativeNumber.description(""));
}

CLI::Option* AddCaseCount(CLI::App& app, int64_t& cases, const char* help) {
  return app.add_option("--cases", cases, help)
      ->check(CLI::Range(int64_t{1}, INT64_MAX).description(""));
}

void AddCases(CLI::App& app, Request& request) {
  AddCaseCount(app, request.cases, "For each operator")->capture_default_str();
  AddSeed(app, request);
}

void AddImportOptions(CLI::App& app, Request& request) {
  AddOperators(app, request.selection);
  app.add_option("--out", request.out,
                 "A folder to give to --samples, instead of the bundled one")
      ->type_name("DIR");
  AddDuration(app, "--timeout", request.campaign.timeout,
              "A call that takes longer hangs");
}

void AddRunFolders(CLI::App& app, Request& request) {
  app.add_option("DIR", request.paths,
                 "The --out folders of runs, or a folder of such")
      ->required()
      ->take_all();
}

void AddReportOptions(CLI::App& app, Request& request) {
  AddRunFolders(app, request);
  app.add_option("--out", request.out, "Where the merged run goes")
      ->type_name("DIR")
      ->default_str(kDefaultReport);
  AddList(app, "--known", request.known, "FILE",
          "More known findings: a file, or a folder of findings");
}

void AddAcceptOptions(CLI::App& app, Request& request) {
  AddRunFolders(app, request);
  app.add_option_function<std::string>(
         "--known",
         [&request](const std::string& path) { request.known = {path}; },
         "The file to add them to, or a folder/ for one folder each")
      ->type_name("FILE")
      ->default_str(kDefaultBaseline);
}

// A Vulkan loader that is not the system's finds the drivers and layers that
// came with it only when told where they are.
void OfferLoadersOwnFiles() {
  for (const auto& [variable, folder] :
       {std::pair("VK_ADD_DRIVER_FILES", OPSIEVE_VULKAN_DATA "/icd.d"),
        std::pair("VK_ADD_LAYER_PATH",
                  OPSIEVE_VULKAN_DATA "/explicit_layer.d")}) {
    if (!std::string_view(folder).starts_with("/usr/share/") &&
        access(folder, R_OK) == 0)
      setenv(variable, folder, /*replace=*/0);
  }
}

int Complain(std::string_view problem) {
  std::cerr << "opsieve: " << absl::StrReplaceAll(problem, {{"\n", " "}})
            << '\n';
  return kUsageError;
}

}  // namespace

absl::StatusOr<Request> ParseRunFlags(const std::vector<std::string>& words) {
  OfferLoadersOwnFiles();
  Request request;
  CLI::App app;
  app.option_defaults()->take_last();
  AddSelection(app, request.selection);
  AddRunOptions(app, request);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return UserError(error.get_exit_code() == 0 ? app.help() : error.what());
  }
  return request;
}

int Main(int argc, char** argv) {
  OfferLoadersOwnFiles();
  Request request;
  request.campaign.jobs = AvailableCores();
  if (const char* program = std::getenv("OPSIEVE_PROGRAM"))
    request.program = program;
  absl::StatusOr<int> (*chosen)(const Request&) = nullptr;

  CLI::App app("Finds the smallest input on which a tensor kernel is wrong.",
               "opsieve");
  app.set_version_flag("--version", OPSIEVE_VERSION_STRING);
  app.require_subcommand(0, 1);
  app.option_defaults()->take_last();
  const auto bare_command = [&](const char* name, const char* help,
                                auto* function) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, function] {
      chosen = function;
    });
  };
  const auto command = [&](const char* name, const char* help, auto* function,
                           bool runs) -> CLI::App& {
    CLI::App& sub = bare_command(name, help, function);
    AddSelection(sub, request.selection);
    if (runs) AddRunOptions(sub, request);
    return sub;
  };
  CLI::App& fuzz =
      command("fuzz", "Run a coverage-guided campaign", Fuzz, true);
  AddDuration(fuzz, "--time", request.fuzz.time,
              "How long to look for new cases");
  AddSeed(fuzz, request);
  AddRayOptions(fuzz, request.ray);
  AddCaseCount(fuzz, request.fuzz.cases,
               "End once each operator has had this many, however long it "
               "takes unless --time is given")
      ->excludes("--ray");
  fuzz.add_flag("!--unguided", request.campaign.guided,
                "Count blocks, but do not steer by them");
  fuzz.add_flag("!--no-breakpoints", request.campaign.breakpoints,
                "Leave the code of uninstrumented libraries as it is");
  AddCases(
      command(
          "check",
          "Run a fixed number of cases; the same seed gives the same result",
          Check, true),
      request);
  command("replay", "Run stored cases", Replay, true)
      .add_option("PATH", request.paths,
                  "Case files, fuzzer inputs, or folders of either")
      ->required()
      ->take_all();
  command("minimize", "Shrink a failing case to a finding folder", Minimize,
          true)
      .add_option("PATH", request.paths, "A case file or a fuzzer input")
      ->required();
  command("prune", "Keep only the inputs that add to a corpus's coverage",
          Prune, true);
  AddCases(command("gen", "Print cases as JSON Lines", PrintCases, false),
           request);
  command("list", "Show operators, with their dtypes and properties",
          PrintOperators, false)
      .add_flag("--json", request.json, "As JSON");
  AddImportOptions(
      bare_command(
          "import-samples",
          "Learn generators from the OpInfo samples of the installed PyTorch",
          ImportSamples),
      request);
  AddReportOptions(
      bare_command("report", "Merge runs into one report", MergeRuns), request);
  AddAcceptOptions(
      bare_command("accept", "Add the findings of runs to the known ones",
                   Accept),
      request);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0
               ? app.exit(error)
               : Complain(absl::StrCat(error.what(), " (see --help)"));
  }
  if (chosen == nullptr)
    return Complain(
        "give a command: fuzz, check, replay, minimize or another (see "
        "--help)");
  request.ray.words.assign(argv + 1, argv + argc);
  // This machine's cores say nothing of a cluster's.
  if (fuzz.count("--jobs") > 0) request.ray.jobs = request.campaign.jobs;
  if (fuzz.count("--cases") > 0 && fuzz.count("--time") == 0)
    request.fuzz.time = absl::InfiniteDuration();
  const absl::StatusOr<int> findings = chosen(request);
  if (!findings.ok()) return Complain(findings.status().message());
  return *findings > 0 ? 1 : 0;
}

}  // namespace opsieve
