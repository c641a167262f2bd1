#include "import/poses/poses.h"

#include "core/files.h"

namespace tintype {
namespace {

std::vector<Camera> read_any(const fs::path& place, Warnings& warnings) {
    if (!is_present(place)) throw Error({place.string(), "there is no such file or folder", "check the name"});
    if (lower_extension(place) == ".json") return read_nerf(place, warnings);
    const fs::path folder = is_folder(place) ? place : place.parent_path();
    if (is_folder(place) && is_file(folder / "transforms.json")) return read_nerf(folder / "transforms.json", warnings);
    for (const fs::path& model : {folder, folder / "0", folder / "sparse", folder / "sparse" / "0"}) {
        const bool is_named = is_folder(place) || (model == folder && lower_extension(place) == ".txt");
        if (is_named && is_file(model / "images.txt")) return read_colmap(model, warnings);
        if (is_file(model / "images.bin")) {
            throw Error({place.string(), "this is COLMAP's binary model",
                         "make its text form with `colmap model_converter --output_type TXT`"});
        }
    }
    throw Error({place.string(), "this is not a list of cameras",
                 "name a transforms.json, or a folder with COLMAP's cameras.txt and images.txt"});
}

}  // namespace

std::vector<Camera> read_poses(const fs::path& place, Warnings& warnings) {
    std::vector<Camera> cameras = read_any(place, warnings);
    if (cameras.empty()) throw Error({place.string(), "it lists no cameras", ""});
    return cameras;
}

}  // namespace tintype
