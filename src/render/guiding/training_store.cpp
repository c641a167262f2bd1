#include "render/guiding/training_store.h"

#include <algorithm>
#include <bit>

namespace tintype {

using namespace kernel;

namespace {

constexpr size_t per_path = TrainingVertex::per_path;
constexpr uint64_t smallest_part = 1 << 12;  // paths

template <class Item>
void append(std::vector<Item>& on_host, Device& device, std::span<const Item> items) {
    on_host.resize(on_host.size() + items.size());
    device.copy(std::span(on_host).last(items.size()).data(), items.data(), items.size_bytes());
}

}  // namespace

void TrainingStore::reserve(uint32_t paths) {
    if (paths <= paths_of_a_part()) return;
    release();
    const uint64_t room = device_.free_bytes() / 2 / (per_path * sizeof(TrainingVertex));  // the field needs some too
    vertices_.resize(per_path * (paths <= room ? paths : std::max(std::bit_floor(room), smallest_part)));
}

void TrainingStore::release() {
    vertices_.release();
    results_of_part_.release();
    paged_vertices_ = std::vector<TrainingVertex>();
    paged_results_ = std::vector<Aligned4>();
}

void TrainingStore::begin_round(uint32_t paths) {
    paths_ = paths;
    paged_vertices_.clear();
    paged_results_.clear();
    if (is_paged()) paged_vertices_.reserve(vertex_count());
}

TrainingVertex* TrainingStore::begin_part() {
    device_.clear(vertices_.data(), std::min<size_t>(vertex_count(), vertices_.size()) * sizeof(TrainingVertex));
    return vertices_.data();
}

void TrainingStore::end_part(std::span<const Aligned4> results) {
    results_ = results.data();
    if (!is_paged()) return;
    append(paged_vertices_, device_, {vertices_.data(), results.size() * per_path});
    append(paged_results_, device_, results);
}

void TrainingStore::for_each_part(float mean, Access access, const std::function<void(const TrainingSet&)>& visit) {
    if (!is_paged()) return visit({vertices_.data(), results_, mean, 0, vertex_count()});
    for (uint32_t first = 0; first < vertex_count(); first += vertices_.size()) {
        const auto count = std::min<uint32_t>(vertices_.size(), vertex_count() - first);
        const std::span part = std::span(paged_vertices_).subspan(first, count);
        vertices_.write(0, part);
        results_of_part_.upload(std::span(paged_results_).subspan(first / per_path, count / per_path));
        visit({vertices_.data(), results_of_part_.data(), mean, first, count});
        if (access == Access::write) device_.copy(part.data(), vertices_.data(), part.size_bytes());
    }
}

}  // namespace tintype
