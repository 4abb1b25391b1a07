// Parses expressions, with Python's precedence.

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "generators/signature/expression.h"

namespace opsieve {
namespace {

constexpr int kDeepestNesting = 32;

constexpr std::pair<std::string_view, size_t> kArities[] = {
    {"min", 2}, {"max", 2},  {"ceil_div", 2}, {"pow", 2},   {"abs", 1},
    {"len", 1}, {"sqrt", 1}, {"log2", 1},     {"float", 1}, {"int", 1}};
constexpr std::string_view kAttributes[] = {
    "size", "stride", "offset", "rank", "numel", "itemsize", "given"};

class Reader {
 public:
  explicit Reader(Scanner& scanner) : scanner_(scanner) {}

  Expression Conditional() {
    return Nested([&] {
      Expression value = Chain({"or"}, &Reader::Conjunction);
      if (!scanner_.Take("if")) return value;
      Expression condition = Chain({"or"}, &Reader::Conjunction);
      scanner_.Expect("else");
      return Apply("if",
                   {std::move(condition), std::move(value), Conditional()});
    });
  }

  Expression Membership(const Expression& item) {
    if (scanner_.Take("{")) {
      Expression any = Apply("in", {item});
      ReadList(any.operands, "}");
      return any;
    }
    const std::string_view opening = TakeAny({"[", "("});
    if (opening.empty()) scanner_.FailExpecting("[low, high] or {a, b}");
    Expression low = Conditional();
    scanner_.Expect(",");
    Expression high = Conditional();
    const std::string_view closing = TakeAny({"]", ")"});
    if (closing.empty()) scanner_.FailExpecting("\"]\" or \")\"");
    return Apply("and",
                 {Apply(opening == "[" ? ">=" : ">", {item, std::move(low)}),
                  Apply(closing == "]" ? "<=" : "<", {item, std::move(high)})});
  }

 private:
  template <typename Read>
  Expression Nested(const Read& read) {
    const absl::Cleanup leave = [&] { --depth_; };
    if (++depth_ <= kDeepestNesting) return read();
    scanner_.Fail(scanner_.position(), "it is nested too deeply");
    return {};
  }

  std::string_view TakeAny(std::initializer_list<std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (scanner_.Take(token)) return token;
    }
    return "";
  }

  void ReadList(std::vector<Expression>& list, std::string_view closing) {
    do {
      list.push_back(Conditional());
    } while (scanner_.Take(","));
    scanner_.Expect(closing);
  }

  Expression Chain(std::initializer_list<std::string_view> operators,
                   Expression (Reader::*operand)()) {
    Expression left = (this->*operand)();
    for (std::string_view op; !(op = TakeAny(operators)).empty();) {
      Expression both = Apply(op, {});
      both.operands.push_back(std::move(left));
      both.operands.push_back((this->*operand)());
      left = std::move(both);
    }
    return left;
  }

  Expression Conjunction() { return Chain({"and"}, &Reader::Comparison); }

  Expression Comparison() {
    if (scanner_.Take("not"))
      return Nested([&] { return Apply("not", {Comparison()}); });
    const std::initializer_list<std::string_view> relations = {
        "==", "=", "!=", "<=", ">=", "<", ">"};
    Expression left = Sum();
    const size_t position = scanner_.position();
    const bool is_member = scanner_.Take("in");
    const std::string_view relation = is_member ? "" : TakeAny(relations);
    if (!is_member && relation.empty()) return left;
    const auto compare = [](std::string_view op, const Expression& a,
                            const Expression& b) {
      return Apply(op == "=" ? "==" : op, {a, b});
    };
    // These forms repeat an operand, so nesting them would grow without bound.
    const auto check_repeatable = [&](const Expression& operand) {
      if (HasCondition(operand))
        scanner_.Fail(position, "a condition cannot have a range");
    };
    if (is_member) {
      check_repeatable(left);
      return Membership(left);
    }
    const Expression middle = Sum();
    const std::string_view second = TakeAny(relations);
    if (second.empty()) return compare(relation, left, middle);
    check_repeatable(middle);
    return Apply("and", {compare(relation, left, middle),
                         compare(second, middle, Sum())});
  }

  static bool HasCondition(const Expression& e) {
    return e.Is("and") || std::ranges::any_of(e.operands, HasCondition);
  }

  Expression Sum() { return Chain({"+", "-"}, &Reader::Term); }
  Expression Term() { return Chain({"*", "//", "/", "%"}, &Reader::Factor); }

  Expression Factor() {
    if (scanner_.Take("-"))
      return Nested([&] { return Apply("-", {{}, Factor()}); });
    if (scanner_.Take("(")) {
      Expression inner = Conditional();
      scanner_.Expect(")");
      return inner;
    }
    if (const std::optional<Number> number = scanner_.TakeNumber())
      return {.constant = *number};
    if (!TakeAny({"True", "true"}).empty()) return {.constant = true};
    if (!TakeAny({"False", "false"}).empty()) return {.constant = false};
    Expression named = {.kind = Expression::Kind::kVariable,
                        .position = scanner_.position()};
    named.name = scanner_.TakeName();
    if (named.name.empty()) scanner_.FailExpecting("a name or a number");
    if (scanner_.Take("("))
      ReadCall(named);
    else if (scanner_.Take("."))
      ReadAttribute(named);
    return named;
  }

  void ReadCall(Expression& call) {
    call.kind = Expression::Kind::kCall;
    const auto* known = std::ranges::find(
        kArities, call.name, &std::pair<std::string_view, size_t>::first);
    if (known == std::end(kArities))
      return scanner_.Fail(call.position, "there is no function " + call.name);
    ReadList(call.operands, ")");
    if (call.operands.size() != known->second) {
      scanner_.Fail(call.position,
                    absl::StrCat(call.name, " takes ", known->second,
                                 known->second == 1 ? " value" : " values"));
    }
  }

  void ReadAttribute(Expression& e) {
    e.kind = Expression::Kind::kAttribute;
    if (!std::ranges::contains(kAttributes, scanner_.Peek()))
      scanner_.FailExpecting("one of " + absl::StrJoin(kAttributes, ", "));
    e.attribute = scanner_.TakeName();
    if (e.attribute != "size" && e.attribute != "stride") return;
    const bool as_call = scanner_.Take("(");
    if (!as_call) scanner_.Expect("[");
    e.operands.push_back(Conditional());
    scanner_.Expect(as_call ? ")" : "]");
  }

  Scanner& scanner_;
  int depth_ = 0;
};

}  // namespace

Expression ReadExpression(Scanner& scanner) {
  return Reader(scanner).Conditional();
}

Expression ReadMembership(Scanner& scanner, const Expression& item) {
  return Reader(scanner).Membership(item);
}

}  // namespace opsieve
