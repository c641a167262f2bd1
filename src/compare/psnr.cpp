#include "compare/psnr.h"

#include <cmath>
#include <glm/geometric.hpp>

#include "compare/tiles.h"

namespace tintype {

double psnr(const FloatImage& image, const FloatImage& reference) {
    const double mean_square = mean_over_tiles(image, reference, {}, [](const TilePair& tiles) {
        Raster<double> squares(tiles.image.size);
        for (size_t i = 0; i < squares.pixels.size(); ++i) {
            const glm::dvec3 difference = glm::dvec3(tiles.image.pixels[i]) - glm::dvec3(tiles.reference.pixels[i]);
            squares.pixels[i] = glm::dot(difference, difference) / 3;
        }
        return squares;
    });
    return 10 * std::log10(1 / mean_square);
}

}  // namespace tintype
