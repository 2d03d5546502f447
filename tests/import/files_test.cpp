// Files as they are really saved, and what a model may reach.
#include <algorithm>

#include "authoring/import/decimal.hpp"
#include "authoring/io/base64.hpp"
#include "authoring/io/paths.hpp"
#include "authoring/io/text.hpp"
#include "support/gltf_text.hpp"
#include "support/scratch.hpp"

namespace lissom::test {
namespace {

namespace fs = std::filesystem;

template <class Text>
std::string wide(const Text& text, bool big_endian) {
  std::string bytes;
  for (const auto unit : text) {
    for (std::size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
  }
  return bytes;
}

TEST(Text, EveryEncodingGivesTheSameUtf8) {
  const std::string wanted = "{H\xC3\xBC\xE9\xAA\xA8\xF0\x9F\xA6\xB4}";
  const std::u16string narrow = u"{H\u00FC\u9AA8\U0001F9B4}";
  const std::u32string broad = U"{H\u00FC\u9AA8\U0001F9B4}";
  for (const bool big : {false, true}) {
    for (const std::string& saved :
         {wanted, "\xEF\xBB\xBF" + wanted, wide(narrow, big), wide(u'\uFEFF' + narrow, big), wide(broad, big),
          wide(U'\uFEFF' + broad, big)}) {
      EXPECT_EQ(decode_text(bytes_of(saved)), wanted);
    }
  }
  // What is no character takes nothing after it along.
  EXPECT_EQ(decode_text(bytes_of("caf\xE9\", \x80")), "caf\xEF\xBF\xBD\", \xEF\xBF\xBD");
  EXPECT_EQ(decode_text(bytes_of(wide(std::u16string{0xFEFF, u'a', 0xD800}, false))), "a\xEF\xBF\xBD");
}

TEST(Text, AModelInALegacyCodePageIsReadAndSaysWhatItLost) {
  const auto read = [](const std::string& author, const std::string& bone) {
    const std::string text = R"({"asset": {"version": "2.0", "copyright": ")" + author +
                             R"("}, "nodes": [{"name": ")" + bone + R"("}]})";
    return must(import_model(bytes_of(text), "a.gltf"));
  };
  EXPECT_TRUE(read("\xA9 Ren\xE9", "hips").notes.empty());
  const Model model = read("", "t\xEAte");
  EXPECT_EQ(bone_names(model), "t\xEF\xBF\xBDte");
  EXPECT_TRUE(contains(model.notes.at(0), "save or export the file as UTF-8"));
}

TEST(Text, DecimalsAreCorrectlyRounded) {
  // The compiler's own reading of each is the reference.
  EXPECT_EQ(parse_decimal("9007199254740993.0000001"), 9007199254740993.0000001);
  EXPECT_EQ(parse_decimal("0.1234567890123456789"), 0.1234567890123456789);
  EXPECT_EQ(parse_decimal("-2.2250738585072011e-308"), -2.2250738585072011e-308);
  EXPECT_EQ(parse_decimal("+8.41E+021"), 8.41e21);
  EXPECT_EQ(parse_decimal("1e23"), 1e23);
  EXPECT_EQ(parse_decimal("2,5", ','), 2.5);
  EXPECT_EQ(parse_decimal("1e999"), INFINITY);
  for (const char* word : {"", "+", "+-1", "1e", "1.2.3", "2,5", "0x10", "1 "})
    EXPECT_FALSE(parse_decimal(word)) << word;
}

TEST(Text, Base64MayBeWrappedOrUnpadded) {
  // From RFC 4648.
  for (const auto& [text, wanted] :
       {std::pair{"", ""}, {"Zg==", "f"}, {"Zm8", "fo"}, {"Zm9v\r\nYmE=\n", "fooba"}}) {
    Bytes bytes;
    EXPECT_TRUE(append_base64(text, bytes));
    EXPECT_EQ(as_text(bytes), wanted);
  }
  for (const char* text : {"Zm9v!", "Zg==Zg==", "Zm\xC3\xA9"}) {
    Bytes bytes;
    EXPECT_FALSE(append_base64(text, bytes)) << text;
  }
}

TEST(Text, AGltfInUtf16IsRead) {
  const std::u16string text =
      u"\uFEFF\r\n\t{\"asset\": {\"version\": \"2.0\"},\r\n\"nodes\": [{\"name\": \"H\u00FCfte\"}]}";
  EXPECT_EQ(bone_names(must(import_model(bytes_of(wide(text, true)), "A.GLTF"))),
            "H\xC3\xBC"
            "fte");
}

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos; at += new_part.size())
    text.replace(at, old_part.size(), new_part);
  return text;
}

TEST(Text, EachFormatGivesTheSameModelHoweverItIsSaved) {
  const ScratchFolder folder;
  for (const auto& [source, extension] :
       {std::pair{"gltf/skinned.gltf", ".GLTF"}, {"fbx/skinned.fbx", ".Fbx"}, {"bvh/arm.bvh", ".BVH"}}) {
    const std::string path = std::string("fuzz/inputs/") + source, text(as_text(must(read_file(path))));
    const Model clean = must(import_model(path));
    const std::string windows = replaced(text, "\n", "\r\n");
    const std::u16string units(windows.begin(), windows.end());
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + windows, replaced(text, "\n", "\r"), replaced(text, "  ", "\t"),
          "\n" + replaced(text, "\n", " \t\n\n"), wide(u'\uFEFF' + units, false), wide(units, true)}) {
      const Model model =
          must(import_model(folder.write(std::string("m\xC3\xBC de/a b") + extension, saved)));
      ASSERT_EQ(bone_names(model), bone_names(clean)) << source;
      for (const ModelBone& bone : clean.bones)
        EXPECT_EQ(posed(model, bone.name, 0.05), posed(clean, bone.name, 0.05)) << source;
    }
  }
}

TEST(Progress, RisesToOneInEachFormat) {
  for (const char* source : {"gltf/skinned.gltf", "fbx/skinned.fbx", "bvh/arm.bvh"}) {
    std::vector<double> heard;
    must(import_model(std::string("fuzz/inputs/") + source,
                      {.progress = [&](double fraction) { heard.push_back(fraction); }}));
    ASSERT_GE(heard.size(), 2U) << source;
    EXPECT_TRUE(std::ranges::is_sorted(heard)) << source;
    EXPECT_GE(heard.front(), 0);
    EXPECT_EQ(heard.back(), 1);
  }
}

TEST(Folders, ListEveryKindOfModel) {
  const ScratchFolder folder;
  for (const char* name : {"a.glb", "b.GLTF", "c.vrm", "d.vrma", "e.fbx", "f.bvh", "g.bin", ".h.glb", "glb"})
    folder.write(std::string("clips/") + name, "");
  EXPECT_EQ(must(list_model_files(folder.write("graph.json", ""), "clips")),
            (std::vector<std::string>{"clips/a.glb", "clips/b.GLTF", "clips/c.vrm", "clips/d.vrma",
                                      "clips/e.fbx", "clips/f.bvh"}));
}

class SideFiles : public ::testing::Test {
 protected:
  Result<Model> with_buffer_at(const std::string& uri, const ImportOptions& options = {}) {
    const std::string members =
        R"("nodes": [{}], "images": [{"uri": "gone.png"}],)" + one_channel(0, "translation");
    return import_model(folder.write("my model/a.gltf", file.json(members, uri)), options);
  }

  ScratchFolder folder;
  GltfText file = GltfText().floats("SCALAR", {0}).floats("VEC3", {1, 2, 3});
};

TEST_F(SideFiles, AreFoundHoweverTheirPathIsSpelt) {
  folder.write("my model/k\xC3\xBC data/100%.bin", file.binary);
  for (const char* uri :
       {"k\xC3\xBC data/100%.bin", "k%C3%BC%20data/100%25.bin", ".\\\\k\xC3\xBC data\\\\100%.bin",
        "k\xC3\xBC data%5C100%25.bin", "x/../k\xC3\xBC data//100%.bin"}) {
    const Model model = must(with_buffer_at(uri));
    EXPECT_EQ(column(posed(model, "#0"), 3), (Vec3{1, 2, 3})) << uri;
    EXPECT_TRUE(contains(model.notes.at(0), "gone.png"));
  }
}

TEST_F(SideFiles, StayInsideTheModelsFolderUnlessAllowed) {
  const std::string outside = folder.write("my model too/b.bin", file.binary);
  fs::create_directories(folder / "my model");
  fs::create_symlink(outside, folder / "my model/link.bin");
  fs::create_directory_symlink(folder / "my model too", folder / "my model/linked");
  for (const std::string& uri :
       std::vector<std::string>{"../my model too/b.bin", "..\\\\my model too\\\\b.bin",
                                "%2e%2e/my%20model%20too/b.bin", outside, "link.bin", "linked/b.bin"}) {
    EXPECT_TRUE(fails_with(with_buffer_at(uri), "outside the model's folder")) << uri;
    must(with_buffer_at(uri, {.allow_outside_files = true}));
  }
  const FileReader never = [](const std::string& path) -> Result<Bytes> {
    return Error(ErrorCode::io, "asked for ", path);
  };
  EXPECT_TRUE(fails_with(read_referenced("a/b.gltf", "c/../../d", Reach::own_folder, never),
                         "outside the model's folder"));
  EXPECT_TRUE(fails_with(read_referenced("a/b.gltf", "c/../d", Reach::own_folder, never), "asked for a/d"));
  EXPECT_TRUE(fails_with(read_referenced("a/b.gltf", "scheme://d", Reach::anywhere, never), "is a URL"));
}

TEST_F(SideFiles, ThatAreMissingOrCutAreNamed) {
  folder.write("my model/data.bin", file.binary.substr(1));
  folder.write("my model/pointer.bin", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_TRUE(fails_with(with_buffer_at("Data.bin"), R"(did you mean "data.bin"?)"));
  EXPECT_TRUE(fails_with(with_buffer_at("data.bin"), R"("data.bin" is cut short: it has 15 of 16 bytes)"));
  EXPECT_TRUE(fails_with(with_buffer_at("pointer.bin"), "Git LFS pointer"));
  EXPECT_TRUE(fails_with(with_buffer_at("."), "not a plain file"));
}

TEST(Files, ReadingStatesTheCause) {
  const ScratchFolder folder;
  EXPECT_TRUE(fails_with(read_file(folder / ""), "is a folder"));
  EXPECT_EQ(read_file(folder / "none").error().code(), ErrorCode::not_found);
  EXPECT_EQ(read_file(folder.write("four", "1234"), 3).error().code(), ErrorCode::over_limit);
  EXPECT_EQ(must(read_file(folder / "four", 4)).size(), 4U);
}

TEST(Files, AnOutputAppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::string path = folder.write("out", "old");
  {
    OutputFile abandoned = must(OutputFile::open(path));
    must(abandoned.write("new"));
  }
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_EQ(folder.entries(), 1);
  EXPECT_TRUE(fails_with(write_file(folder / "none/out", "new"), "none/out: cannot write"));
  EXPECT_TRUE(fails_with(write_file(folder / "", "new"), "cannot write"));

  const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, secret);
  fs::create_symlink(path, folder / "link");
  must(write_file(folder / "link", "new"));
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(path).permissions(), secret);
  EXPECT_EQ(folder.entries(), 2);
}

TEST(Files, RelativePathsLeadFromOneFileToAnother) {
  const ScratchFolder folder;
  const std::string model = folder.write("art/hero.glb", "");
  EXPECT_EQ(relative_path(model, folder / "art/hero.json"), "hero.glb");
  EXPECT_EQ(relative_path(model, folder / "game/graphs/hero.json"), "../../art/hero.glb");
  EXPECT_EQ(resolve_path("game/hero.json", "..\\art\\hero.glb"), "game/../art/hero.glb");
}

}  // namespace
}  // namespace lissom::test
