#pragma once

#include <memory>

#include "image/image.h"

namespace tintype {

/// An image that never changes, so that copies of a scene, and a renderer on the CPU, can all hold the same texels.
class SceneImage {
public:
    SceneImage() = default;
    SceneImage(Image image) : image_(std::make_shared<const Image>(std::move(image))) {}
    template <class Pixel>
    SceneImage(Raster<Pixel> raster) : SceneImage(Image(std::move(raster))) {}

    const Image& operator*() const {
        static const Image empty;
        return image_ ? *image_ : empty;
    }
    operator const Image&() const { return **this; }

private:
    std::shared_ptr<const Image> image_;
};

}  // namespace tintype
