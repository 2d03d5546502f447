#include <httplib.h>

#include <csignal>
#include <cstdio>

#include "program.hpp"

namespace lissom::test {
namespace {

/// `lissom view` on a port of its own choosing, with a page of one line.
class View : public Program {
 protected:
  void start(const std::string& file) {
    doll.write("page/index.html", "<p>page</p>");
    const std::string command = "cd '" + doll / "" + "' && echo $$ && exec '" + std::string(path) +
                                "' view " + file + " --page page --no-open 2>/dev/null";
    output_ = popen(command.c_str(), "r");
    const auto line = [&] {
      char text[100] = "";
      return std::string(std::fgets(text, sizeof text, output_));
    };
    process_ = std::stoi(line());
    const std::string url = line();
    ASSERT_TRUE(url.starts_with("http://127.0.0.1:")) << url;
    origin = url.substr(0, url.rfind('/'));
  }

  void TearDown() override {
    if (process_ > 0) kill(process_, SIGTERM);
    if (output_ != nullptr) pclose(output_);
  }

  httplib::Response get(const std::string& target, const httplib::Headers& headers = {}) const {
    return answered(client().Get(target, headers));
  }
  httplib::Response file(const std::string& name) const { return get("/api/file?path=" + name); }
  httplib::Response put(const std::string& text, const httplib::Headers& headers) const {
    return answered(client().Put("/api/graph", headers, text, "application/json"));
  }
  /// As the page would, having read the graph as `before`.
  httplib::Response save(const std::string& text, const httplib::Response& before = {}) const {
    httplib::Headers headers{{"Origin", origin}};
    if (before.has_header("ETag")) headers.emplace("If-Match", before.get_header_value("ETag"));
    return put(text, headers);
  }

  /// As the page would, when an edit names a file. Returns the listing.
  std::string ask_for(const std::string& name) const {
    return answered(client().Post("/api/files?path=" + name, {{"Origin", origin}}, "", "text/plain")).body;
  }
  int send(const std::string& target, const std::string& body, const httplib::Response& before = {}) const {
    const httplib::Headers headers{{"Origin", origin}, {"If-Match", before.get_header_value("ETag")}};
    return answered(client().Put(target, headers, body, "application/octet-stream")).status;
  }

  static std::string graph_playing(const std::string& clip, const std::string& model = "doll.gltf") {
    return R"({"format": 1, "model": ")" + model + "\", // Kept.\n" + playing(clip) + "}";
  }

  std::string origin;

 private:
  httplib::Client client() const {
    httplib::Client made(origin);
    made.set_read_timeout(60);
    return made;
  }
  static httplib::Response answered(const httplib::Result& result) {
    return result ? *result : httplib::Response();
  }

  std::FILE* output_ = nullptr;
  pid_t process_ = 0;
};

TEST_F(View, ServesThePageAndTheFilesThatTheGraphNamesAlone) {
  doll.write("doll.json", graph_playing("Walk"));
  doll.write("notes.txt", "private");
  start("doll.json");
  EXPECT_EQ(get("/").body, "<p>page</p>");
  EXPECT_TRUE(contains(get("/").get_header_value("Content-Security-Policy"), "default-src 'self'"));
  const Document listing = must(Document::parse(get("/api/files").body, "listing"));
  EXPECT_EQ(listing.root()["graph"].string(), "doll.json");
  EXPECT_EQ(listing.root()["files"].size(), 3);
  for (const std::string name : {"doll.json", "doll.gltf", "doll.bin"})
    EXPECT_EQ(file(name).body, doll.read(name));
  for (const std::string& name :
       {std::string("notes.txt"), doll / "notes.txt", std::string("page/../notes.txt")})
    EXPECT_EQ(file(name).status, 404) << name;
  for (const char* target : {"/notes.txt", "/../notes.txt", "/%2e%2e/notes.txt"})
    EXPECT_EQ(get(target).status, 404) << target;
}

TEST_F(View, ServesAGamesSchemaAndSavesAGraphWithItsNodes) {
  const std::string schema = R"({"properties": {"nodes": {"additionalProperties": {"allOf": [
      {"if": {"properties": {"type": {"const": "own"}}}, "then": {"properties": {}}}]}}}})";
  doll.write("game.json", schema);
  doll.write_model("other", 1);
  doll.write("doll.json", graph_playing("Walk"));
  start("doll.json --schema game.json");
  EXPECT_TRUE(contains(get("/api/files").body, R"("schema": "game.json")"));
  EXPECT_EQ(file("game.json").body, schema);
  // A graph that names a new file is saved only if it has no errors.
  const auto with = [](const std::string& type) {
    return R"({"format": 1, "model": "other.gltf", "nodes": {"a": {"type": ")" + type +
           R"("}}, "output": "a"})";
  };
  EXPECT_EQ(save(with("unknown"), file("doll.json")).status, 422);
  EXPECT_EQ(save(with("own"), file("doll.json")).status, 204);
}

TEST_F(View, ServesWhatAGraphGivesAsItsSchemaOnlyIfItIsOne) {
  doll.write("notes.json", R"({"private": true})");
  doll.graph(R"("$schema": "notes.json", )" + playing("Walk"));
  start("doll.json");
  EXPECT_EQ(file("notes.json").status, 404);
}

TEST_F(View, AnswersOnlyItsOwnHostAndOrigin) {
  doll.write("doll.json", graph_playing("Walk"));
  start("doll.json");
  const std::string port = origin.substr(origin.rfind(':'));
  EXPECT_EQ(get("/", {{"Host", "localhost" + port}}).status, 200);
  EXPECT_EQ(get("/api/files", {{"Host", "other.invalid" + port}}).status, 403);
  EXPECT_EQ(get("/api/files", {{"Origin", "http://other.invalid"}}).status, 403);
  const std::string version = file("doll.json").get_header_value("ETag");
  EXPECT_NE(put(graph_playing("Lift"), {{"If-Match", version}, {"Origin", "null"}}).status, 204);
  EXPECT_NE(put(graph_playing("Lift"), {{"If-Match", version}}).status, 204);
  EXPECT_EQ(doll.read("doll.json"), graph_playing("Walk"));
  EXPECT_EQ(put(graph_playing("Lift"), {{"If-Match", version}, {"Origin", origin}}).status, 204);
}

TEST_F(View, AnswersThroughATunnelFromAnotherLocalPort) {
  doll.write("doll.json", graph_playing("Walk"));
  start("doll.json");
  for (const std::string host : {"localhost:9", "127.0.0.1:9", "[::1]:9", "localhost"}) {
    EXPECT_EQ(get("/api/files", {{"Host", host}, {"Origin", "http://" + host}}).status, 200) << host;
    EXPECT_EQ(get("/api/files", {{"Origin", "http://" + host}}).status, 403) << host;
  }
  for (const char* host : {"localhost.other.invalid:9", "127.0.0.1.other.invalid", "127.0.0.11", "9"})
    EXPECT_EQ(get("/api/files", {{"Host", host}}).status, 403) << host;
}

TEST_F(View, ServesWhatAnEditNamesOnlyIfItIsAModelOrAGraph) {
  doll.write("doll.json", graph_playing("Walk"));
  doll.write("other.json", graph_playing("Lift"));
  start("doll.json");
  ask_for("twin.gltf");
  doll.write_model("twin", 2);
  EXPECT_EQ(file("twin.bin").body, doll.read("twin.bin"));
  EXPECT_EQ(get("/api/files?path=other.json").status, 200);
  EXPECT_EQ(file("other.json").status, 404);
  ask_for("other.json");
  EXPECT_EQ(file("other.json").body, graph_playing("Lift"));
  for (const std::string name : {"notes.txt", "notes.json", "notes.glb", "notes.png", "notes.lissom"}) {
    doll.write(name, R"({"private": "words"})");
    EXPECT_EQ(ask_for(name).find("private"), std::string::npos) << name;
    EXPECT_EQ(file(name).status, 404) << name;
  }
  ask_for("page/");
  doll.write("page/take.bvh", "");
  EXPECT_EQ(file("page/").body, "take.bvh\n");
}

TEST_F(View, CopiesDroppedFilesOnlyBesideTheGraphAndOverNothing) {
  doll.write("rig/doll.json", graph_playing("Walk", "../doll.gltf"));
  start("rig/doll.json");
  EXPECT_EQ(send("/api/file?path=rig/takes/walk.bvh", "first"), 204);
  EXPECT_EQ(send("/api/file?path=rig/takes/walk.bvh", "first"), 204);
  EXPECT_EQ(send("/api/file?path=rig/takes/walk.bvh", "second"), 422);
  EXPECT_EQ(doll.read("rig/takes/walk.bvh"), "first");
  for (const std::string name : {"walk.bvh", "rig/../walk.bvh", "rig/.hidden/walk.bvh", "rig/run.sh"})
    EXPECT_EQ(send("/api/file?path=" + name, "bytes"), 422) << name;
}

TEST_F(View, SavesALinkedGraphByTheSameRules) {
  const std::string linked = R"({"format": 1, )" + playing("Walk") + "}";
  doll.write("doll.json", R"({"format": 1, "model": "doll.gltf", "output": "legs",
                              "nodes": {"legs": {"type": "linked", "graph": "legs.json"}}})");
  doll.write("legs.json", linked);
  doll.write("notes.json", "private");
  start("doll.json");
  const std::string prying = R"({"format": 1, "animations": ["notes.json"], )" + playing("Walk") + "}";
  EXPECT_EQ(send("/api/graph?path=legs.json", prying, file("legs.json")), 422);
  EXPECT_EQ(send("/api/graph?path=legs.json", linked + "\n"), 412);
  EXPECT_EQ(send("/api/graph?path=legs.json", linked + "\n", file("legs.json")), 204);
  EXPECT_EQ(doll.read("legs.json"), linked + "\n");
  EXPECT_EQ(send("/api/graph?path=notes.json", linked), 422);
  EXPECT_EQ(send("/api/graph?path=doll.gltf", linked, file("doll.gltf")), 422);
}

TEST_F(View, ListsTheGraphsThatWereSavedBesideAModel) {
  doll.write("tuned.json", graph_playing("Walk"));
  doll.write("twin.json", graph_playing("Walk", "twin.gltf"));
  start("doll.gltf");
  const Document listing = must(Document::parse(get("/api/files").body, "listing"));
  ASSERT_EQ(listing.root()["saved_graphs"].size(), 1);
  for (const Json saved : listing.root()["saved_graphs"]) EXPECT_EQ(saved.string(), "tuned.json");
}

TEST_F(View, NeverSavesOverANewerVersion) {
  doll.write("doll.json", graph_playing("Walk"));
  start("doll.json");
  const httplib::Response saved = save(graph_playing("Lift"), file("doll.json"));
  EXPECT_EQ(doll.read("doll.json"), graph_playing("Lift"));
  EXPECT_EQ(saved.get_header_value("ETag"), file("doll.json").get_header_value("ETag"));
  doll.write("doll.json", graph_playing("Turn"));
  const auto entries = doll.entries();
  EXPECT_EQ(save(graph_playing("Idle"), saved).status, 412);
  EXPECT_EQ(save(graph_playing("Idle")).status, 412);
  EXPECT_EQ(doll.read("doll.json"), graph_playing("Turn"));
  EXPECT_EQ(doll.entries(), entries);
}

TEST_F(View, SavesABrokenGraphUnlessItNamesNewFiles) {
  doll.write("doll.json", graph_playing("Walk"));
  doll.write("notes.txt", "private");
  start("doll.json");
  EXPECT_EQ(save(graph_playing("Walk", "notes.txt"), file("doll.json")).status, 422);
  EXPECT_EQ(file("notes.txt").status, 404);
  EXPECT_EQ(save(graph_playing("Wlak"), file("doll.json")).status, 204);
}

TEST_F(View, KeepsServingTheModelWhileTheGraphCannotBeRead) {
  doll.write("doll.json", graph_playing("Walk"));
  start("doll.json");
  EXPECT_EQ(file("doll.gltf").status, 200);
  doll.write("doll.json", "{ broken");
  EXPECT_EQ(file("doll.gltf").status, 200);
}

TEST_F(View, FollowsChangesOnDisk) {
  doll.write("doll.json", "{ broken");
  start("doll.json");
  const std::string before = get("/api/files").body;
  doll.write("doll.json", graph_playing("Walk", "twin.gltf"));
  EXPECT_NE(get("/api/files").body, before);
  EXPECT_EQ(file("twin.gltf").status, 404);
  doll.write_model("twin", 2);
  EXPECT_EQ(file("twin.bin").body, doll.read("twin.bin"));
  EXPECT_EQ(file("doll.bin").status, 404);
}

TEST_F(View, GivesAModelANewGraphBesideIt) {
  doll.write("doll.json", "someone else's");
  start("doll.gltf");
  EXPECT_EQ(file("doll.bin").body, doll.read("doll.bin"));
  EXPECT_EQ(file("doll.json").status, 404);
  EXPECT_EQ(save(graph_playing("Walk")).status, 204);
  EXPECT_EQ(doll.read("doll-2.json"), graph_playing("Walk"));
  EXPECT_EQ(doll.read("doll.json"), "someone else's");
}

TEST_F(View, SaysWhyItCannotStart) {
  doll.write("doll.json", graph_playing("Walk"));
  doll.write("junk.glb", "junk");
  start("doll.json");
  const std::pair<std::string, std::string> cases[] = {
      {"dol.json --page page", "did you mean \"doll.json\""},
      {"junk.glb --page page", "not a glTF"},
      {"doll.json --page nowhere", "page is not there"},
      {"doll.json --page page --port " + origin.substr(origin.rfind(':') + 1), "cannot listen on port"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = lissom("view --no-open " + arguments);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, cause));
  }
}

}  // namespace
}  // namespace lissom::test
