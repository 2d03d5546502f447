// What the packaged meshoptimizer (0.18) cannot do for us, from KHR_meshopt_compression's specification:
// version 1 attributes, which are newer than it is, and filters, whose last bit there depends on the
// processor.
#include "authoring/import/gltf/meshopt.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "lissom/math.hpp"

namespace lissom {
namespace {

constexpr std::size_t group_size = 16, most_in_block = 256;
constexpr std::byte version_1{0xA1};

/// Reads zeros once it is past its end.
class ByteStream {
 public:
  explicit ByteStream(std::span<const std::byte> bytes) : bytes_(bytes) {}

  std::uint8_t at(std::size_t place) const {
    return place < bytes_.size() ? static_cast<std::uint8_t>(bytes_[place]) : 0;
  }
  /// The two-bit field `index` of those that start at `place`.
  unsigned field(std::size_t place, std::size_t index) const {
    return at(place + index / 4) >> (index % 4 * 2) & 3U;
  }
  std::uint8_t next() { return at(place_++); }
  /// Returns where the skipped bytes start.
  std::size_t skip(std::size_t count) { return std::exchange(place_, place_ + count); }
  bool is_past_end() const { return place_ > bytes_.size(); }
  bool is_at_end() const { return place_ == bytes_.size(); }

 private:
  std::span<const std::byte> bytes_;
  std::size_t place_ = 0;
};

void read_group(ByteStream& stream, unsigned bits, std::uint8_t* deltas) {
  const std::size_t start = stream.skip(group_size * bits / 8);
  const unsigned sentinel = (1U << bits) - 1;
  for (unsigned i = 0; bits > 0 && i < group_size; ++i) {
    const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const unsigned delta = stream.at(start + i * bits / 8) >> shift & sentinel;
    deltas[i] = delta == sentinel && bits < 8 ? stream.next() : static_cast<std::uint8_t>(delta);
  }
}

/// One byte of each element of a block.
using Deltas = std::array<std::uint8_t, most_in_block>;

Deltas read_deltas(ByteStream& stream, unsigned control, std::size_t count) {
  enum : unsigned { zeros = 2, literal };
  Deltas deltas{};
  if (control == literal) std::generate_n(deltas.begin(), count, [&] { return stream.next(); });
  if (control >= zeros) return deltas;
  constexpr unsigned widths[] = {0, 1, 2, 4, 8};
  const std::size_t groups = (count + group_size - 1) / group_size, header = stream.skip((groups + 3) / 4);
  for (std::size_t i = 0; i < groups; ++i)
    read_group(stream, widths[control + stream.field(header, i)], &deltas[i * group_size]);
  return deltas;
}

/// The next value of one four-byte channel.
std::uint32_t advance(std::uint32_t last, std::uint32_t delta, unsigned mode) {
  if ((mode & 15) == 2) return last ^ std::rotr(delta, static_cast<int>(mode >> 4));
  const unsigned bits = (mode & 15) == 0 ? 8 : 16, mask = (1U << bits) - 1;
  std::uint32_t next = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const unsigned zigzag = delta >> shift & mask;
    next |= (((last >> shift) + ((zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1)) & mask) << shift;
  }
  return next;
}

bool decode_version_1(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                      std::byte* out) {
  const std::size_t channels = stride / 4, tail = std::max<std::size_t>(stride + channels, 24);
  if (packed.size() < 1 + tail) return false;
  const ByteStream modes(packed.last(channels));
  std::vector<std::uint32_t> last(channels);
  std::memcpy(last.data(), packed.last(stride + channels).data(), stride);
  ByteStream stream(packed.subspan(1, packed.size() - 1 - tail));
  const std::size_t block = std::min(8192 / stride / group_size * group_size, most_in_block);
  for (std::size_t first = 0; first < count && !stream.is_past_end(); first += block) {
    const std::size_t elements = std::min(block, count - first), controls = stream.skip(channels);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if ((modes.at(channel) & 15) > 2) return false;
      Deltas bytes[4];
      for (std::size_t i = 0; i < 4; ++i)
        bytes[i] = read_deltas(stream, stream.field(controls + channel, i), elements);
      for (std::size_t i = 0; i < elements; ++i) {
        const auto delta =
            std::bit_cast<std::uint32_t>(std::array{bytes[0][i], bytes[1][i], bytes[2][i], bytes[3][i]});
        last[channel] = advance(last[channel], delta, modes.at(channel));
        std::memcpy(out + (first + i) * stride + 4 * channel, &last[channel], 4);
      }
    }
  }
  return stream.is_at_end();
}

/// `unit` is from -1 to 1 for a signed type, and from 0 to 1 for an unsigned one.
template <class Integer>
Integer quantized(double unit) {
  const double least = std::is_signed_v<Integer> ? -1 : 0;
  return static_cast<Integer>(
      std::floor(math::clamp(unit, least, 1.0) * std::numeric_limits<Integer>::max() + 0.5));
}

template <class Signed>
std::array<Signed, 4> from_octahedral(std::array<Signed, 4> in) {
  const double one = in[2] != 0 ? in[2] : 1;
  double x = in[0] / one, y = in[1] / one;
  const double z = 1 - std::fabs(x) - std::fabs(y), fold = std::min(z, 0.0);
  x += x >= 0 ? fold : -fold;
  y += y >= 0 ? fold : -fold;
  const double size = std::sqrt(x * x + y * y + z * z);
  return {quantized<Signed>(x / size), quantized<Signed>(y / size), quantized<Signed>(z / size), in[3]};
}

std::array<std::int16_t, 4> from_quaternion(std::array<std::int16_t, 4> in) {
  const double scale = std::sqrt(0.5) / (in[3] | 3);
  const double x = in[0] * scale, y = in[1] * scale, z = in[2] * scale;
  const double parts[] = {std::sqrt(std::max(0.0, 1 - x * x - y * y - z * z)), x, y, z};
  std::array<std::int16_t, 4> out{};
  for (int i = 0; i < 4; ++i) out[(in[3] + i) & 3] = quantized<std::int16_t>(parts[i]);
  return out;
}

std::int32_t from_exponential(std::int32_t in) {
  const double power = std::bit_cast<double>(static_cast<std::uint64_t>((in >> 24) + 1023) << 52);
  return std::bit_cast<std::int32_t>(
      static_cast<float>(power * (static_cast<std::int32_t>(static_cast<std::uint32_t>(in) << 8) >> 8)));
}

template <class Unsigned>
std::array<Unsigned, 4> from_color(std::array<Unsigned, 4> in) {
  const auto chroma = [&](int index) {
    return static_cast<double>(static_cast<std::make_signed_t<Unsigned>>(in[index]));
  };
  const unsigned full = (1U << std::bit_width(in[3] | 1U)) - 1, alpha = in[3] & full >> 1;
  const auto scaled = [&](double value) { return quantized<Unsigned>(value / full); };
  return {scaled(in[0] + chroma(1) - chroma(2)), scaled(in[0] + chroma(2)),
          scaled(in[0] - chroma(1) - chroma(2)), scaled(alpha << 1 | (alpha & 1))};
}

template <class Element>
void filter_each(Bytes& bytes, Element (*filter)(Element)) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Element)) {
    Element element{};
    std::memcpy(&element, &bytes[at], sizeof element);
    element = filter(element);
    std::memcpy(&bytes[at], &element, sizeof element);
  }
}

bool is_allowed(std::size_t count, std::size_t stride, MeshoptMode mode, MeshoptFilter filter) {
  if (mode != MeshoptMode::attributes)
    return filter == MeshoptFilter::none && (stride == 2 || stride == 4) &&
           (mode == MeshoptMode::indices || count % 3 == 0);
  if (filter == MeshoptFilter::quaternion) return stride == 8;
  if (filter == MeshoptFilter::octahedral || filter == MeshoptFilter::color)
    return stride == 4 || stride == 8;
  return stride > 0 && stride % 4 == 0 && stride <= 256;
}

}  // namespace

Result<Bytes> decode_meshopt(std::span<const std::byte> packed, std::size_t count, std::size_t stride,
                             MeshoptMode mode, MeshoptFilter filter) {
  if (!is_allowed(count, stride, mode, filter))
    return Error(ErrorCode::bad_input, "its mode or filter does not allow ", count, " elements of ", stride,
                 " bytes");
  const Error damaged(ErrorCode::bad_input, "the compressed data is damaged");
  // At best, one control byte stands for four bytes of each element of a block.
  if (packed.empty() || count * stride / (4 * most_in_block) > packed.size()) return damaged;
  Bytes bytes(count * stride);
  if (count == 0) return bytes;
  const bool is_new = mode == MeshoptMode::attributes && packed[0] == version_1;
  if (!(is_new ? decode_version_1(packed, count, stride, bytes.data())
               : meshopt_library_decode(packed, count, stride, mode, bytes.data())))
    return damaged;
  switch (filter) {
    case MeshoptFilter::none: break;
    case MeshoptFilter::octahedral:
      stride == 4 ? filter_each(bytes, from_octahedral<std::int8_t>)
                  : filter_each(bytes, from_octahedral<std::int16_t>);
      break;
    case MeshoptFilter::quaternion: filter_each(bytes, from_quaternion); break;
    case MeshoptFilter::exponential: filter_each(bytes, from_exponential); break;
    case MeshoptFilter::color:
      stride == 4 ? filter_each(bytes, from_color<std::uint8_t>)
                  : filter_each(bytes, from_color<std::uint16_t>);
      break;
  }
  return bytes;
}

}  // namespace lissom
