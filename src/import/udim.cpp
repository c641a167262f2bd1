#include "import/udim.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "core/parallel.h"
#include "core/text.h"
#include "image/formats/formats.h"
#include "import/image_loader.h"

namespace tintype {
namespace {

constexpr std::string_view marker = "<udim>";
constexpr int columns = 10, rows = 20;

/// The squares that the joined image covers.
struct Grid {
    glm::ivec2 first{columns, rows}, last{0};

    explicit Grid(std::span<const Tile> tiles) {
        for (const Tile& tile : tiles) {
            first = glm::min(first, tile.square);
            last = glm::max(last, tile.square);
        }
    }

    glm::ivec2 size() const { return last - first + 1; }
};

/// Stretches `tile` over `size` texels, bilinearly. At its own size it is copied exactly.
template <class From, class To>
void paste(const Raster<glm::vec<4, From>>& tile, Raster<glm::vec<4, To>>& whole, glm::ivec2 corner, glm::ivec2 size) {
    const auto texel = [&](int x, int y) {
        return glm::vec4(tile.at(std::min(x, tile.size.x - 1), std::min(y, tile.size.y - 1)));
    };
    const glm::dvec2 step = glm::dvec2(tile.size) / glm::dvec2(size);
    for_each_index(size.y, [&](size_t y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::dvec2 at = glm::max((glm::dvec2(x, y) + 0.5) * step - 0.5, 0.0);
            const glm::ivec2 near(at);
            const glm::vec2 share = glm::fract(at);
            const auto across = [&](int row) { return glm::mix(texel(near.x, row), texel(near.x + 1, row), share.x); };
            const glm::vec4 value =
                glm::mix(across(near.y), across(near.y + 1), share.y) * (float{full_scale<To>} / full_scale<From>);
            whole.at(corner.x + x, corner.y + y) = std::is_integral_v<To> ? value + 0.5f : value;
        }
    });
}

}  // namespace

glm::ivec2 square_of_tile(uint64_t number) {
    const uint64_t index = std::clamp<uint64_t>(number, 1001, 1000 + columns * rows) - 1001;
    return {index % columns, index / columns};
}

bool names_tiles(std::string_view name) { return lower_case(name).find(marker) != std::string::npos; }

std::vector<Tile> find_tiles(const fs::path& folder, std::string_view name, const std::string& where,
                             Warnings& warnings) {
    const size_t place = lower_case(name).find(marker);
    std::vector<Tile> tiles;
    for (int i = 0; i < columns * rows; ++i) {
        const std::string own = std::string(name).replace(place, marker.size(), std::to_string(1001 + i));
        if (!find_file(folder, own)) continue;
        if (const auto file = locate_file(folder, own, where, warnings))
            tiles.push_back({square_of_tile(1001 + i), *file});
    }
    return tiles;
}

ImageLayout measure_tiles(std::span<const Tile> tiles) {
    ImageLayout layout = measure_image(tiles.front().bytes, tiles.front().file.string());
    for (const Tile& tile : tiles) {
        const ImageLayout own = measure_image(tile.bytes, tile.file.string());
        if ((own.pixel_bytes == sizeof(glm::vec4)) != (layout.pixel_bytes == sizeof(glm::vec4)))
            throw Error({"", "some of its tiles hold floats and some do not", "save them all in one format"});
        layout.size = glm::max(layout.size, own.size);
        layout.pixel_bytes = std::max(layout.pixel_bytes, own.pixel_bytes);
    }
    const glm::ivec2 size = layout.size * Grid(tiles).size();
    layout.size = checked_image_size(size.x, size.y);
    return layout;
}

Image join_tiles(std::span<const Tile> tiles, const ImageLayout& layout) {
    Image whole = layout.pixel_bytes == sizeof(glm::u8vec4)    ? Image(ByteImage(layout.size, {0, 0, 0, 255}))
                  : layout.pixel_bytes == sizeof(glm::u16vec4) ? Image(WordImage(layout.size, {0, 0, 0, 65535}))
                                                               : Image(FloatImage(layout.size, {0, 0, 0, 1}));
    const Grid grid(tiles);
    const glm::ivec2 size = layout.size / grid.size();
    for (const Tile& tile : tiles) {
        const glm::ivec2 corner = size * glm::ivec2(tile.square.x - grid.first.x, grid.last.y - tile.square.y);
        std::visit([&](const auto& from, auto& to) { paste(from, to, corner, size); },
                   decode_image(tile.bytes, tile.file.string()), whole);
    }
    return whole;
}

glm::mat3 fit_to_tiles(std::span<const Tile> tiles) {
    const Grid grid(tiles);
    const glm::vec2 scale = 1.0f / glm::vec2(grid.size());
    return {scale.x, 0, 0, 0, scale.y, 0, -grid.first.x * scale.x, grid.last.y * scale.y, 1};  // images run downwards
}

}  // namespace tintype
