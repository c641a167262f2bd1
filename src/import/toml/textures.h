#pragma once

#include "import/image_loader.h"
#include "import/toml/value.h"

namespace tintype::native {

/// Reads the material parameters that may vary over a surface: a constant, an image or a checker.
class TextureReader {
public:
    TextureReader(Scene& scene, ImageLoader& images, fs::path folder)
        : scene_(scene), images_(images), folder_(std::move(folder)) {}

    // Each gives `fallback` if the key is absent or its image is missing.
    Input color(Table& table, std::string_view key, float fallback, const Range& range = fraction);
    Input scalar(Table& table, std::string_view key, float fallback, const Range& range = fraction);

    /// An image of vectors, or `none`.
    TextureId vectors(Table& table, std::string_view key);

private:
    enum class Kind { color, scalar, vectors };

    struct Parameter {
        Kind kind;
        Input fallback;
        Range range;
    };

    Input read(const Value* value, const Parameter& parameter);
    Input read_checker(Table& table, const Parameter& parameter);
    Input read_image(const Value& file, Table& options, const Parameter& parameter);

    Scene& scene_;
    ImageLoader& images_;
    fs::path folder_;
};

}  // namespace tintype::native
