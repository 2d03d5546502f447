#include "server.hpp"

#include <httplib.h>

#include <mutex>

namespace lissom::cli {
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::size_t largest_graph = std::size_t{16} << 20U;

enum HttpStatus : std::uint16_t {
  no_content = 204,
  forbidden = 403,
  not_found = 404,
  precondition_failed = 412,
  too_large = 413,
  unprocessable = 422,
  server_error = 500,
};

/// The page can load nothing from elsewhere, and no other page can embed it or its files.
httplib::Headers safe_headers() {
  return {{"Content-Security-Policy",
           "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; "
           "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"},
          {"Cache-Control", "no-store"}};
}

void answer(Response& response, HttpStatus status, std::string_view message) {
  response.status = status;
  response.set_content(std::string(message), "text/plain; charset=utf-8");
}

void answer(Response& response, const Error& error) {
  const bool is_missing = error.code() == ErrorCode::not_found;
  answer(response, is_missing ? not_found : server_error, error.message());
}

/// Through a provider, since the library would otherwise spend seconds compressing it.
void send(Response& response, Bytes bytes, const char* type) {
  if (bytes.empty()) return;
  const auto held = std::make_shared<Bytes>(std::move(bytes));
  response.set_content_provider(held->size(), type, [held](size_t at, size_t size, httplib::DataSink& sink) {
    const std::string_view part = as_text(*held).substr(std::min(at, held->size()), size);
    return part.size() == size && sink.write(part.data(), part.size());
  });
}

/// `Host` stops a site whose name has been pointed at loopback, and `Origin` any other site, even on another
/// local port. The host's own port is any, since a tunnel may lead here from it.
bool is_from_our_page(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::size_t colon = host.find_last_not_of("0123456789");
  const std::string name = colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
  if (name != "127.0.0.1" && name != "localhost" && name != "[::1]") return false;
  if (request.has_header("Origin")) return request.get_header_value("Origin") == "http://" + host;
  return request.method == "GET" || request.method == "HEAD";
}

const char* type_of(std::string_view path) {
  constexpr std::pair<std::string_view, const char*> types[] = {
      {".html", "text/html; charset=utf-8"}, {".js", "text/javascript"}, {".css", "text/css"},
      {".wasm", "application/wasm"},         {".svg", "image/svg+xml"},  {".png", "image/png"}};
  for (const auto& [extension, type] : types) {
    if (path.ends_with(extension)) return type;
  }
  return "application/octet-stream";
}

void get_page(const std::string& page, const Request& request, Response& response) {
  const std::string path = real_path(page + (request.path == "/" ? "/index.html" : request.path));
  if (path.starts_with(page + '/') && !is_special_file(path)) {
    if (Result<Bytes> bytes = read_file(path)) return send(response, *std::move(bytes), type_of(path));
  }
  answer(response, not_found, "no such page");
}

void get_file(WatchedFiles& files, const Request& request, Response& response) {
  Result<Bytes> bytes = files.read(request.get_param_value("path"));
  if (!bytes) return answer(response, bytes.error());
  response.set_header("ETag", version_of(*bytes));
  send(response, *std::move(bytes), "application/octet-stream");
}

void refuse(Response& response, const Error& error) {
  answer(response, error.code() == ErrorCode::io ? server_error : unprocessable, error.message());
}

void list_files(WatchedFiles& files, const Request& request, Response& response) {
  if (request.method == "POST") {
    if (const Status asked = files.ask_for(request.get_param_value("path")); !asked)
      return refuse(response, asked.error());
  }
  response.set_content(files.describe(), "application/json");
}

void put_file(WatchedFiles& files, const Request& request, Response& response) {
  if (const Status added = files.add(request.get_param_value("path"), request.body); !added)
    return refuse(response, added.error());
  response.status = no_content;
}

void put_graph(WatchedFiles& files, const Request& request, Response& response) {
  if (request.body.size() > largest_graph) return answer(response, too_large, "a graph is limited to 16 MiB");
  std::optional<std::string> expected;
  if (request.has_header("If-Match")) expected = request.get_header_value("If-Match");
  const Result<Saved> saved = files.save(request.get_param_value("path"), request.body, expected);
  if (!saved) return refuse(response, saved.error());
  if (*saved == Saved::changed_on_disk)
    return answer(response, precondition_failed, "the graph has changed on disk, and was left as it is");
  response.status = no_content;
  response.set_header("ETag", version_of(bytes_of(request.body)));
}

/// In place of the library's own options, with which a second server could share the port.
void set_socket_options(socket_t socket) {
#ifdef _WIN32
  constexpr int option = SO_EXCLUSIVEADDRUSE;
#else
  constexpr int option = SO_REUSEADDR;
#endif
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&yes), sizeof yes);
}

}  // namespace

Status serve(WatchedFiles& files, const std::string& page, int port,
             const std::function<void(const std::string& url)>& listening) {
  httplib::Server server;
  server.set_socket_options(set_socket_options);
  server.set_default_headers(safe_headers());
  server.set_payload_max_length(max_file_size);
  // The unread body of a refused request would otherwise be taken for the next request.
  server.set_keep_alive_max_count(1);
  // On a busy machine a browser can stall for longer than the usual five seconds, even between connecting and
  // asking. A connection that waits holds a thread, and each browser opens six.
  constexpr int patience_seconds = 120;
  server.set_keep_alive_timeout(patience_seconds);
  server.set_read_timeout(patience_seconds);
  server.set_write_timeout(patience_seconds);
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    if (is_from_our_page(request)) return httplib::Server::HandlerResponse::Unhandled;
    answer(response, forbidden, "this server answers its own page only");
    return httplib::Server::HandlerResponse::Handled;
  });

  std::mutex turn;
  const auto in_turn = [&](auto handle) {
    return [&, handle](const Request& request, Response& response) {
      const std::lock_guard lock(turn);
      handle(files, request, response);
    };
  };
  server.Get("/api/files", in_turn(list_files));
  server.Post("/api/files", in_turn(list_files));
  server.Get("/api/file", in_turn(get_file));
  server.Put("/api/file", in_turn(put_file));
  server.Put("/api/graph", in_turn(put_graph));
  server.Get("/[-./\\w]{0,200}", [folder = real_path(page)](const Request& request, Response& response) {
    get_page(folder, request, response);
  });

  const std::string host = "127.0.0.1";
  const int asked = port;
  port = asked == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, asked) ? asked : -1;
  if (port < 0)
    return Error(ErrorCode::io, "cannot listen on port ", asked, "; leave out --port to take any free one");
  listening("http://" + host + ":" + std::to_string(port) + "/");
  if (!server.listen_after_bind()) return Error(ErrorCode::io, "the server can accept no more connections");
  return {};
}

}  // namespace lissom::cli
