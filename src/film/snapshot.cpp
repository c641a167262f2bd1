#include "film/snapshot.h"

#include "kernel/stages/array_stages.h"

namespace tintype {

FilmSnapshot::FilmSnapshot(std::shared_ptr<Device> device, const Film& film, Accumulation first,
                           std::vector<Camera> cameras)
    : device_(std::move(device)),
      layers_{film.layers().sums},
      first_(std::move(first)),
      cameras_(std::move(cameras)),
      view_(film.view()) {
    constexpr size_t alignment = 16;
    const size_t pixels = pixels_of_a_view() * views();
    std::byte* next = memory_.resize(layers_.bytes_per_pixel() * pixels + alignment * film_sum_count);
    for (const SumInfo& info : all_sums()) {
        if (!layers_.has(info.sum)) continue;
        void*& sum = view_.sums[static_cast<size_t>(info.sum)];
        device_->copy(next, sum, pixels * info.pixel_bytes);
        sum = next;
        next += (pixels * info.pixel_bytes + alignment - 1) / alignment * alignment;
    }
}

size_t FilmSnapshot::pixels_of_a_view() const {
    return static_cast<size_t>(first_.settings.resolution.x) * first_.settings.resolution.y;
}

Accumulation FilmSnapshot::describe(uint32_t view) const {
    Accumulation described = first_;
    described.settings.camera = cameras_.at(view);
    return described;
}

Accumulation FilmSnapshot::download(uint32_t view) const {
    Accumulation copy = describe(view);
    copy.film = HostFilm(copy.settings.resolution, layers_);
    for (const SumInfo& info : all_sums()) {
        std::vector<std::byte>& bytes = copy.film.bytes(info.sum);
        if (!bytes.empty())
            device_->copy(bytes.data(), view_.records<std::byte>(info.sum) + view * bytes.size(), bytes.size());
    }
    return copy;
}

Buffer<uint32_t> FilmSnapshot::pack(FilmLayer layer, uint32_t light_group, uint32_t first_view, uint32_t count) const {
    const LayerInfo& info = info_of(layer);
    const auto pixels = static_cast<uint32_t>(pixels_of_a_view());
    Buffer<uint32_t> words(*device_);
    device_->launch(kernel::PackLayer{{.film = view_,
                                       .layer = layer,
                                       .light_group = light_group,
                                       .backdrop = backing_of(first_.settings).premultiplied()},
                                      first_view * pixels,
                                      info.components,
                                      info.is_whole,
                                      words.resize(size_t{count} * pixels * info.components)},
                    count * pixels);
    return words;
}

}  // namespace tintype
