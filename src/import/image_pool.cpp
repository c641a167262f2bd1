#include "import/image_pool.h"

#include <utility>

namespace tintype {
namespace {

thread_local ImagePool* current_pool = nullptr;

}  // namespace

ImagePool::ImagePool(Sharing sharing) {
    if (current_pool == nullptr || sharing == Sharing::apart) current_pool = this;
}

ImagePool::~ImagePool() { current_pool = outer_; }

ImagePool* ImagePool::current() { return current_pool; }

bool ImagePool::lend(const std::string& key, ImageId place, Scene& scene) {
    const auto entry = images_.extract(key);
    if (!entry) return false;
    bytes_ -= pixel_bytes(entry.mapped());
    scene.images[place] = std::move(entry.mapped());
    lent_[place] = key;
    return true;
}

ImagePool::Places ImagePool::take_back(Scene& scene) {
    for (const auto& [place, key] : lent_) {
        const auto [entry, is_new] = images_.try_emplace(key, std::exchange(scene.images[place], {}));
        if (is_new) bytes_ += pixel_bytes(entry->second);
    }
    return std::exchange(lent_, {});
}

void SharedImages::give_up_own() {
    const ImagePool::Places own = pool_.take_back(scene_);
    for (const auto& [place, key] : own) places_.try_emplace(key, place);
    for (Texture& texture : scene_.textures) {
        auto* image = std::get_if<ImageTexture>(&texture);
        if (image != nullptr && own.contains(image->image)) image->image = places_.at(own.at(image->image));
    }
}

std::vector<ImageId> SharedImages::adopt(Scene& model) {
    const ImagePool::Places pooled = pool_.take_back(model);
    std::vector<ImageId> places;
    places.reserve(model.images.size());
    for (ImageId image = 0; image < model.images.size(); ++image) {
        const auto key = pooled.find(image);
        if (key == pooled.end()) {
            places.push_back(add(scene_.images, std::move(model.images[image])));
            continue;
        }
        const auto [entry, is_new] = places_.try_emplace(key->second);
        if (is_new) entry->second = add(scene_.images, {});
        places.push_back(entry->second);
    }
    return places;
}

void SharedImages::borrow_all() {
    for (const auto& [key, place] : places_) pool_.lend(key, place, scene_);
}

}  // namespace tintype
