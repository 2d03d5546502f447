#include "graph/expressions/formula.hpp"

#include "base/names.hpp"
#include "graph/expressions/instruction.hpp"

namespace lissom {
namespace {

using Op = Instruction;

struct Operator {
  std::string_view spelling;
  Op::Operation operation;
  int precedence = 0;
};

constexpr int not_precedence = 3, sign_precedence = 7;
constexpr Operator binary_operators[] = {
    {"or", Op::logical_or, 1},  {"||", Op::logical_or, 1}, {"and", Op::logical_and, 2},
    {"&&", Op::logical_and, 2}, {"<=", Op::less_equal, 4}, {">=", Op::greater_equal, 4},
    {"==", Op::equal, 4},       {"!=", Op::not_equal, 4},  {"<", Op::less, 4},
    {">", Op::greater, 4},      {"+", Op::add, 5},         {"-", Op::subtract, 5},
    {"*", Op::multiply, 6},     {"/", Op::divide, 6}};
constexpr Operator functions[] = {{"min", Op::min}, {"max", Op::max},   {"clamp", Op::clamp},
                                  {"abs", Op::abs}, {"sqrt", Op::sqrt}, {"sin", Op::sin},
                                  {"cos", Op::cos}, {"lerp", Op::mix},  {"if", Op::choose}};

constexpr std::pair<std::string_view, Reading::Kind> reading_functions[] = {
    {"curve", Reading::curve},
    {"in_span", Reading::span},
    {"sync_phase", Reading::sync_phase},
    {"montage_weight", Reading::montage_weight},
    {"in_state", Reading::state}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z') ||
         (letter & 0x80) != 0;
}

/// Precedence climbing. After the first error it sees only the end of the text, and so unwinds.
class Parser {
 public:
  Parser(std::string_view text, bool has_state_clock, Vocabulary& vocabulary, Arena& arena)
      : text_(text), has_state_clock_(has_state_clock), vocabulary_(vocabulary), arena_(arena) {}

  Result<Expression> parse() {
    expression(0);
    if (peek() != '\0' || at_ < text_.size()) unexpected("an operator");
    code_.push(arena_, {});
    if (arena_.failed()) return out_of_memory();
    if (error_.code() != ErrorCode::none) return error_.in("in ", Quoted{text_});
    const Instruction& first = code_.items()[0];
    Expression result(code_.size() == 2 ? first.value : 0);
    if (code_.size() == 2 && first.operation == Op::parameter) {
      result.slot = first.slot;
    } else if (code_.size() > 2 || first.operation != Op::constant) {
      result.code = &first;
    }
    result.reads = reads_;
    return result;
  }

  Result<ParameterSlot> parse_value() {
    const std::string_view name = word();
    if (here() != '[') return vocabulary_.use_parameter(text_);
    const ParameterSlot found = item_of(name);
    if (at_ < text_.size()) unexpected("nothing");
    if (error_.code() != ErrorCode::none) return error_.in("in ", Quoted{text_});
    return found;
  }

 private:
  char here() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  char peek() {
    while (here() == ' ' || here() == '\t' || here() == '\n' || here() == '\r') ++at_;
    return here();
  }
  std::string_view rest() const { return {text_.data() + at_, text_.size() - at_}; }

  bool accept(std::string_view token) {
    peek();
    if (!rest().starts_with(token)) return false;
    if (is_word_letter(token[0]) && rest().size() > token.size() && is_word_letter(rest()[token.size()]))
      return false;
    at_ += token.size();
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) unexpected(Quoted{token});
  }
  template <class Wanted>
  void unexpected(const Wanted& wanted) {
    Error cause(ErrorCode::bad_input, "expected ", wanted);
    fail(rest().empty() ? cause.add(" at the end") : cause.add(" before ", Quoted{rest()}));
  }
  void fail(const Error& cause) {
    if (error_.code() == ErrorCode::none) error_ = cause;
    at_ = text_.size();
  }

  void emit(Instruction instruction) {
    stack_ += 1 - Op::operand_count(instruction.operation);
    if (stack_ > Op::max_stack) too_deep();
    code_.push(arena_, instruction);
  }
  void too_deep() { fail(Error(ErrorCode::over_limit, "nested more than ", Op::max_stack, " deep")); }

  void expression(int least_precedence) {
    if (++depth_ > 2 * Op::max_stack) too_deep();
    operand();
    for (bool more = true; more;) {
      more = false;
      for (const Operator& binary : binary_operators) {
        if (more || binary.precedence < least_precedence || !accept(binary.spelling)) continue;
        expression(binary.precedence + 1);
        emit({binary.operation});
        more = true;
      }
    }
    --depth_;
  }

  void operand() {
    if (accept("not") || accept("!")) {
      expression(text_[at_ - 1] == '!' ? sign_precedence : not_precedence);
      emit({Op::logical_not});
    } else if (accept("-")) {
      expression(sign_precedence);
      emit({Op::negate});
    } else if (accept("+")) {
      expression(sign_precedence);
    } else if (accept("(")) {
      expression(0);
      expect(")");
    } else if (is_digit(peek()) || peek() == '.') {
      number();
    } else if (is_word_letter(peek())) {
      const std::string_view name = word();
      accept("(") ? call(name) : variable(name);
    } else {
      unexpected("a number or a name");
    }
  }

  std::string_view word() {
    const std::size_t start = at_;
    while (is_word_letter(here())) ++at_;
    return {text_.data() + start, at_ - start};
  }

  /// Adds the digits to `value`, and says how many there were.
  int digits(double& value) {
    int count = 0;
    for (; is_digit(here()) && count < 100; ++at_, ++count) value = value * 10 + (here() - '0');
    return count;
  }

  void number() {
    double value = 0, exponent = 0, power = 1;
    const int whole = digits(value);
    const int fraction = here() == '.' ? (++at_, digits(value)) : 0;
    if (whole + fraction == 0) return unexpected("a digit");
    if (here() == 'e' || here() == 'E') {
      ++at_;
      const bool negative = !accept("+") && accept("-");
      if (digits(exponent) == 0) return unexpected("a digit");
      exponent = math::min(exponent, 100.0) * (negative ? -1 : 1);
    }
    exponent -= fraction;
    for (int i = 0; i < std::fabs(exponent); ++i) power *= 10;
    value = exponent < 0 ? value / power : value * power;
    emit({Op::constant, 0, static_cast<float>(math::min<double>(value, largest_value))});
  }

  void load(const Result<ParameterSlot>& found, int component = 0) {
    if (!found) return fail(found.error());
    if (found->is_reading) reads_ |= Expression::playback;
    emit({Op::parameter, static_cast<std::uint16_t>(found->slot + component)});
  }

  std::string_view member_name() { return here() == '.' ? (++at_, word()) : ""; }

  /// The parameter, or for an array the item whose index follows.
  ParameterSlot item_of(std::string_view name) {
    const Result<ParameterSlot> found = vocabulary_.use_parameter(name);
    if (!found) fail(found.error());
    if (!found) return {};
    const bool is_array = found->type >= ParameterType::numbers;
    if (is_array != accept("[")) {
      fail(Error(ErrorCode::bad_input, Quoted{name},
                 is_array ? " is an array; take an item, as with [0]" : " is not an array"));
    }
    if (!is_array) return *found;
    const std::uint16_t width = found->type == ParameterType::vectors ? 3 : 1;
    const int items = found->value_count / width;
    double index = 0;
    peek();
    if (digits(index) == 0) unexpected("a whole number");
    expect("]");
    if (index >= items) {
      fail(Error(ErrorCode::bad_input, Quoted{name}, " has items 0 to ", items - 1));
      return {};
    }
    return {static_cast<std::uint16_t>(found->slot + static_cast<int>(index) * width),
            width == 3 ? ParameterType::vector : ParameterType::number, false, width};
  }

  void variable(std::string_view name) {
    if (name == "true" || name == "false") return emit({Op::constant, 0, name == "true" ? 1.0F : 0.0F});
    if (name == "state" && here() == '.') {
      const std::string_view member = member_name();
      if (!has_state_clock_)
        return fail(Error(ErrorCode::bad_input, "only a transition's condition has a state"));
      if (member == "time" || member == "remaining") {
        reads_ |= member == "time" ? Expression::state_time : Expression::state_remaining;
        return emit({member == "time" ? Op::state_time : Op::state_remaining});
      }
      Suggestion suggestion(member);
      suggestion.consider("time");
      suggestion.consider("remaining");
      return fail(suggestion.not_found("state property"));
    }
    const ParameterSlot found = item_of(name);
    const std::string_view member = member_name(),
                           parts("xyzw", math::min<std::size_t>(found.value_count, 4));
    if (found.value_count == 1) {
      return member.empty() ? load(found)
                            : fail(Error(ErrorCode::bad_input, Quoted{name}, " is not a vector"));
    }
    const std::size_t part = member.size() == 1 ? parts.find(member[0]) : std::string_view::npos;
    if (part != std::string_view::npos) return load(found, static_cast<int>(part));
    fail(Error(ErrorCode::bad_input, Quoted{name},
               parts.size() == 3 ? " is a vector; take its .x, .y or .z"
                                 : " is a rotation; take its .x, .y, .z or .w"));
  }

  std::string_view quoted_name() {
    const char quote = peek();
    const std::size_t end =
        quote == '\'' || quote == '"' ? text_.find(quote, at_ + 1) : std::string_view::npos;
    if (end == std::string_view::npos) {
      unexpected("a name in quotes");
      return "";
    }
    const std::size_t start = std::exchange(at_, end + 1) + 1;
    return {text_.data() + start, end - start};
  }

  void read(Reading::Kind kind) {
    Reading reading{kind, quoted_name()};
    if (kind == Reading::state) {
      expect(",");
      reading.state_name = quoted_name();
    }
    expect(")");
    if (error_.code() == ErrorCode::none) load(vocabulary_.use_reading(reading, has_state_clock_));
  }

  void call(std::string_view name) {
    Suggestion suggestion(name);
    for (const auto& [spelling, kind] : reading_functions) {
      if (spelling == name) return read(kind);
      suggestion.consider(spelling);
    }
    for (const Operator& function : functions) {
      suggestion.consider(function.spelling);
      if (function.spelling != name) continue;
      for (int i = 0; i < Op::operand_count(function.operation); ++i) {
        if (i > 0) expect(",");
        expression(0);
      }
      emit({function.operation});
      while ((function.operation == Op::min || function.operation == Op::max) && accept(",")) {
        expression(0);
        emit({function.operation});
      }
      return expect(")");
    }
    fail(suggestion.not_found("function"));
  }

  std::string_view text_;
  bool has_state_clock_;
  Vocabulary& vocabulary_;
  Arena& arena_;
  ArenaList<Instruction> code_;
  Error error_;
  std::size_t at_ = 0;
  int depth_ = 0, stack_ = 0;
  std::uint8_t reads_ = 0;
};

}  // namespace

Result<ParameterSlot> find_value(std::string_view text, Vocabulary& vocabulary, Arena& arena) noexcept {
  return Parser(text, false, vocabulary, arena).parse_value();
}

Result<Expression> compile_formula(std::string_view formula, bool has_state_clock, Vocabulary& vocabulary,
                                   Arena& arena) noexcept {
  return Parser(formula, has_state_clock, vocabulary, arena).parse();
}

}  // namespace lissom
