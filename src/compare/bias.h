#pragma once

#include "compare/picture.h"

// The statistical tests behind compare's verdict, for two pictures of one size. Pixels that are not finite are left
// out.

namespace tintype {

/// Whether the pixel's colour, and its variance if there is one, are finite.
bool is_usable(const Picture& picture, size_t pixel);

/// Whether the two took just the same samples, so that their halves can be subtracted.
bool are_paired(const Picture& image, const Picture& reference);

/// Of the difference between the two at `pixel`, as far as it is known.
glm::dvec3 variance_of_difference(const Picture& image, const Picture& reference, bool paired, size_t pixel);

struct RegionalBias {
    double p_value = 1;  // allows for the number of regions that were tried
    PixelRegion region;
    int channel = 0;
    glm::dvec3 difference{0};  // over the reference's value there; positive if the image is brighter
};

struct BiasTests {
    RegionalBias whole;     // of the image as a whole
    RegionalBias plainest;  // of every region, that one included

    /// The chance of pixels differing by this much more than their known variances. It finds what has no mean over any
    /// region: a shift, another filter, or noise that is not known.
    double excess_p_value = 1;
};

BiasTests test_for_bias(const Picture& image, const Picture& reference);

inline double mean_of(glm::dvec3 value) { return (value.x + value.y + value.z) / 3; }

}  // namespace tintype
