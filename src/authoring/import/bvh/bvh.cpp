// Biovision's hierarchy and motion text.
#include <fmt/core.h>

#include <algorithm>

#include "authoring/edit/keys.hpp"
#include "authoring/import/bvh/guess.hpp"
#include "authoring/import/decimal.hpp"
#include "authoring/import/importers.hpp"
#include "authoring/import/space.hpp"
#include "authoring/io/text.hpp"
#include "base/names.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

struct Row {
  std::size_t line = 0, numbers = 0;
};

/// Splits text into words, and counts lines however they end.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// Empty at the end of the text. A brace is a word of its own.
  std::string_view next() {
    skip_space();
    const std::size_t start = at_;
    if (at_ < text_.size() && is_brace(text_[at_])) return text_.substr(at_++, 1);
    while (at_ < text_.size() && !space_at(at_) && !is_brace(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }
  /// Passes the words of one line; there are none at the end of the text.
  Row next_row() {
    skip_space();
    Row row{line_};
    for (; line_ == row.line && !next().empty(); skip_space()) ++row.numbers;
    return row;
  }
  /// Passes `keyword` if it comes next, in any case, and whether or not a space follows it.
  bool take(std::string_view keyword) {
    skip_space();
    if (lower_case(text_.substr(at_, keyword.size())) != keyword) return false;
    at_ += keyword.size();
    return true;
  }
  /// The rest of the line, up to any opening brace.
  std::string_view name() {
    std::string_view rest = text_.substr(at_, text_.find_first_of("{\r\n", at_) - at_);
    at_ += rest.size();
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t")));
    return rest.substr(0, rest.find_last_not_of(" \t") + 1);
  }
  std::size_t line() const { return line_; }
  double progress() const { return static_cast<double>(at_) / text_.size(); }

 private:
  static bool is_brace(char c) { return c == '{' || c == '}'; }
  /// The length of the space there, if any. Text pasted from a page has no-break spaces.
  std::size_t space_at(std::size_t at) const {
    if (static_cast<unsigned char>(text_[at]) <= ' ' || text_[at] == ':') return 1;
    return text_[at] == '\xC2' && text_.substr(at + 1, 1) == "\xA0" ? 2 : 0;
  }
  void skip_space() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n' || (c == '\r' && text_.substr(at_ + 1, 1) != "\n")) ++line_;
      if (c == '#' || (c == '/' && text_.substr(at_ + 1, 1) == "/")) {
        at_ = std::min(text_.size(), text_.find_first_of("\r\n", at_));
      } else if (const std::size_t space = space_at(at_)) {
        at_ += space;
      } else {
        break;
      }
    }
  }

  std::string_view text_;
  std::size_t at_ = 0, line_ = 1;
};

enum Kind : std::uint8_t { position, rotation, scale };
constexpr std::string_view channel_names[] = {"Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
                                              "Zrotation", "Xscale",    "Yscale",    "Zscale"};

struct Channel {
  Kind kind;
  int axis;
};

struct Joint {
  std::vector<Channel> channels;
  std::size_t first_column = 0;
};

class Reader {
 public:
  explicit Reader(const ImportSource& source) : source_(source), words_(as_text(source.bytes)) {}

  Result<Model> read() {
    LISSOM_TRY(read_hierarchy());
    std::vector<std::string> names;
    names.reserve(model_.bones.size());
    for (const ModelBone& bone : model_.bones) names.push_back(bone.name);
    make_names_unique(names);
    for (std::size_t i = 0; i < names.size(); ++i) model_.bones[i].name = names[i];
    LISSOM_TRY(read_motion());
    bvh::settle_space(model_, ends_, source_.options);
    return std::move(model_);
  }

 private:
  Error placed(const Error& error, std::size_t line = 0) const {
    return error.in(source_.path, ":", line != 0 ? line : words_.line());
  }
  template <class... Parts>
  Error fault(const Parts&... parts) const {
    return placed(Error(ErrorCode::bad_input, parts...));
  }
  Error expected(std::string_view what, std::string_view found) const {
    return found.empty() ? fault("the file ends where ", what, " should be")
                         : fault("expected ", what, ", not ", Quoted{found});
  }

  Result<double> number(std::string_view what) {
    const std::string_view word = words_.next();
    // A comma after a number separates it from the next, and one inside it is a decimal comma.
    const std::string_view digits = word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0));
    const std::optional<double> value =
        parse_decimal(digits, digits.find(',') == std::string_view::npos ? '.' : ',');
    if (!value || !(std::fabs(*value) < 1e30)) return expected(what, word);
    return *value;
  }
  Status read_offset(Vec3& offset) {
    for (float* part : {&offset.x, &offset.y, &offset.z}) {
      LISSOM_LET(value, number("a number of the OFFSET"));
      *part = static_cast<float>(value);
    }
    return {};
  }
  Status need(std::string_view word) {
    return words_.take(word) ? Status{} : expected(fmt::format("\"{}\"", word), words_.next());
  }

  Status read_channels(Joint& joint) {
    LISSOM_LET(count, number("the number of channels"));
    if (count < 0 || count > 9 || !joint.channels.empty())
      return fault("a joint has one list of at most 9 channels");
    joint.first_column = columns_;
    for (int i = 0; i < static_cast<int>(count); ++i, ++columns_) {
      const std::string_view word = words_.next();
      const std::string name = lower_case(word);
      const auto* found = std::ranges::find(channel_names, name, lower_case);
      if (found == std::end(channel_names)) {
        Suggestion suggestion(word);
        for (const std::string_view valid : channel_names) suggestion.consider(valid);
        return word.empty() ? expected("a channel", word) : placed(suggestion.not_found("channel"));
      }
      const auto index = static_cast<int>(found - channel_names);
      joint.channels.push_back({static_cast<Kind>(index / 3), index % 3});
    }
    return {};
  }

  Status read_end_site(BoneIndex joint) {
    words_.name();
    LISSOM_TRY(need("{"));
    Vec3 offset;
    if (words_.take("offset")) LISSOM_TRY(read_offset(offset));
    if (ends_.size() < max_bones) ends_.push_back({joint, offset});
    return need("}");
  }

  Status read_hierarchy() {
    words_.take("hierarchy");
    BoneIndex open;
    for (;;) {
      if (words_.take("root") || words_.take("joint")) {
        if (joints_.size() == max_bones)
          return placed(Error(ErrorCode::over_limit, "more than the limit of ", max_bones, " bones"));
        model_.bones.push_back({std::string(words_.name()), open});
        open = BoneIndex(joints_.size());
        joints_.emplace_back();
        LISSOM_TRY(need("{"));
      } else if (!open) {
        return joints_.empty() ? expected("ROOT", words_.next()) : Status{};
      } else if (words_.take("offset")) {
        LISSOM_TRY(read_offset(model_.bones[open.value].rest.translation));
      } else if (words_.take("channels")) {
        LISSOM_TRY(read_channels(joints_[open.value]));
      } else if (words_.take("end")) {
        LISSOM_TRY(read_end_site(open));
      } else if (words_.take("}")) {
        open = model_.bones[open.value].parent;
      } else {
        return expected("OFFSET, CHANNELS, JOINT, End Site or \"}\"", words_.next());
      }
    }
  }

  Status read_motion() {
    if (!words_.take("motion")) {
      const std::string_view word = words_.next();
      model_.notes.emplace_back("the file has no MOTION, and so no clip");
      return word.empty() ? Status{} : expected("MOTION", word);
    }
    std::optional<double> stated_frames, frame_time;
    std::size_t header_line = 0;
    while (words_.take("frame")) {
      words_.take("_");
      const bool is_time = words_.take("time");
      if (!is_time) words_.take("s");
      LISSOM_LET(value, number(is_time ? "the frame time" : "the number of frames"));
      (is_time ? frame_time : stated_frames) = value;
      if (is_time) header_line = words_.line();
    }
    if (!frame_time) return expected("\"Frame Time:\"", words_.next());
    LISSOM_LET(frames, count_frames(stated_frames));
    if (stated_frames && *stated_frames != static_cast<double>(frames)) {
      model_.notes.push_back(
          fmt::format("the header says {} frames, but the file holds {}", *stated_frames, frames));
    }
    if (frames == 0) return {};
    if (frames > 1 && !(*frame_time > 0))
      return placed(Error(ErrorCode::bad_input, "the frame time must be above 0"), header_line);
    if (const double seconds = *frame_time * (frames - 1); seconds > max_import_seconds) {
      return placed(Error(ErrorCode::over_limit, "the clip lasts ", seconds, " seconds; the limit is ",
                          max_import_seconds),
                    header_line);
    }
    return read_frames(frames, frames > 1 ? *frame_time : 0);
  }

  Error wrong_length(const Row& row) const {
    return placed(Error(ErrorCode::bad_input, "this row has ", row.numbers, " numbers, but there are ",
                        columns_, " channels"),
                  row.line);
  }

  /// Looks ahead, so that a bad row or a file past the limits is refused before any key is kept.
  Result<std::size_t> count_frames(std::optional<double> stated) const {
    if (columns_ == 0) return 0;
    Words ahead = words_;
    const Row first = Words(ahead).next_row();
    // Some tools wrap a frame over several lines, but no line holds the end of one and the start of the next.
    Row open;
    std::size_t frames = 0, rows = 0;
    for (Row row = ahead.next_row(); row.numbers > 0; row = ahead.next_row(), ++rows) {
      const Row joined{open.numbers > 0 ? open.line : row.line, open.numbers + row.numbers};
      if (joined.numbers > columns_ && (open.numbers > 0 || joined.numbers % columns_ != 0))
        return wrong_length(open.numbers > 0 ? open : row);
      frames += joined.numbers / columns_;
      open = {joined.line, joined.numbers % columns_};
    }
    const bool row_is_frame = frames == 0 || stated == static_cast<double>(rows);
    if (rows > 0 && row_is_frame && first.numbers != columns_) return wrong_length(first);
    std::size_t tracks = 0;
    for (const Joint& joint : joints_) {
      for (const Kind kind : {position, rotation, scale}) tracks += has(joint, kind) ? 1 : 0;
    }
    if (const Status room = ImportBudget().take_keys(std::uint64_t{frames} * tracks); !room)
      return placed(room.error());
    return frames;
  }

  static bool has(const Joint& joint, Kind kind) {
    return std::ranges::count(joint.channels, kind, &Channel::kind) > 0;
  }

  static void add_keys(const Joint& joint, Transform pose, const double* row, float time, BoneTrack& track) {
    const double* value = row + joint.first_column;
    for (const auto [kind, axis] : joint.channels) {
      Vec3& vector = kind == position ? pose.translation : pose.scale;
      if (kind == rotation) {
        pose.rotation = pose.rotation * turn_about(axis, *value);
      } else {
        (axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z) = static_cast<float>(*value);
      }
      ++value;
    }
    if (has(joint, position)) append(track.translation, time, pose.translation);
    if (has(joint, rotation)) append(track.rotation, time, pose.rotation);
    if (has(joint, scale)) append(track.scale, time, pose.scale);
  }

  Status read_frames(std::size_t frames, double frame_time) {
    RawClip& clip = model_.clips.emplace_back();
    for (const ModelBone& bone : model_.bones) clip.tracks.push_back({bone.name});
    std::vector<double> row(columns_);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (double& value : row) {
        LISSOM_LET(read, number("a finite number"));
        value = read;
      }
      clip.duration = static_cast<float>(frame * frame_time);
      for (std::size_t i = 0; i < joints_.size(); ++i)
        add_keys(joints_[i], model_.bones[i].rest, row.data(), clip.duration, clip.tracks[i]);
      if (frame % 256 == 0) source_.report(words_.progress());
    }
    if (!words_.next().empty()) model_.notes.emplace_back("the last frame is cut short, and was left out");
    for (BoneTrack& track : clip.tracks) collapse_constants(track);
    std::erase_if(clip.tracks, is_empty);
    return {};
  }

  const ImportSource& source_;
  Words words_;
  Model model_;
  std::vector<Joint> joints_;
  std::vector<bvh::EndSite> ends_;
  std::size_t columns_ = 0;
};

}  // namespace

Result<Model> import_bvh(const ImportSource& source) { return Reader(source).read(); }

bool looks_like_bvh(std::string_view start) {
  Words words(start);
  return words.take("hierarchy") ||
         (words.next() == "root" && start.find("offset") != std::string_view::npos);
}

}  // namespace lissom
