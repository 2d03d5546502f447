#include "trace.hpp"

#include <algorithm>
#include <vector>

namespace lissom::cli {
namespace {

class TraceWriter final : public Inspector {
 public:
  explicit TraceWriter(JsonWriter& out) : out_(out) {}

  void node(std::string_view name, std::string_view type, float weight) override {
    end_node();
    out_.key(name).object().member("type", type).member("weight", weight);
    in_node_ = true;
  }
  void link(std::string_view input, float weight) override { add(inputs_, input, weight); }
  void share(std::string_view name, float weight) override { add(shares_, name, weight); }
  void text(std::string_view key, std::string_view value) override { out_.member(key, value); }
  void number(std::string_view key, double value) override {
    // A clock's last digits are only the rounding of its time steps.
    std::fabs(value) < 1e4 ? out_.member(key, static_cast<float>(value)) : out_.member(key, value);
  }

  void end_node() {
    if (!std::exchange(in_node_, false)) return;
    write("inputs", inputs_);
    write("shares", shares_);
    out_.end();
  }

 private:
  using Weights = std::vector<std::pair<std::string, float>>;

  static void add(Weights& weights, std::string_view name, float weight) {
    const auto known = std::ranges::find(weights, name, &Weights::value_type::first);
    (known != weights.end() ? *known : weights.emplace_back(name, 0)).second += weight;
  }

  void write(std::string_view key, Weights& weights) {
    if (weights.empty()) return;
    out_.key(key).object();
    for (const auto& [name, weight] : weights) out_.member(name, weight);
    out_.end();
    weights.clear();
  }

  JsonWriter& out_;
  Weights inputs_, shares_;
  bool in_node_ = false;
};

}  // namespace

Status write_trace(const Character& character, JsonWriter& out) {
  TraceWriter writer(out.object());
  const Status status = character.inspect(writer);
  writer.end_node();
  out.end();
  return status;
}

}  // namespace lissom::cli
