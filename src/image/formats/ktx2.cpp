// Reads the largest level of a KTX 2.0 file that holds one picture.

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include "image/formats/fields.h"
#include "image/texels/coding.h"
#include "image/texels/etc1s.h"

namespace tintype {
namespace {

enum class Supercompression : uint32_t { absent, basis_lz, zstandard, zlib };

// The colour models of a data format descriptor.
constexpr uint8_t etc1s_model = 163, uastc_model = 166;

Error unsupported(const std::string& what) {
    return Error({"", fmt::format("the KTX2 file holds {}, which is not supported", what),
                  "export one picture as ETC1S, UASTC or PNG"});
}

/// By VkFormat. An sRGB format has the coding of its linear twin.
TexelCoding coding_of(uint32_t format) {
    using enum SampleType;
    switch (format) {
        case 9:
        case 15: return plain_texels("l");
        case 16:
        case 22: return plain_texels("rg");
        case 23:
        case 29: return plain_texels("rgb");
        case 37:
        case 43: return plain_texels("rgba");
        case 44:
        case 50: return plain_texels("bgra");
        case 70: return plain_texels("l", word);
        case 76: return plain_texels("l", half);
        case 84: return plain_texels("rgb", word);
        case 90: return plain_texels("rgb", half);
        case 91: return plain_texels("rgba", word);
        case 97: return plain_texels("rgba", half);
        case 100: return plain_texels("l", real);
        case 106: return plain_texels("rgb", real);
        case 109: return plain_texels("rgba", real);
        case 131:
        case 132:
        case 133:
        case 134: return {decode_bc1, 8};
        case 135:
        case 136: return {decode_bc2};
        case 137:
        case 138: return {decode_bc3};
        case 139: return {decode_bc4, 8};
        case 141: return {decode_bc5};
        case 142: return {decode_signed_bc5};
        case 145:
        case 146: return {decode_bc7};
        default: throw unsupported(fmt::format("texels in Vulkan's format {}", format));
    }
}

class Container {
public:
    explicit Container(std::string_view bytes)
        : file_{bytes, "KTX2"},
          size_(checked_image_size(file_.at(20), std::max(file_.at(24), 1U))),
          compression_(file_.at<Supercompression>(44)),
          descriptor_{file_.part(file_.at(48), file_.at(52)), "KTX2"},
          level_(file_.part(file_.at<uint64_t>(80), file_.at<uint64_t>(88))) {
        if (file_.at(28) > 1 || file_.at(32) > 1) throw unsupported("a volume or an array of pictures");
        if (file_.at(36) != 1) throw unsupported("a cube map");
        if (compression_ > Supercompression::zlib || is_etc1s() != (compression_ == Supercompression::basis_lz))
            throw unsupported("an unknown kind of compression");
        if (is_etc1s()) return;
        coding_ = model() == uastc_model ? TexelCoding{decode_uastc} : coding_of(file_.at(12));
        const uint64_t held = compression_ == Supercompression::absent ? level_.size() : file_.at<uint64_t>(96);
        if (held != coding_.stored_bytes(size_)) throw damaged_image("KTX2", "its texels do not match its size");
    }

    ImageLayout layout() const { return {size_, coding_.decoded_pixel_bytes()}; }

    Image decode() const {
        Image image = decode_level();
        const bool runs_upwards = value_of("KTXorientation").starts_with("ru");
        if (runs_upwards) flip_rows(image);
        swizzle(image, implied_swizzle());
        if (const std::string_view letters = value_of("KTXswizzle"); letters.size() >= 4) swizzle(image, letters);
        return image;
    }

private:
    uint8_t model() const { return descriptor_.at<uint8_t>(12); }
    bool is_etc1s() const { return model() == etc1s_model; }

    Image decode_level() const {
        if (compression_ == Supercompression::absent) return coding_.decode(level_, size_);
        if (is_etc1s()) {
            const std::string_view global = file_.part(file_.at<uint64_t>(64), file_.at<uint64_t>(72));
            return decode_etc1s(global, std::max(file_.at(40), 1U), level_, size_);
        }
        // Left unwritten, so that a file that claims more than it has costs no memory.
        const size_t wanted = coding_.stored_bytes(size_);
        const auto texels = std::make_unique_for_overwrite<char[]>(wanted);
        uLongf found = wanted;
        if (compression_ == Supercompression::zstandard) {
            found = ZSTD_decompress(texels.get(), wanted, level_.data(), level_.size());
        } else if (uncompress(reinterpret_cast<Bytef*>(texels.get()), &found,
                              reinterpret_cast<const Bytef*>(level_.data()), level_.size()) != Z_OK) {
            found = 0;
        }
        if (found != wanted) throw damaged_image("KTX2", "its texels cannot be decompressed");
        return coding_.decode({texels.get(), wanted}, size_);
    }

    /// Both universal codings keep the second of two channels in alpha.
    std::string_view implied_swizzle() const {
        constexpr size_t first_sample = 28, sample_bytes = 16;
        constexpr int etc1s_green = 4, uastc_red_and_green = 5;
        const auto channel = [&](size_t sample) {
            const size_t at = first_sample + sample * sample_bytes + 3;
            return at < descriptor_.bytes.size() ? descriptor_.at<uint8_t>(at) & 15 : 0;
        };
        const bool has_two =
            is_etc1s() ? channel(1) == etc1s_green : model() == uastc_model && channel(0) == uastc_red_and_green;
        return has_two ? "ra01" : "rgba";
    }

    /// Of the file's metadata. Empty if it has no such key.
    std::string_view value_of(std::string_view key) const {
        const Fields pairs{file_.part(file_.at(56), file_.at(60)), "KTX2"};
        for (uint64_t at = 0; at + 4 <= pairs.bytes.size(); at += 4 + (uint64_t{pairs.at(at)} + 3) / 4 * 4) {
            const std::string_view pair = pairs.part(at + 4, pairs.at(at));
            if (pair.starts_with(key) && pair.find('\0') == key.size()) return pair.substr(key.size() + 1);
        }
        return {};
    }

    /// Each of four letters says where a channel comes from: r, g, b, a, 0 or 1.
    static void swizzle(Image& image, std::string_view letters) {
        if (letters.starts_with("rgba")) return;
        const auto apply = [&]<class Channel>(Raster<glm::vec<4, Channel>>& raster) {
            for (auto& texel : raster.pixels) {
                const std::array<Channel, 6> sources{texel.r, texel.g, texel.b, texel.a, 0, full_scale<Channel>};
                for (int i = 0; i < 4; ++i)
                    texel[i] = sources[std::min<size_t>(std::string_view("rgba01").find(letters[i]), 5)];
            }
        };
        std::visit(apply, image);
    }

    Fields file_;
    glm::ivec2 size_;
    Supercompression compression_;
    Fields descriptor_;
    std::string_view level_;
    TexelCoding coding_;
};

}  // namespace

ImageLayout measure_ktx2(std::string_view bytes) { return Container(bytes).layout(); }
Image decode_ktx2(std::string_view bytes) { return Container(bytes).decode(); }

}  // namespace tintype
