#include "checkpoint/cryptomatte.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checkpoint/legend_header.h"
#include "kernel/film/matte.h"

namespace tintype {
namespace {

using kernel::Coverage;
using kernel::MattePixel;

constexpr uint32_t ranks = 6;

/// Appleby's MurmurHash3_x86_32, with a seed of zero.
uint32_t murmur_hash(std::string_view text) {
    uint32_t state = 0;
    for (size_t first = 0; first < text.size(); first += 4) {
        const std::string_view bytes = text.substr(first, 4);
        uint32_t word = 0;
        for (size_t i = 0; i < bytes.size(); ++i) word |= uint32_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
        state ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
        if (bytes.size() == 4) state = std::rotl(state, 13) * 5 + 0xe6546b64U;
    }
    state ^= static_cast<uint32_t>(text.size());
    state = (state ^ state >> 16) * 0x85ebca6bU;
    state = (state ^ state >> 13) * 0xc2b2ae35U;
    return state ^ state >> 16;
}

void describe_matte(ExrAttributes& attributes, const std::string& name, const std::vector<std::string>& labels) {
    const std::string folder = fmt::format("cryptomatte/{:07x}/", cryptomatte_id(name) >> 4);
    attributes[folder + "name"] = name;
    attributes[folder + "hash"] = std::string("MurmurHash3_32");
    attributes[folder + "conversion"] = std::string("uint32_to_float32");
    std::map<std::string, std::string> manifest;
    for (const std::string& label : labels) manifest[label] = fmt::format("{:08x}", cryptomatte_id(label));
    if (std::string text = json_text(manifest); text.size() <= max_name_list_bytes)
        attributes[folder + "manifest"] = std::move(text);
}

/// Each pair of channels has an id and its coverage, the largest first.
void add_matte(ExrExtras& extras, const HostFilm& film, Coverage MattePixel::* kind, const std::string& name,
               const std::vector<std::string>& labels) {
    describe_matte(extras.attributes, name, labels);
    std::vector<std::vector<float>> planes(size_t{2} * ranks, std::vector<float>(film.pixel_count()));
    for (size_t i = 0; i < film.pixel_count(); ++i) {
        const MattePixel& pixel = film.pixels<MattePixel>()[i];
        Coverage seen = pixel.*kind;
        std::ranges::sort(seen.entries, std::greater(), [](auto entry) { return std::pair(entry.hits, ~entry.index); });
        for (size_t rank = 0; rank < ranks && seen.entries[rank].hits > 0; ++rank) {
            const auto [index, hits] = seen.entries[rank];
            planes[2 * rank][i] =
                std::bit_cast<float>(cryptomatte_id(index < labels.size() ? labels[index] : std::to_string(index + 1)));
            planes[2 * rank + 1][i] = static_cast<float>(hits) / static_cast<float>(pixel.count);
        }
    }
    for (size_t i = 0; i < planes.size(); ++i)
        extras.channels[fmt::format("{}{:02}.{}", name, i / 4, "RGBA"[i % 4])] = std::move(planes[i]);
}

}  // namespace

uint32_t cryptomatte_id(std::string_view name) {
    const uint32_t bits = murmur_hash(name), exponent = bits >> 23 & 255;
    return exponent == 0 || exponent == 255 ? bits ^ 1U << 23 : bits;
}

void add_cryptomattes(ExrExtras& extras, const Accumulation& accumulation) {
    const FilmLegend& legend = accumulation.legend;
    add_matte(extras, accumulation.film, &MattePixel::objects, "CryptoObject", labels_of(legend.objects, "Object"));
    add_matte(extras, accumulation.film, &MattePixel::materials, "CryptoMaterial",
              labels_of(legend.materials, "Material"));
}

}  // namespace tintype
