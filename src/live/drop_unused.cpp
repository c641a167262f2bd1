#include "live/drop_unused.h"

#include "scene/references.h"

namespace tintype {
namespace {

/// Keeps the items that `for_each_reference` visits an index of, and renumbers those. Returns which were kept.
template <class Item>
std::vector<bool> keep_referenced(std::vector<Item>& items, const auto& for_each_reference) {
    std::vector<bool> is_used(items.size());
    for_each_reference([&](uint32_t& index) {
        if (index < is_used.size()) is_used[index] = true;
    });
    std::vector<uint32_t> places(items.size());
    std::vector<Item> kept;
    for (size_t i = 0; i < items.size(); ++i) {
        if (is_used[i]) places[i] = add(kept, std::move(items[i]));
    }
    items = std::move(kept);
    for_each_reference([&](uint32_t& index) {
        if (index < places.size()) index = places[index];
    });
    return is_used;
}

void keep_digests(std::vector<std::string>& digests, const std::vector<bool>& is_used) {
    std::vector<std::string> kept;
    for (size_t i = 0; i < digests.size(); ++i) {
        if (is_used[i]) kept.push_back(std::move(digests[i]));
    }
    digests = std::move(kept);
}

/// Returns whether there were any. Those that only they refer to are left for the next call.
bool drop_unused_textures(Scene& scene) {
    const size_t before = scene.textures.size();
    keep_referenced(scene.textures, [&](const auto& visit) {
        for (Material& material : scene.materials) for_each_texture(material, visit);
        for (Texture& texture : scene.textures) for_each_texture(texture, visit);
    });
    return scene.textures.size() < before;
}

}  // namespace

void drop_unused(Scene& scene, BulkDigests& digests) {
    keep_digests(digests.meshes, keep_referenced(scene.meshes, [&](const auto& visit) {
                     for (Object& object : scene.objects) visit(object.mesh);
                 }));
    keep_referenced(scene.media, [&](const auto& visit) {
        if (scene.camera_medium) visit(*scene.camera_medium);
        for (Object& object : scene.objects) {
            if (object.media) visit(object.media->inside);
            if (object.media && object.media->outside) visit(*object.media->outside);
        }
    });
    while (drop_unused_textures(scene)) {
    }
    keep_digests(digests.images, keep_referenced(scene.images, [&](const auto& visit) {
                     for (Texture& texture : scene.textures) {
                         if (auto* image = std::get_if<ImageTexture>(&texture)) visit(image->image);
                     }
                 }));
}

}  // namespace tintype
