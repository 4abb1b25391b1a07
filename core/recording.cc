#include "core/recording.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <memory>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// The most elements, of the widest dtype.
constexpr int64_t kMaxSideFileBytes = kMaxNumel * sizeof(Complex);

struct SideFile {
  std::pair<dev_t, ino_t> identity;
  std::string_view bytes;
};

// Mapped for good, so that workers inherit them.
std::map<std::string, SideFile, std::less<>>& SideFiles() {
  static absl::NoDestructor<std::map<std::string, SideFile, std::less<>>> files;
  return *files;
}

// Returns the name under which it is open.
absl::StatusOr<std::string> Open(const std::filesystem::path& path) {
  const auto fail = [&](std::string_view why) {
    return UserError("cannot read ", path.string(), ": ", why);
  };
  const int file =
      open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0)
    return fail(errno == ELOOP ? "it is a link" : std::strerror(errno));
  const absl::Cleanup close_file = [file] { close(file); };
  struct stat status;
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
    return fail("it is no plain file");
  if (status.st_size == 0) return fail("it is empty");
  if (status.st_size > kMaxSideFileBytes)
    return fail(absl::StrCat("it is past the limit of ",
                             kMaxSideFileBytes >> 30, " GiB"));
  const std::pair identity = {status.st_dev, status.st_ino};
  std::string name = path.filename();
  for (int other = 2; SideFiles().contains(name); ++other) {
    if (SideFiles()[name].identity == identity) return name;
    name = absl::StrCat(other, "-", path.filename().string());
  }
  void* data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (data == MAP_FAILED) return fail(std::strerror(errno));
  SideFiles()[name] = {
      identity,
      {static_cast<char*>(data), static_cast<size_t>(status.st_size)}};
  return name;
}

void Edit(Tensor& tensor, absl::FunctionRef<void(Recording&)> edit) {
  if (!tensor.fill.recording) return;
  auto edited = std::make_shared<Recording>(*tensor.fill.recording);
  edited->steps = edited->StepsFor(tensor);
  edit(*edited);
  tensor.fill.recording = std::move(edited);
}

}  // namespace

Dims Recording::StepsFor(const Tensor& tensor) const {
  Dims all(tensor.rank(), 0);
  std::copy_n(steps.rbegin(), std::min(steps.size(), all.size()), all.rbegin());
  return all;
}

std::string_view Recording::Bytes() const {
  const auto found = SideFiles().find(file);
  return found == SideFiles().end() ? "" : found->second.bytes;
}

Json RecordingToJson(const Tensor& tensor) {
  const Recording& recording = *tensor.fill.recording;
  Json json = {{"file", recording.file}};
  if (recording.dtype != tensor.dtype) json["dtype"] = Name(recording.dtype);
  if (tensor.fill.dtype) json["rounded_to"] = Name(*tensor.fill.dtype);
  if (recording.start != 0) json["start"] = recording.start;
  const Dims steps = recording.StepsFor(tensor);
  if (steps != ContiguousStrides(tensor.sizes))
    json["steps"] = std::vector<int64_t>(steps.begin(), steps.end());
  return json;
}

void ReadRecording(const JsonNode& node, Tensor& tensor) {
  node.AllowKeys({"file", "dtype", "rounded_to", "start", "steps"});
  Recording recording = {node["file"].String(), tensor.dtype};
  // The ending keeps a copy from replacing a finding's repro or report.
  if (!RE2::FullMatch(recording.file, R"(\w[\w-]*\.bin)"))
    node["file"].Fail("expected a name such as x.bin, with no folder");
  if (const auto dtype = node.Find("dtype"))
    recording.dtype = dtype->Named<DType>();
  if (const auto start = node.Find("start"))
    recording.start = start->Integer(0, kMaxExtent);
  for (const JsonNode& step : node.List("steps"))
    recording.steps.push_back(step.Integer(0, kMaxExtent));
  if (!node.Find("steps")) recording.steps = ContiguousStrides(tensor.sizes);
  if (recording.steps.size() != tensor.sizes.size())
    node["steps"].Fail("expected one for each dim");
  if (const auto dtype = node.Find("rounded_to"))
    tensor.fill.dtype = dtype->Named<DType>();
  tensor.fill.recording = std::make_shared<Recording>(std::move(recording));
}

absl::Status OpenSideFiles(const std::filesystem::path& folder, Case& c) {
  for (Tensor* tensor : c.tensors()) {
    if (!tensor->fill.recording) continue;
    const std::filesystem::path path = folder / tensor->fill.recording->file;
    OPSIEVE_ASSIGN_OR_RETURN(const std::string name, Open(path));
    Edit(*tensor, [&](Recording& recording) { recording.file = name; });
    const Recording& recording = *tensor->fill.recording;
    const Tensor window = {.sizes = tensor->sizes,
                           .strides = recording.steps,
                           .offset = recording.start};
    if (window.extent() >
        std::ssize(recording.Bytes()) / Info(recording.dtype).bytes)
      return UserError(path.string(), " is too short for its tensor");
  }
  return absl::OkStatus();
}

void CutRecording(int64_t dim, int64_t start, Tensor& tensor) {
  Edit(tensor, [&](Recording& r) { r.start += start * r.steps[dim]; });
}

void SqueezeRecording(int64_t dim, Tensor& tensor) {
  Edit(tensor, [&](Recording& r) { r.steps.erase(r.steps.begin() + dim); });
}

}  // namespace opsieve
