#include "engine/manifest/variants.h"

#include <cstring>
#include <map>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "kernels/vulkan/runtime/compiler.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

using kernels::vulkan::SourceFile;
using Defines = std::map<std::string, std::string>;

constexpr size_t kMaxVariants = 64;

// In the order of DType. GLSL stores neither bfloat16 nor bool as such.
constexpr const char* kGlslTypes[] = {
    "float", "double",  "float16_t", "uint16_t", "int64_t",
    "int",   "int16_t", "int8_t",    "uint8_t",  "uint8_t",
    "vec2",  "dvec2",   "f16vec2"};

// The tensor that picks this one's dtype. Null for the main dtype.
const Signature::Argument* OwnerOfDType(const Signature& signature,
                                        const Signature::Argument& tensor) {
  if (!tensor.dtypes.empty()) return &tensor;
  return tensor.dtype_of.empty()
             ? nullptr
             : OwnerOfDType(signature,
                            *signature.FindArgument(tensor.dtype_of));
}

std::vector<Variant> WithEachDType(const std::vector<Variant>& variants,
                                   const Signature& signature,
                                   const Signature::Argument& tensor) {
  std::vector<Variant> more;
  for (const Variant& variant : variants) {
    for (const DType dtype : DTypesIn(variant, signature, tensor).values())
      more.emplace_back(variant).dtypes[tensor.name] = dtype;
  }
  return more;
}

absl::StatusOr<SourceFile> ReadGlsl(const Path& path) {
  OPSIEVE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  ShaderSources().insert(path);
  return SourceFile{path.lexically_normal(),
                    std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"))};
}

// Beside the file that asks for it, or else in one of the folders.
absl::StatusOr<SourceFile> FindInclude(std::string_view name, const Path& from,
                                       std::vector<Path> folders) {
  folders.insert(folders.begin(), from.parent_path());
  for (const Path& folder : folders) {
    if (std::error_code error; std::filesystem::exists(folder / name, error))
      return ReadGlsl(folder / name);
  }
  return UserError("no such file as ", name,
                   " beside it or in a folder of \"include\"");
}

absl::StatusOr<std::vector<uint32_t>> Code(const Path& path,
                                           const Defines& defines,
                                           const std::vector<Path>& folders) {
  OPSIEVE_ASSIGN_OR_RETURN(const SourceFile file, ReadGlsl(path));
  const std::string& bytes = file.text;
  if (path.extension() == ".spv" || bytes.starts_with("\x03\x02\x23\x07")) {
    if (!defines.empty() || !folders.empty())
      return UserError(file.name,
                       " is SPIR-V, which takes no \"defines\" or \"include\"");
    if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0)
      return UserError(file.name, " is not SPIR-V: it has ", bytes.size(),
                       " bytes");
    std::vector<uint32_t> code(bytes.size() / sizeof(uint32_t));
    std::memcpy(code.data(), bytes.data(), bytes.size());
    return code;
  }
  // glslang would take it for GLSL 1.10, and print pages of its own errors.
  if (!RE2::PartialMatch(bytes, R"(#\s*version\b)"))
    return UserError(file.name, " is not GLSL: it has no #version line");
  auto code = kernels::vulkan::CompileGlsl(
      file, defines, [&](std::string_view name, std::string_view from) {
        return FindInclude(name, from, folders);
      });
  if (code.ok()) return code;
  return UserError(file.name, " does not compile",
                   defines.empty() ? "" : " with ",
                   absl::StrJoin(defines, " ", absl::PairFormatter("=")), ":\n",
                   absl::StripTrailingAsciiWhitespace(code.status().message()));
}

}  // namespace

std::set<Path>& ShaderSources() {
  static absl::NoDestructor<std::set<Path>> files;
  return *files;
}

const Signature::Argument& ReadTensor(const JsonNode& node,
                                      const Signature& signature) {
  const Signature::Argument* argument = signature.FindArgument(node.String());
  if (argument == nullptr || argument->kind != Signature::Kind::kTensor)
    node.Fail(
        absl::StrCat("the signature has no tensor \"", node.String(), "\""));
  return *argument;
}

DTypes DTypesIn(const Variant& variant, const Signature& signature,
                const Signature::Argument& tensor) {
  const Signature::Argument* owner = OwnerOfDType(signature, tensor);
  for (const auto& [name, dtype] : variant.dtypes) {
    if (OwnerOfDType(signature, *signature.FindArgument(name)) == owner)
      return {dtype};
  }
  return owner != nullptr ? owner->dtypes : signature.MainDTypes();
}

std::vector<Variant> ReadVariants(const JsonNode& root, const Path& folder,
                                  const Signature& signature) {
  std::vector<Variant> variants(1);
  Defines defines;
  Defines typed;  // The tensor that each follows.
  for (const auto& [name, value] : Members(root.Find("defines"))) {
    if (!RE2::FullMatch(name, R"([A-Za-z_]\w*(\([\w, ]*\))?)"))
      value.Fail("this is no name for a macro");
    if (!value.json().is_object()) {
      defines[name] = value.json().is_number() || value.json().is_boolean()
                          ? Compact(value.json())
                          : value.String();
      continue;
    }
    value.AllowKeys({"type_of"});
    const Signature::Argument& tensor = ReadTensor(value["type_of"], signature);
    typed[name] = tensor.name;
    variants = WithEachDType(variants, signature, tensor);
    if (variants.size() > kMaxVariants)
      value.Fail(absl::StrCat("the dtypes make more than ", kMaxVariants,
                              " variants"));
  }
  std::vector<Path> folders;
  for (const JsonNode& item : root.List("include")) {
    if (std::error_code error; !std::filesystem::is_directory(
            folders.emplace_back(folder / item.String()), error))
      item.Fail(absl::StrCat("there is no folder ", folders.back().string()));
  }
  const JsonNode shader = root["shader"];
  const Path path = (folder / shader.String()).lexically_normal();
  const std::string entry = root.Find("entry") ? root.Text("entry") : "main";
  for (Variant& variant : variants) {
    for (const auto& [name, tensor] : typed)
      defines[name] = kGlslTypes[static_cast<int>(variant.dtypes[tensor])];
    absl::StatusOr<Program> program = Program::Create(
        path, shader.Unwrap(Code(path, defines, folders)), entry);
    if (!program.ok())
      shader.Fail(
          absl::StrCat(path.string(), ": ", program.status().message()));
    variant.program = *std::move(program);
  }
  return variants;
}

}  // namespace opsieve
