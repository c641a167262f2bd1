#pragma once

#include <array>

#include "film/layers.h"
#include "kernel/film/variance.h"

namespace tintype {

/// A film's sums in main memory.
struct HostFilm {
    glm::ivec2 size{0};
    std::array<std::vector<std::byte>, film_sum_count> sums;  // empty for one that was not gathered

    HostFilm() = default;

    /// All zero.
    explicit HostFilm(glm::ivec2 extent, const FilmLayers& layers = {}) : size(extent) {
        for (const SumInfo& info : all_sums()) {
            if (layers.has(info.sum)) bytes(info.sum).resize(pixel_count() * info.pixel_bytes);
        }
    }

    size_t pixel_count() const { return static_cast<size_t>(size.x) * size.y; }
    std::vector<std::byte>& bytes(FilmSum sum) { return sums[static_cast<size_t>(sum)]; }
    const std::vector<std::byte>& bytes(FilmSum sum) const { return sums[static_cast<size_t>(sum)]; }
    bool has(FilmSum sum) const { return !bytes(sum).empty(); }

    FilmLayers layers() const {
        FilmLayers gathered;
        for (const SumInfo& info : all_sums()) {
            if (has(info.sum)) gathered.add(info.sum);
        }
        return gathered;
    }

    template <class Pixel = kernel::ColorPixel>
    std::span<Pixel> pixels() {
        return {reinterpret_cast<Pixel*>(bytes(Pixel::kind).data()), bytes(Pixel::kind).size() / sizeof(Pixel)};
    }
    template <class Pixel = kernel::ColorPixel>
    std::span<const Pixel> pixels() const {
        return const_cast<HostFilm*>(this)->pixels<Pixel>();
    }
    template <class Pixel = kernel::ColorPixel>
    const Pixel& at(int x, int y) const {
        return pixels<Pixel>()[static_cast<size_t>(y) * size.x + x];
    }

    kernel::FilmView view() const {
        kernel::FilmView film{size};
        for (size_t i = 0; i < sums.size(); ++i)
            film.sums[i] = sums[i].empty() ? nullptr : const_cast<std::byte*>(sums[i].data());
        return film;
    }
};

/// A member of a pixel's record, as SumInfo describes it.
template <class Value, class Bytes>
auto* field_at(Bytes& bytes, const SumInfo& info, size_t pixel, size_t offset) {
    using Field = std::conditional_t<std::is_const_v<Bytes>, const Value, Value>;
    return reinterpret_cast<Field*>(bytes.data() + pixel * info.pixel_bytes + offset);
}

}  // namespace tintype
