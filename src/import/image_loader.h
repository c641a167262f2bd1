#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/warnings.h"
#include "image/read_image.h"
#include "import/udim.h"
#include "scene/scene.h"

namespace tintype {

class ImagePool;

/// Finds a file that a scene refers to at `where`. Warns if the name needed repair; what a missing file means is for
/// the caller to say.
std::optional<fs::path> locate_file(const fs::path& folder, std::string_view name, const std::string& where,
                                    Warnings& warnings);

/// The same, and records it among the scene's sources, even if it is there already.
std::optional<fs::path> locate_source(Scene& scene, const fs::path& folder, std::string_view name,
                                      const std::string& where, Warnings& warnings);

/// Keeps the first of each of the scene's sources.
void drop_repeated_sources(Scene& scene);

/// What an image's texels stand for. Colours are converted from the primaries that an EXR declares, and data is not.
enum class Texels : uint8_t { data, reflectance, light };

/// Collects the images that an importer meets, each file once, and decodes them all in parallel.
class ImageLoader {
public:
    ImageLoader(Scene& scene, Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    /// Reserves a place in the scene's images. If there is no such file, warns and returns `none`.
    ImageId request_file(const fs::path& folder, std::string_view name, const std::string& where, Texels texels);

    /// The same for an image that is stored inside the scene's file.
    ImageId request_bytes(std::string bytes, const std::string& where);

    /// The same for UDIM tiles, of which there is at least one.
    ImageId request_tiles(std::vector<Tile> tiles, const std::string& where, Texels texels);

    /// Fills the places reserved so far. An image that cannot be decoded gets a warning and is one white texel.
    /// Call it once the materials are in the scene. Throws Error if together they would take too much memory.
    void finish();

    /// Fits each texture that has been added since `finish` to its image, if that is made of UDIM tiles.
    void fit_textures();

private:
    struct Request {
        ImageId image = none;
        std::string where;  // the path, for a file
        bool is_file = false;
        Texels texels = Texels::data;
        std::string bytes;
        std::vector<Tile> tiles;  // in place of one file
        ImageLayout layout;
        std::string digest;  // of the bytes
        bool borrowed = false;
        bool cleaned = false;  // of texels that were not finite
        std::optional<Problem> problem;

        bool converts() const { return layout.primaries && texels != Texels::data; }
        std::string key() const;  // see ImagePool
    };

    ImageId request_tile_files(std::vector<Tile> tiles, const fs::path& name, Texels texels);
    ImageId reserve(Request request);
    void borrow(ImagePool& pool);
    template <class Step>
    void for_each_sound_request(const Step& step);
    void measure();
    void decode(Request& request);
    void report(const Request& request);

    Scene& scene_;
    Warnings& warnings_;
    std::vector<Request> pending_;
    std::map<std::pair<fs::path, Texels>, ImageId> by_path_;
    std::map<ImageId, glm::mat3> tile_fits_;
    size_t textures_fitted_ = 0;
};

/// Where the texture that a model names as `name` is likeliest to be found from.
fs::path folder_holding(const fs::path& model, std::string_view name);

}  // namespace tintype
