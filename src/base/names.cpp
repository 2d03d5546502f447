#include "base/names.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace lissom {
namespace {

constexpr std::size_t longest_compared = 64;

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }
bool alike(char a, char b) { return lower(a) == lower(b); }

/// Edits between two names, whatever their case; swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::size_t rows[3][longest_compared + 1] = {};
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::size_t* row = rows[i % 3];
    const std::size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

/// How many edits still make one name a slip for the other: one for every three letters. Of what the names
/// share at either end, such as "mixamorig:" or ".json", only a few letters count.
std::size_t most_edits(std::string_view a, std::string_view b) {
  constexpr std::size_t most_shared = 5;
  const std::size_t size = std::max(a.size(), b.size());
  const auto front = static_cast<std::size_t>(std::ranges::mismatch(a, b, alike).in1 - a.begin());
  a.remove_prefix(front);
  b.remove_prefix(front);
  const auto back = static_cast<std::size_t>(
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), alike).first - a.rbegin());
  return (size - front - back + std::min(front + back, most_shared) + 1) / 3;
}

std::string_view ending(std::string_view name) {
  name.remove_prefix(name.size() - std::min(name.size(), longest_compared));
  return name;
}

}  // namespace

void Suggestion::consider(std::string_view valid) noexcept {
  has_choices_ = true;
  const std::string_view a = ending(wrong_), b = ending(valid);
  const auto [shorter, longer] = a.size() <= b.size() ? std::pair(a, b) : std::pair(b, a);
  const std::size_t edits = edit_distance(a, b);
  std::size_t distance = edits <= most_edits(a, b) ? longest_compared * edits : SIZE_MAX;
  // People leave out or add prefixes such as "mixamorig:", which is a smaller slip than its length suggests.
  if (shorter.size() >= 3 &&
      std::search(longer.begin(), longer.end(), shorter.begin(), shorter.end(), alike) != longer.end()) {
    const std::size_t extra = longer.size() - shorter.size();
    distance = std::min(distance, longest_compared * (a.size() <= b.size() ? 1 : 3) + extra);
  }
  if (distance < distance_) {
    distance_ = distance;
    best_ = valid;
  }
}

Error Suggestion::not_found(std::string_view kind) const noexcept {
  Error error(ErrorCode::not_found, "no ", kind, " ", Quoted{wrong_});
  if (!has_choices_) return error.add("; there are none");
  return distance_ == SIZE_MAX ? error : error.add("; did you mean ", Quoted{best_}, "?");
}

std::uint32_t& NameTable::bucket_of(std::string_view name) const noexcept {
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = static_cast<std::size_t>(hash_text(name)) & mask;
  while (buckets_[at] != 0 && names()[buckets_[at] - 1] != name) at = (at + 1) & mask;
  return buckets_[at];
}

std::uint32_t NameTable::add(Arena& arena, std::string_view name) noexcept {
  if (const std::uint32_t known = find(name); known != absent) return known;
  const auto number = static_cast<std::uint32_t>(size());
  if (2 * size() >= buckets_.size()) {
    const auto wider = arena.array<std::uint32_t>(buckets_.empty() ? 8 : 2 * buckets_.size());
    if (wider.empty()) return absent;
    buckets_ = wider;
    for (std::uint32_t i = 0; i < number; ++i) bucket_of(names()[i]) = i + 1;
  }
  names_.push(arena, name);
  if (size() == number) return absent;
  bucket_of(name) = number + 1;
  return number;
}

std::uint32_t NameTable::find(std::string_view name) const noexcept {
  return buckets_.empty() ? absent : bucket_of(name) - 1;
}

Error NameTable::not_found(std::string_view kind, std::string_view name) const noexcept {
  Suggestion suggestion(name);
  for (const std::string_view valid : names()) suggestion.consider(valid);
  return suggestion.not_found(kind);
}

}  // namespace lissom
