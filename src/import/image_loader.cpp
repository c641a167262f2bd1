#include "import/image_loader.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/digest.h"
#include "core/files.h"
#include "core/platform/memory.h"
#include "import/image_pool.h"

namespace tintype {
namespace {

/// White is a harmless factor everywhere but in a normal map.
void drop_normal_maps(Scene& scene, const std::set<ImageId>& images) {
    const auto drop = [&](Relief& relief) {
        if (relief.normal_map == none) return;
        const auto* texture = std::get_if<ImageTexture>(&scene.textures[relief.normal_map]);
        if (texture != nullptr && images.contains(texture->image)) relief.normal_map = none;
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

std::optional<fs::path> locate_file(const fs::path& folder, std::string_view name, const std::string& where,
                                    Warnings& warnings) {
    const std::optional<FoundFile> found = find_file(folder, name);
    if (!found) {
        constexpr size_t longest_noted = 4096;  // no real path is longer, and a path is costly to take apart
        std::string forward(name.substr(0, longest_noted));
        std::ranges::replace(forward, '\\', '/');
        warnings.note_file(folder / forward, "it is missing");
        warnings.note_file(folder / fs::path(forward).filename());  // where it would be found too
        return std::nullopt;
    }
    if (!found->as_written) {
        warnings.add({where, fmt::format("there is no \"{}\", so \"{}\" is used", name, found->path.string()), ""});
    }
    warnings.note_file(found->path);
    return found->path;
}

std::optional<fs::path> locate_source(Scene& scene, const fs::path& folder, std::string_view name,
                                      const std::string& where, Warnings& warnings) {
    std::optional<fs::path> file = locate_file(folder, name, where, warnings);
    if (file) scene.sources.push_back(*file);
    return file;
}

void drop_repeated_sources(Scene& scene) {
    std::set<std::string> seen;
    std::erase_if(scene.sources, [&](const fs::path& file) { return !seen.insert(file.native()).second; });
}

ImageId ImageLoader::request_file(const fs::path& folder, std::string_view name, const std::string& where,
                                  Texels texels) {
    if (names_tiles(name)) {
        std::vector<Tile> tiles = find_tiles(folder, name, where, warnings_);
        if (!tiles.empty()) return request_tile_files(std::move(tiles), folder / name, texels);
    }
    const auto file = locate_source(scene_, folder, name, where, warnings_);
    if (!file) {
        warnings_.add({where, fmt::format("the texture \"{}\" is missing and is left out", name),
                       "put it beside the scene or correct the name"});
        return none;
    }
    const bool may_have_primaries = lower_extension(*file) == ".exr";
    const auto [entry, is_new] =
        by_path_.try_emplace({file->lexically_normal(), may_have_primaries ? texels : Texels::data});
    if (is_new) entry->second = reserve({.where = file->string(), .is_file = true, .texels = texels});
    return entry->second;
}

ImageId ImageLoader::request_tile_files(std::vector<Tile> tiles, const fs::path& name, Texels texels) {
    const auto [entry, is_new] = by_path_.try_emplace({name, lower_extension(name) == ".exr" ? texels : Texels::data});
    if (!is_new) return entry->second;
    warnings_.note(Correction::udim_tiles);
    for (const Tile& tile : tiles) scene_.sources.push_back(tile.file);
    return entry->second = request_tiles(std::move(tiles), name.string(), texels);
}

ImageId ImageLoader::request_tiles(std::vector<Tile> tiles, const std::string& where, Texels texels) {
    const glm::mat3 fit = fit_to_tiles(tiles);
    const ImageId image = reserve({.where = where, .texels = texels, .tiles = std::move(tiles)});
    tile_fits_[image] = fit;
    return image;
}

ImageId ImageLoader::request_bytes(std::string bytes, const std::string& where) {
    return reserve({.where = where, .bytes = std::move(bytes)});
}

ImageId ImageLoader::reserve(Request request) {
    request.image = add(scene_.images, ByteImage({1, 1}, glm::u8vec4(255)));
    return pending_.emplace_back(std::move(request)).image;
}

/// In parallel. An Error becomes the request's problem.
template <class Step>
void ImageLoader::for_each_sound_request(const Step& step) {
    tbb::parallel_for(size_t{0}, pending_.size(), [&](size_t i) {
        try {
            if (!pending_[i].problem) step(pending_[i]);
        } catch (const Error& error) {
            pending_[i].problem = error.problem();
        }
    });
}

void ImageLoader::measure() {
    for_each_sound_request([](Request& request) {
        if (request.borrowed) return;
        if (!request.tiles.empty()) {
            for (Tile& tile : request.tiles) {
                if (tile.bytes.empty()) tile.bytes = read_file(tile.file);
                request.digest += fmt::format("{},{}:{} ", tile.square.x, tile.square.y, digest_of(tile.bytes));
            }
            request.layout = measure_tiles(request.tiles);
            return;
        }
        std::string bytes = request.is_file ? read_file(request.where) : std::move(request.bytes);
        request.layout = measure_image(bytes, request.where);
        request.digest = digest_of(bytes);
        request.bytes = std::move(bytes);
    });
    uint64_t stored = 0, decoded = 0;
    for (const Request& request : pending_) {
        if (request.borrowed) continue;
        stored += request.bytes.size();
        for (const Tile& tile : request.tiles) stored += tile.bytes.size();
        decoded += request.layout.bytes();
    }
    constexpr uint64_t always_allowed_bytes = uint64_t{16} << 30;  // flat masks shrink to almost nothing
    if (decoded <= always_allowed_bytes && fits_in_memory(decoded)) return;
    check_expansion(stored, decoded, "the textures", scene_.sources.empty() ? "" : scene_.sources.front().string());
}

void ImageLoader::decode(Request& request) {
    const std::string bytes = std::move(request.bytes);  // freed as soon as it is decoded
    const std::vector<Tile> tiles = std::move(request.tiles);
    if (request.borrowed) return;
    Image image = tiles.empty() ? decode_image(bytes, request.where) : join_tiles(tiles, request.layout);
    request.cleaned = clean_texels(image);
    if (request.converts()) {
        const Chromaticities& primaries = *request.layout.primaries;
        convert_colors(std::get<FloatImage>(image),
                       request.texels == Texels::light ? light_to_rec709(primaries) : reflectance_to_rec709(primaries));
    }
    scene_.images[request.image] = std::move(image);
}

void ImageLoader::report(const Request& request) {
    const std::string texture = fmt::format("the texture \"{}\"", request.where);
    if (request.converts()) warnings_.note(Correction::exr_primaries);
    for (const std::string_view format : {"KTX2", "DDS", "TIFF", "GIF", "AVIF"}) {
        if (request.layout.format == format) warnings_.note(Correction::texture_formats);
    }
    if (request.cleaned) warnings_.add({"", texture + " has texels that are not finite, which are made black", ""});
    if (!request.problem) return;
    warnings_.add({"", fmt::format("{} is left out: {}", texture, request.problem->cause), request.problem->fix});
    if (request.is_file) warnings_.note_file(request.where, request.problem->cause);
}

std::string ImageLoader::Request::key() const {
    return fmt::format("{} {}", digest, converts() ? static_cast<int>(texels) : 0);
}

/// Takes what images it can from the pool: those that have been measured, and those of files that the pool knows.
void ImageLoader::borrow(ImagePool& pool) {
    for (Request& request : pending_) {
        const auto known = pool.known_files.find(request.where);
        if (request.digest.empty() && request.is_file && known != pool.known_files.end()) {
            request.digest = known->second.digest;
            request.layout = known->second.layout;
        }
        if (!request.borrowed && !request.problem) request.borrowed = pool.lend(request.key(), request.image, scene_);
    }
}

void ImageLoader::finish() {
    ImagePool* const pool = ImagePool::current();
    if (pool != nullptr) borrow(*pool);
    measure();
    if (pool != nullptr) borrow(*pool);
    for_each_sound_request([&](Request& request) { decode(request); });

    std::set<ImageId> failed;
    for (const Request& request : pending_) {
        report(request);
        if (request.problem) {
            failed.insert(request.image);
        } else if (pool != nullptr) {
            pool->note_decoded(request.key(), request.image);
            if (request.is_file) pool->known_files[request.where] = {request.digest, request.layout};
        }
    }
    pending_.clear();
    if (!failed.empty()) drop_normal_maps(scene_, failed);
    fit_textures();
}

void ImageLoader::fit_textures() {
    for (; textures_fitted_ < scene_.textures.size(); ++textures_fitted_) {
        auto* texture = std::get_if<ImageTexture>(&scene_.textures[textures_fitted_]);
        if (texture == nullptr || !tile_fits_.contains(texture->image)) continue;
        glm::mat3x2& transform = texture->mapping.transform;
        transform = glm::mat3x2(tile_fits_.at(texture->image) * glm::mat3(transform));
    }
}

fs::path folder_holding(const fs::path& model, std::string_view name) {
    fs::path own = model.parent_path();
    for (const fs::path& folder :
         {own, fs::path(model).replace_extension(".fbm"), own / "textures", own / "Textures", own / "../textures"}) {
        if (find_file(folder, name)) return folder;
    }
    return own;
}

}  // namespace tintype
