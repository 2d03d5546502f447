#pragma once
// The curves that a graph's files name, and what follows from that for its clips.
#include <set>

#include "authoring/compile/source_file.hpp"

namespace lissom {

class CurveUse {
 public:
  /// The files must outlast it. A set of clips has all contacts, since any graph may borrow it.
  CurveUse(const SourceFiles& files, bool is_set);

  /// A graph that names no contact curve and locks no foot has none, and so does not pay for them.
  bool wants_contacts() const;
  /// Gives contact curves to each of the files' clips that lacks them. Files that borrow clips declare them.
  void add_contacts(Loading& loading, SourceFiles& files, const Model& model, bool borrows) const;
  /// Warns of curves that are no morph of the model and that nothing reads.
  void check(Loading& loading, const SourceFiles& files, const Model& model) const;

 private:
  struct Mention {
    std::string_view name;
    Place place;
    bool declared = false;  ///< Under the file's `curves`, and not in a node.
  };

  bool names_contacts() const;
  void find_readings(Json value);

  std::set<std::string_view> read_, declared_;
  std::vector<Mention> written_;
  bool has_footwork_ = false, is_set_;
};

}  // namespace lissom
