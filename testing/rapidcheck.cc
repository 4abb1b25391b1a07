#include "opsieve/rapidcheck.h"

#include <ostream>
#include <utility>

#include "backends/torch_values.h"
#include "core/case_json.h"
#include "core/case_text.h"
#include "core/transforms.h"
#include "engine/campaign/rapidcheck_gen.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

constexpr int64_t kMostValuesShown = 64;

// A unit, with what it points to if it is no subject's.
struct Source {
  Signature signature;
  Operator op;
  Unit unit;
};
using SharedSource = std::shared_ptr<const Source>;

template <typename T>
const T& Held(const Case& c, std::string_view name, const char* what) {
  const T* value = c.Find<T>(name);
  TORCH_CHECK(value != nullptr, "the case has no ", what, " \"", name, "\"");
  return *value;
}

// Such tensors take gigabytes of addresses, which only opsieve's own allocator
// leaves untouched.
void LeaveOutHuge(Limits& limits) {
  limits.layouts = OrAll(limits.layouts) - Layouts{Layout::kHuge};
}

absl::StatusOr<SharedSource> Finish(std::shared_ptr<Source> source) {
  Domain& domain = source->unit.target.domain;
  LeaveOutHuge(domain.all);
  for (auto& [name, limits] : domain.named) LeaveOutHuge(limits);
  OPSIEVE_RETURN_IF_ERROR(CheckFeasible(source->unit));
  return source;
}

absl::StatusOr<SharedSource> FromSignature(std::string_view text,
                                           std::string_view only_argument) {
  auto source = std::make_shared<Source>();
  OPSIEVE_ASSIGN_OR_RETURN(source->signature,
                           Signature::Parse(text, only_argument));
  source->op = OperatorOf(source->signature, "signature");
  source->unit.target.op = &source->op;
  source->unit.subject.op = source->op.name;
  source->unit.subject.backend = *FindBackend(kReferenceBackend);
  return Finish(std::move(source));
}

absl::StatusOr<SharedSource> FromSubject(const TestSubject& subject) {
  auto source = std::make_shared<Source>();
  OPSIEVE_ASSIGN_OR_RETURN(source->unit,
                           MakeUnit({}, kReferenceBackend, subject.name(), ""));
  return Finish(std::move(source));
}

rc::Gen<Arguments> CasesFrom(const absl::StatusOr<SharedSource>& source) {
  if (!source.ok()) {
    return [status = source.status()](const rc::Random&, int) {
      return rc::shrinkable::lambda([status]() -> Arguments {
        throw rc::GenerationFailure(
            absl::StrCat("opsieve: ", status.message()));
      });
    };
  }
  const auto is_valid = [](const Sample& sample) {
    return sample.c.expect.kind == Expect::kResult;
  };
  // Each value's shrinks keep the source alive through this.
  return rc::gen::map(
      rc::gen::suchThat(Samples((*source)->unit), is_valid),
      [kept = *source](Sample sample) {
        return Arguments(std::make_shared<const Case>(std::move(sample.c)));
      });
}

}  // namespace

bool Arguments::has(std::string_view name) const {
  const Value* value = case_->Find(name);
  return value != nullptr && !std::holds_alternative<None>(*value);
}

at::Tensor Arguments::tensor(std::string_view name) const {
  const auto& given = Held<Tensor>(*case_, name, "tensor");
  Tensor recipe = given;
  if (given.fill.regime == Regime::kUnwritten) {
    recipe.fill = {};
    recipe.values.assign(
        given.numel(),
        Cast(IsInexact(given.dtype) ? NAN : -INFINITY, given.dtype));
  } else if (!given.shares.empty()) {
    recipe.values = Elements(*case_, given);
  }
  return Materialize(recipe);
}

int64_t Arguments::integer(std::string_view name) const {
  return Held<int64_t>(*case_, name, "integer");
}

double Arguments::real(std::string_view name) const {
  const auto* whole = case_->Find<int64_t>(name);
  return whole ? static_cast<double>(*whole)
               : Held<double>(*case_, name, "real number");
}

bool Arguments::flag(std::string_view name) const {
  return Held<bool>(*case_, name, "bool");
}

std::vector<int64_t> Arguments::integers(std::string_view name) const {
  const auto& dims = Held<Dims>(*case_, name, "list of integers");
  return {dims.begin(), dims.end()};
}

std::string Arguments::json() const { return Pretty(ToJson(*case_)); }

std::ostream& operator<<(std::ostream& out, const Arguments& c) {
  return out << Describe(Spelled(*c.case_, kMostValuesShown));
}

namespace gen {

rc::Gen<at::Tensor> Tensors(std::string_view type) {
  return rc::gen::map(
      CasesFrom(FromSignature(type, "tensor")), [](const Arguments& c) {
        return c.has("tensor") ? c.tensor("tensor") : at::Tensor();
      });
}

rc::Gen<Arguments> Cases(std::string_view signature) {
  return CasesFrom(FromSignature(signature, ""));
}

rc::Gen<Arguments> Cases(const TestSubject& subject) {
  return CasesFrom(FromSubject(subject));
}

}  // namespace gen
}  // namespace opsieve

void at::showValue(const Tensor& tensor, std::ostream& out) {
  if (!tensor.defined()) return void(out << "None");
  const std::optional<opsieve::DType> dtype =
      opsieve::ToDType(tensor.scalar_type());
  if (!dtype || tensor.layout() != c10::kStrided)
    return void(out << tensor.toString());
  const opsieve::Dims sizes(tensor.sizes().begin(), tensor.sizes().end());
  opsieve::Tensor shown = {*dtype,
                           sizes,
                           {tensor.strides().begin(), tensor.strides().end()},
                           tensor.storage_offset()};
  const Tensor packed = tensor.cpu().clone(c10::MemoryFormat::Contiguous);
  const auto* data = static_cast<const std::byte*>(packed.const_data_ptr());
  for (int64_t i = 0; i < packed.numel(); ++i)
    shown.values.push_back(opsieve::Load(*dtype, data + i * packed.itemsize()));
  out << opsieve::Describe(shown);
}
