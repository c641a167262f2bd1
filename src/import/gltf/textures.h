#pragma once

#include <map>

#include "import/gltf/document.h"
#include "import/image_loader.h"

namespace tintype::gltf {

/// Turns a material's references to textures into the Scene's terms. Only the images that are used are decoded.
class TextureReader {
public:
    TextureReader(Document& document, Scene& scene, Warnings& warnings)
        : document_(document), warnings_(warnings), loader_(scene, warnings) {}

    /// The image, sampler and mapping of a textureInfo object; the mapping's set is the n of TEXCOORD_n. Unset if there
    /// is no such object or, after a warning, no image to read.
    std::optional<ImageTexture> read(const Json& info, Texels texels);

    /// Decodes the images. Call it once the materials are in the scene.
    void finish() { loader_.finish(); }

private:
    ImageId request_image(const Json& reference, Texels texels);

    Document& document_;
    Warnings& warnings_;
    ImageLoader loader_;
    std::map<uint64_t, ImageId> by_image_, by_view_;
};

}  // namespace tintype::gltf
