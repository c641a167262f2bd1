#pragma once

#include <gmock/gmock.h>

#include <string>

#include "image/write_image.h"
#include "import/import.h"
#include "support/files.h"
#include "support/near.h"

namespace tintype::test {

/// A folder in which a test writes OBJ, MTL and TOML files and reads them back.
class TextScenes : public testing::Test {
protected:
    Scene read(const std::string& name, std::string_view text) {
        warnings = {};
        return import_scene(folder.write(name, text), {}, warnings);
    }

    std::string error_in(const std::string& name, std::string_view text) {
        return error_from([&] { read(name, text); });
    }

    /// A 2x2 PNG in one colour.
    void write_texture(const std::string& name, glm::u8vec4 color) {
        const glm::vec4 linear = to_float(ByteImage({1, 1}, color), true).at(0, 0);
        const FloatImage premultiplied({2, 2}, glm::vec4(glm::vec3(linear) * linear.a, linear.a));
        write_image(folder.write(name, ""), premultiplied, {.tone_map = ToneMap::srgb});
    }

    std::string warned() const {
        std::string all;
        for (const std::string& line : warnings.lines()) all += line + "\n";
        return all;
    }

    Scratch folder;
    Warnings warnings;
};

inline std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

inline std::string repeat(std::string_view text, int times) {
    std::string repeated;
    for (int i = 0; i < times; ++i) repeated += text;
    return repeated;
}

inline const ImageTexture& image_texture(const Scene& scene, TextureId id) {
    return std::get<ImageTexture>(scene.textures.at(id));
}

inline glm::dvec3 world_position(const Scene& scene, const Object& object, uint32_t vertex) {
    return object.to_world * glm::dvec4(scene.meshes.at(object.mesh).positions.at(vertex), 1);
}

}  // namespace tintype::test
