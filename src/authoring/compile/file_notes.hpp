#pragma once
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace lissom {

/// Gathers notes about files, so that what holds for a whole folder of captures is said once.
class FileNotes {
 public:
  /// What the importer said of a file.
  void add_remark(const std::string& path, const std::string& remark);
  /// What was done with a file, as in "retargeted by pose". `place` goes before its path.
  void add_outcome(const std::string& place, const std::string& path, const std::string& outcome);

  /// The notes so far, in the order that they first came. Each is given out once.
  std::vector<std::string> take();

 private:
  struct Note {
    std::string subject, of_one, of_several;
    std::unordered_set<std::string> paths;
  };

  void add(const std::string& path, Note note);

  std::vector<Note> notes_;
  std::unordered_map<std::string, std::size_t> note_of_text_;
};

}  // namespace lissom
