#include <fmt/core.h>
#include <gmock/gmock.h>

#include "import/import.h"
#include "support/gltf_writer.h"

namespace tintype::test {
namespace {

class SharedImage : public testing::Test {
protected:
    SharedImage() {
        scratch.write("red.png", png_of(1, {{255, 0, 0, 255}}));
        scratch.write("copy.png", png_of(1, {{255, 0, 0, 255}}));
        scratch.write("blue.png", png_of(1, {{0, 0, 255, 255}}));
    }

    /// Writes an OBJ with that texture, and returns the table that places it.
    std::string model_with(const std::string& image) {
        const std::string name = fmt::format("model{}", ++models_);
        scratch.write(name + ".mtl", "newmtl a\nmap_Kd " + image);
        scratch.write(name + ".obj",
                      "mtllib " + name + ".mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
        return "[[model]]\nfile = '" + name + ".obj'\n";
    }

    Scene load(const std::string& text) { return load_scene(scratch.write("scene.toml", text), {}, warnings); }

    /// "r" or "b" for each object.
    static std::string colors_of(const Scene& scene) {
        std::string colors;
        for (const Object& object : scene.objects) {
            const TextureId texture = scene.materials.at(object.material).lobes.back().color.texture;
            const Image& image = scene.images.at(std::get<ImageTexture>(scene.textures.at(texture)).image);
            colors += std::get<ByteImage>(image).pixels.at(0).r == 255 ? "r" : "b";
        }
        return colors;
    }

    static size_t texels_in(const Scene& scene) {
        size_t count = 0;
        for (const Image& image : scene.images) count += std::get<ByteImage>(image).pixels.size();
        return count;
    }

    Scratch scratch;
    Warnings warnings;

private:
    int models_ = 0;
};

TEST_F(SharedImage, IsHeldOnceHoweverManyModelsUseIt) {
    std::string text;
    for (const char* image : {"red.png", "blue.png", "red.png", "copy.png", "blue.png"}) text += model_with(image);
    const Scene scene = load(text);
    EXPECT_EQ(colors_of(scene), "rbrrb");
    EXPECT_EQ(texels_in(scene), 2);
}

TEST_F(SharedImage, IsSharedWithTheScenesOwnMaterialsAndWithNestedScenes) {
    const auto shape_with = [](const std::string& image) {
        return "[[quad]]\nmaterial = { type = 'matte', color = '" + image + "' }\n";
    };
    scratch.write("inner.toml", shape_with("blue.png") + model_with("red.png"));
    scratch.write("edited.toml", "base = 'inner.toml'");
    const Scene scene = load(shape_with("red.png") + shape_with("copy.png") + "[[model]]\nfile = 'inner.toml'\n" +
                             model_with("blue.png") + "[[model]]\nfile = 'edited.toml'\n");
    EXPECT_EQ(colors_of(scene), "rrbrbbr");
    EXPECT_EQ(texels_in(scene), 2);
}

}  // namespace
}  // namespace tintype::test
