#include "authoring/io/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace lissom {

bool append_base64(std::string text, Bytes& out) {
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  const std::size_t start = out.size();
  out.resize(start + text.size() / 4 * 3 + 2);
  const auto [written, read] = boost::beast::detail::base64::decode(&out[start], text.data(), text.size());
  out.resize(start + written);
  return text.find_first_not_of('=', read) == std::string::npos;
}

}  // namespace lissom
