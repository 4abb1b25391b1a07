// Files as people save them, files past the limits, and files that ask for what
// no file may.

#include <sys/stat.h>

#include "absl/strings/str_replace.h"
#include "core/case_file.h"
#include "core/case_json.h"
#include "core/finding.h"
#include "gmock/gmock.h"
#include "tests/support/shader.h"

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kKnown = R"({"version": 1, "findings": [{
  "id": "strides", "backend": "cpu", "op": "buggy::neg",
  "property": ["agreement", "memory", "layout"], "symptom": ["values", "unwritten"],
  "when": [["self.contiguous = false"]]}]})";

std::string CaseOf(std::string_view op, std::string_view args) {
  return absl::StrCat(R"({"version": 1, "op": ")", op, R"(", "args": {)", args,
                      "}}");
}

std::string Neg(std::string_view keys) {
  return CaseOf("aten::neg",
                absl::StrCat(R"("self": {"dtype": "float32", )", keys, "}"));
}

std::string Repeated(std::string_view item, int count) {
  return absl::StrJoin(std::vector(count, item), ",");
}

std::string Refusal(const Words& arguments) {
  const Ran run = Opsieve(arguments);
  EXPECT_EQ(run.status, 2) << run.out;
  return run.err;
}

std::string RefusalOfCase(std::string_view text) {
  return Refusal({"replay", NewFile("x.json", text)});
}

std::string ErrorIn(std::string_view text) {
  return std::string(ParseCases(text).status().message());
}

std::string AsOnWindows(std::string_view text) {
  return "\xEF\xBB\xBF\r\n" + absl::StrReplaceAll(text, {{"\n", "\r\n\r\n"}});
}

TEST(Input, ReadsTheSameHoweverItsLinesEnd) {
  const std::string line = Neg(R"("sizes": [1], "values": [2])");
  const std::string clean = Compact(ToJson(ParseCases(line).value()[0]));
  const std::string two = line + "\n" + line + "\n";
  for (const std::string& text :
       {AsOnWindows(two), absl::StrReplaceAll(two, {{"\n", "\r"}}),
        AsOnWindows(line + "\n") + AsOnWindows(line), " \t\n" + two + " \n"}) {
    const std::vector<Case> cases = ParseCases(text).value();
    ASSERT_EQ(cases.size(), 2);
    EXPECT_EQ(Compact(ToJson(cases[1])), clean);
  }
  EXPECT_EQ(
      Compact(KnownFindingsToJson(*ParseKnownFindings(AsOnWindows(kKnown)))),
      Compact(KnownFindingsToJson(*ParseKnownFindings(kKnown))));
  EXPECT_THAT(ErrorIn(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(ErrorIn("\n\n{\n\"version\" 1}"), HasSubstr("line 4"));
}

// Every key of a file, each misspelt in its turn.
std::vector<std::pair<std::string, std::string>> Misspellings(
    const std::string& text) {
  std::vector<std::pair<std::string, std::string>> all;
  for (size_t end = text.find("\":"); end != std::string::npos;
       end = text.find("\":", end + 1)) {
    const size_t start = text.rfind('"', end - 1) + 1;
    all.emplace_back(text.substr(start, end - start) + "z",
                     std::string(text).insert(end, "z"));
  }
  return all;
}

TEST(Input, NamesEachMisspeltKey) {
  const std::string every_key =
      ReadFile(SourceFolder() / "tests/fuzz/seeds/every_key.json").value();
  const Json args = ParseJson(every_key).value()["args"];
  for (const auto& [key, text] : Misspellings(every_key)) {
    // Only the operator's schema knows its arguments.
    if (!args.contains(key.substr(0, key.size() - 1)))
      EXPECT_THAT(ErrorIn(text), HasSubstr(key));
  }
  for (const auto& [key, text] : Misspellings(std::string(kKnown)))
    EXPECT_THAT(ParseKnownFindings(text).status().message(), HasSubstr(key));
  EXPECT_THAT(ErrorIn(Neg(R"("sizes": [0], "sizes": [0])")),
              HasSubstr("\"sizes\" is given twice"));
}

TEST(Input, NamesTheFileOfAMisspeltKey) {
  EXPECT_THAT(RefusalOfCase(CaseOf("aten::neg", R"("slef": 1)")),
              AllOf(HasSubstr("x.json"), HasSubstr("slef")));
  EXPECT_THAT(Refusal({"check", "--op", "neg", "--known",
                       NewFile("k.json", R"({"versoin": 1})")}),
              AllOf(HasSubstr("k.json"), HasSubstr("versoin")));
  EXPECT_THAT(Refusal({"check", "--load",
                       ScaleShader({}, R"({"precision": {"ulp": 1}})")}),
              AllOf(HasSubstr("scale.json"), HasSubstr("\"ulp\"")));
}

TEST(Input, IsRefusedPastEachLimit) {
  const std::string ones = R"(, "fill": {"regime": "ones"})";
  const auto of_rank = [&](int rank) {
    return Neg(R"("sizes": [)" + Repeated("1", rank) + "]" + ones);
  };
  EXPECT_EQ(ErrorIn(of_rank(128)), "");
  EXPECT_THAT(ErrorIn(of_rank(129)), HasSubstr("past the limit of 128"));
  // Each element has a page of its own.
  EXPECT_EQ(ErrorIn(Neg(R"("sizes": [1000000], "strides": [1024])" + ones)),
            "");
  EXPECT_THAT(ErrorIn(Neg(R"("sizes": [1100000], "strides": [1024])" + ones)),
              HasSubstr("4 GiB of storage"));
  EXPECT_EQ(ErrorIn(Neg(R"("sizes": [2, 9000000], "strides": [9000000000, 1])" +
                        ones)),
            "");
  EXPECT_THAT(ErrorIn(CaseOf("aten::cat", R"("tensors": {"tensors": [)" +
                                              Repeated("null", 20000) + "]}")),
              HasSubstr("16384 tensors"));
  std::string keys = R"("a": 0)";
  for (int i = 0; i < 5000; ++i) absl::StrAppend(&keys, ", \"", i, "\": 0");
  EXPECT_THAT(ErrorIn(CaseOf("x", keys)), HasSubstr("4096 keys"));
  const Path large = NewFile("x.json", "{");
  std::filesystem::resize_file(large, kMaxFileBytes + 1);
  for (const Words& command : {Words{"replay", large},
                               {"check", "--op", "neg", "--known", large},
                               {"check", "--load", large}})
    EXPECT_THAT(Refusal(command), HasSubstr("past the limit of 64 MiB"));
}

TEST(Input, ReachesOnlyWithinASideFileOfItsOwnFolder) {
  const Path secret = NewFile("secret.bin", "12345678");
  const Path folder = NewFile("short.bin", "12345678").parent_path();
  std::filesystem::create_symlink(secret, folder / "link.bin");
  ASSERT_EQ(mkfifo((folder / "pipe.bin").c_str(), 0600), 0);
  ASSERT_TRUE(WriteFile(folder / "huge.bin", "").ok());
  std::filesystem::resize_file(folder / "huge.bin", int64_t{3} << 30);
  const std::pair<Json, std::string> attempts[] = {
      {{{"file", secret.string()}}, "with no folder"},
      {{{"file", relative(secret, folder).string()}}, "with no folder"},
      {{{"file", "link.bin"}}, "it is a link"},
      {{{"file", "pipe.bin"}}, "no plain file"},
      {{{"file", "huge.bin"}}, "past the limit of 2 GiB"},
      {{{"file", "short.bin"}, {"start", 1}}, "too short"},
      {{{"file", "short.bin"}, {"steps", {2}}}, "too short"},
      {{{"file", "short.bin"}, {"steps", {-1}}}, "out of range"},
      {{{"file", "short.bin"}, {"dtype", "float64"}}, "too short"}};
  for (const auto& [data, error] : attempts) {
    ASSERT_TRUE(WriteFile(folder / "x.json",
                          Neg(R"("sizes": [2], "data": )" + Compact(data)))
                    .ok());
    EXPECT_THAT(Refusal({"replay", folder / "x.json"}), HasSubstr(error));
  }
}

TEST(Input, CannotCallWhatTouchesFilesOrWhatNobodyLoaded) {
  for (const char* op :
       {"aten::from_file", "aten::from_file.out", "aten::save"})
    EXPECT_THAT(RefusalOfCase(CaseOf(op, "")), HasSubstr("touches files"));
  EXPECT_THAT(Refusal({"replay", NewFile("input",
                                         "opsieve-choices-1\tcpu\t"
                                         "aten::from_file\t\n")}),
              HasSubstr("touches files"));
  EXPECT_THAT(Refusal({"replay", "--load", Library("buggy"),
                       NewFile("x.json", R"({"version": 1, "op": "buggy::neg",
                                     "like": "aten::from_file", "args": {}})")}),
              HasSubstr("from_file"));
  // It makes a view, and checks no bounds.
  EXPECT_THAT(RefusalOfCase(R"({"version": 1, "args": {},
      "op": "inductor::_reinterpret_tensor", "like": "aten::new_empty_strided"})"),
              HasSubstr("may call only"));
}

TEST(Input, AManifestsReferenceCannotTouchFiles) {
  const Path target = NewFolder() / "written";
  for (const char* code :
       {"torch.save(x, '$'); x", "torch.ops.aten.save(1, '$'); x",
        "f = torch.save\nif n > 0:\n  f(x, '$')\nx",
        "x + from_file('$', True, 1)"}) {
    const Json keys = {
        {"reference", absl::StrReplaceAll(code, {{"$", target.string()}})}};
    EXPECT_THAT(Refusal({"check", "--load", ScaleShader({}, Compact(keys))}),
                HasSubstr("touches files"))
        << code;
  }
  EXPECT_FALSE(Exists(target));
}

}  // namespace
}  // namespace opsieve::test
