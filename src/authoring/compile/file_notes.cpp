#include "authoring/compile/file_notes.hpp"

#include <fmt/core.h>

namespace lissom {

void FileNotes::add_remark(const std::string& path, const std::string& remark) {
  // A clause such as ", which makes the figure 1.83 m" differs from file to file, where the guess does not.
  std::string shared = remark;
  if (const std::size_t clause = shared.find(", which "); clause != std::string::npos)
    shared.erase(clause, shared.find(';', clause) - clause);
  add(path, {path, ": " + remark, ": " + shared});
}

void FileNotes::add_outcome(const std::string& place, const std::string& path, const std::string& outcome) {
  add(path, {place + path, " is " + outcome, " are " + outcome});
}

void FileNotes::add(const std::string& path, Note note) {
  const auto [entry, fresh] = note_of_text_.try_emplace(note.of_several, notes_.size());
  if (fresh) notes_.push_back(std::move(note));
  notes_[entry->second].paths.insert(path);
}

std::vector<std::string> FileNotes::take() {
  std::vector<std::string> lines;
  for (const Note& note : notes_) {
    const std::size_t others = note.paths.size() - 1;
    lines.push_back(others == 0 ? note.subject + note.of_one
                                : fmt::format("{} and {} other file{}{}", note.subject, others,
                                              others == 1 ? "" : "s", note.of_several));
  }
  *this = {};
  return lines;
}

}  // namespace lissom
