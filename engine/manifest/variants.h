// Gets a manifest's shader, once for each choice of dtypes that its defines
// follow.

#ifndef OPSIEVE_ENGINE_MANIFEST_VARIANTS_H_
#define OPSIEVE_ENGINE_MANIFEST_VARIANTS_H_

#include <set>
#include <string>
#include <vector>

#include "engine/manifest/manifest.h"

namespace opsieve {

// Reads "shader", "entry", "defines" and "include". Only the variants' dtypes
// and programs are set.
std::vector<Variant> ReadVariants(const JsonNode& root, const Path& folder,
                                  const Signature& signature);

// The tensor argument that the node names.
const Signature::Argument& ReadTensor(const JsonNode& node,
                                      const Signature& signature);

// What a tensor's dtype may be when this variant runs.
DTypes DTypesIn(const Variant& variant, const Signature& signature,
                const Signature::Argument& tensor);

// The shaders that manifests have read so far, and all that those include.
std::set<Path>& ShaderSources();

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_MANIFEST_VARIANTS_H_
