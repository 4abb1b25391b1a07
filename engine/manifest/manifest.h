// A JSON file that makes a subject of a compute shader.
// docs/reference/shaders.md gives the format.

#ifndef OPSIEVE_ENGINE_MANIFEST_MANIFEST_H_
#define OPSIEVE_ENGINE_MANIFEST_MANIFEST_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "backends/shader/program.h"
#include "core/json.h"
#include "engine/folder/files.h"
#include "generators/signature/signature.h"
#include "opsieve/opsieve.h"

namespace opsieve {

inline constexpr std::string_view kShaderBackend = "shader";

// What goes into one scalar of the shader's.
struct Assignment {
  std::string key;  // Where the manifest has it: "push.rows".
  Field field;
  Expression value;
};

struct BlockValues {
  uint32_t bytes = 0;
  std::vector<Assignment> scalars;
};

// The shader as it is compiled for some dtypes, and what it is given.
struct Variant {
  std::map<std::string, DType> dtypes;  // Of the tensors that defines follow.
  Program program;
  std::map<BindingId, std::string> tensors;
  std::map<BindingId, BlockValues> blocks;
  BlockValues push;
  std::map<uint32_t, Assignment> constants;
};

struct Manifest {
  // Compiles the shader, and checks the rest against it. Paths start at the
  // folder of `file`. Errors name the key.
  static absl::StatusOr<Manifest> Read(const Json& json, const Path& file);

  SubjectSpec spec;
  // With the names of `lets` as further variables.
  Signature signature;
  std::vector<std::pair<std::string, Expression>> lets;
  std::vector<Expression> grid;
  std::vector<Variant> variants;
  // The tensors whose offset the shader is told. Others are bound from there.
  std::set<std::string> told_offsets;
  Precision precision;
  bool takes_non_finite = false;
  bool may_overread = false;
};

// In the file's order. None if the object is absent.
std::vector<std::pair<std::string, JsonNode>> Members(
    const std::optional<JsonNode>& object);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_MANIFEST_MANIFEST_H_
