#include "import/image_loader.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "image/read_image.h"

namespace tintype {
namespace {

/// White is a harmless factor everywhere but in a normal map.
void drop_normal_maps(Scene& scene, const std::vector<ImageId>& images) {
    const auto drop = [&](Relief& relief) {
        if (relief.normal_map == none) return;
        const auto* texture = std::get_if<ImageTexture>(&scene.textures[relief.normal_map]);
        if (texture != nullptr && std::ranges::count(images, texture->image) > 0) relief.normal_map = none;
    };
    for (Material& material : scene.materials) {
        drop(material.relief);
        for (Lobe& lobe : material.lobes) {
            if (lobe.relief) drop(*lobe.relief);
        }
    }
}

/// Replaces what is not a number by 0, and returns whether there was any.
bool clean_texels(Image& image) {
    auto* floats = std::get_if<FloatImage>(&image);
    if (floats == nullptr) return false;
    bool cleaned = false;
    for (glm::vec4& texel : floats->pixels) {
        for (int channel = 0; channel < 4; ++channel) {
            if (std::isfinite(texel[channel])) continue;
            texel[channel] = 0;
            cleaned = true;
        }
    }
    return cleaned;
}

}  // namespace

std::optional<std::filesystem::path> locate_file(const std::filesystem::path& folder, std::string_view name,
                                                 const std::string& where, Warnings& warnings) {
    const std::optional<FoundFile> found = find_file(folder, name);
    if (!found) {
        std::string forward(name);
        std::ranges::replace(forward, '\\', '/');
        warnings.note_file(folder / forward, "it is missing");
        warnings.note_file(folder / std::filesystem::path(forward).filename());  // where it would be found too
        return std::nullopt;
    }
    if (!found->as_written) {
        warnings.add({where, fmt::format("there is no \"{}\", so \"{}\" is used", name, found->path.string()), ""});
    }
    warnings.note_file(found->path);
    return found->path;
}

std::optional<std::filesystem::path> locate_source(Scene& scene, const std::filesystem::path& folder,
                                                   std::string_view name, const std::string& where,
                                                   Warnings& warnings) {
    std::optional<std::filesystem::path> file = locate_file(folder, name, where, warnings);
    const auto is_same = [&](const std::filesystem::path& source) { return source.native() == file->native(); };
    if (file && std::ranges::none_of(scene.sources, is_same)) scene.sources.push_back(*file);
    return file;
}

ImageId ImageLoader::request_file(const std::filesystem::path& folder, std::string_view name,
                                  const std::string& where) {
    const auto file = locate_source(scene_, folder, name, where, warnings_);
    if (!file) {
        warnings_.add({where, fmt::format("the texture \"{}\" is missing and is left out", name),
                       "put it beside the scene or correct the name"});
        return none;
    }
    const auto [entry, is_new] = by_path_.try_emplace(file->lexically_normal());
    if (is_new) entry->second = reserve(file->string(), std::nullopt);
    return entry->second;
}

ImageId ImageLoader::request_bytes(std::string bytes, const std::string& where) {
    return reserve(where, std::move(bytes));
}

ImageId ImageLoader::reserve(std::string where, std::optional<std::string> bytes) {
    const ImageId image = add(scene_.images, ByteImage({1, 1}, glm::u8vec4(255)));
    pending_.push_back({image, std::move(where), std::move(bytes)});
    return image;
}

void ImageLoader::finish() {
    std::vector<std::optional<Problem>> problems(pending_.size());
    tbb::parallel_for(size_t{0}, pending_.size(), [&](size_t i) {
        const Request& request = pending_[i];
        try {
            scene_.images[request.image] =
                request.bytes ? decode_image(*request.bytes, request.where) : read_image(request.where);
        } catch (const Error& error) {
            problems[i] = error.problem();
        }
    });

    std::vector<ImageId> failed;
    for (size_t i = 0; i < pending_.size(); ++i) {
        if (clean_texels(scene_.images[pending_[i].image])) {
            warnings_.add({"",
                           fmt::format("the texture \"{}\" has texels that are not finite, which are made black",
                                       pending_[i].where),
                           ""});
        }
        if (!problems[i]) continue;
        warnings_.add({"", fmt::format("the texture \"{}\" is left out: {}", pending_[i].where, problems[i]->cause),
                       problems[i]->fix});
        if (!pending_[i].bytes) warnings_.note_file(pending_[i].where, problems[i]->cause);
        failed.push_back(pending_[i].image);
    }
    pending_.clear();
    if (!failed.empty()) drop_normal_maps(scene_, failed);
}

}  // namespace tintype
