#include "authoring/names/bone_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "authoring/io/text.hpp"

namespace lissom::retargeting {
namespace {

constexpr std::pair<Word, std::string_view> vocabulary[] = {
    {Word::root, " root reference "},
    {Word::pelvis, " hips pelvis "},
    {Word::torso, " spine chest upperchest torso abdomen waist lowerback upperback thorax "},
    {Word::neck, " neck lowerneck upperneck "},
    {Word::head, " head "},
    {Word::hip, " hip "},
    {Word::thigh, " upleg upperleg legupper thigh femur "},
    {Word::leg, " leg "},
    {Word::shin, " lowerleg leglower lowleg loleg shin calf knee tibia "},
    {Word::foot, " foot ankle paw "},
    {Word::toe, " toe toes toebase ball "},
    {Word::collar, " clavicle collar collarbone "},
    {Word::shoulder, " shoulder shldr "},
    {Word::arm, " arm upperarm armupper uparm humerus "},
    {Word::forearm, " forearm lowerarm armlower lowarm loarm elbow radius "},
    {Word::hand, " hand wrist fist "},
    {Word::thumb, " thumb "},
    {Word::index, " index "},
    {Word::middle, " middle mid "},
    {Word::ring, " ring "},
    {Word::little, " pinky pinkie little "},
};
constexpr std::string_view padding =
    " def mixamorig armature skeleton rig bip j b c jnt joint bone bind bn cc base f x bend stretch proximal "
    "intermediate distal ";
constexpr std::string_view not_anatomy =
    " ik ctrl ctl control pole target twist roll end nub tip top slot socket mch helper tweak share in ";

bool lists(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

Word look_up(const std::string& text) {
  const auto* found =
      std::ranges::find_if(vocabulary, [&](const auto& entry) { return lists(entry.second, text); });
  return found == std::end(vocabulary) ? Word::none : found->first;
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// "Bip01LFinger0" gives bip, 01, l, finger, 0.
std::vector<std::string> split(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  for (std::size_t i = 0; i < name.size(); before = name[i++]) {
    const char c = name[i], after = i + 1 < name.size() ? name[i + 1] : ' ';
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) continue;
    const bool goes_on = is_digit(c)   ? is_digit(before)
                         : is_lower(c) ? is_lower(before) || is_upper(before)
                                       : is_upper(before) && !is_lower(after);
    if (!goes_on) words.emplace_back();
    words.back() += lower_case({&c, 1});
  }
  return words;
}

/// Takes "left", or the "l" of "lfemur", off the front of a word.
std::optional<Side> take_side(std::string& word) {
  for (const std::string_view mark : {"left", "right", "l", "r"}) {
    if (!word.starts_with(mark) || look_up(word) != Word::none) continue;
    if (mark.size() == 1 && word.size() > 1 && look_up(word.substr(1)) == Word::none) continue;
    word.erase(0, mark.size());
    return mark[0] == 'l' ? left : right;
  }
  return {};
}

/// An animal's front legs are its arms, and what it calls the shoulders of its hind legs are not.
Word on_four_legs(Word word, const std::vector<std::string>& name) {
  const auto says = [&](std::string_view list) {
    return std::ranges::any_of(name, [&](const std::string& part) { return lists(list, part); });
  };
  if (word == Word::shoulder && says(" back hind rear ")) return Word::none;
  if (!says(" front fore ")) return word;
  if (word == Word::thigh || word == Word::leg) return Word::arm;
  return word == Word::shin ? Word::forearm : word == Word::foot ? Word::hand : word;
}

std::vector<std::string> words_of(std::string_view name) {
  return split(without_namespace(name).substr(0, 128));
}

bool says_any(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return lists(list, word); });
}

}  // namespace

std::optional<Meaning> read_helper_name(std::string_view name) {
  constexpr std::string_view roles = " ik ctrl ctl control pole target goal effector ";
  if (!says_any(name, roles) || says_any(name, " root roll ")) return {};
  std::string rest;
  for (const std::string& word : words_of(name)) {
    if (!lists(roles, word)) rest += (word == "heel" ? "foot" : word) + ' ';
  }
  return read_name(rest);
}

bool is_named_as_twist(std::string_view name) {
  return lower_case(without_namespace(name)).find("twist") != std::string::npos || says_any(name, " roll ");
}

bool is_named_as_lower(std::string_view name) {
  return says_any(name, " fore forearm lower lowerarm calf shin ");
}

std::string_view without_namespace(std::string_view name) { return name.substr(name.find_last_of(":|") + 1); }

Meaning read_name(std::string_view name) {
  Meaning meaning;
  std::vector<std::string> words = words_of(name), kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string& word = words[i];
    if (lists(not_anatomy, word)) return {};
    if (word.starts_with("mixamorig")) word.erase(0, 9);
    if (const std::optional<Side> side = take_side(word)) meaning.side = side;
    if (word == "finger") {
      // Biped numbers its fingers from the thumb.
      constexpr const char* fingers[] = {"thumb", "index", "middle", "ring", "little"};
      const char number = i + 1 < words.size() ? words[i + 1][0] : ' ';
      const bool named = !kept.empty() && look_up(kept.back()) >= Word::thumb;
      word = !named && number >= '0' && number <= '4' ? fingers[number - '0'] : "";
    }
    if (word == "metacarpal" && !kept.empty() && kept.back() == "thumb") continue;
    if (!word.empty() && !is_digit(word[0]) && !lists(padding, word)) kept.push_back(word);
  }
  // Whatever comes first, such as the character's name, the last one or two words say what it is.
  if (kept.empty()) return {};
  meaning.doubt = static_cast<int>(kept.size()) - 2;
  if (kept.size() > 1) meaning.word = look_up(kept[kept.size() - 2] + kept.back());
  if (meaning.word == Word::none) {
    meaning.word = look_up(kept.back());
    ++meaning.doubt;
  }
  if (meaning.word == Word::hip && !meaning.side) meaning.word = Word::pelvis;
  meaning.word = on_four_legs(meaning.word, kept);
  return meaning;
}

}  // namespace lissom::retargeting
