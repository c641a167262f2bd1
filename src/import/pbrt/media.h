#pragma once

#include "import/pbrt/context.h"

namespace tintype::pbrt {

/// One of the measured media that pbrt knows by name, per millimetre.
std::optional<Medium> preset_medium(std::string_view name);

/// Adds each named medium to the scene when it is first used.
class Media {
public:
    Media(const Description& description, const Context& context) : description_(description), context_(context) {}

    MediumId find(const Reference& reference);

    /// Nothing if both sides are the same, for then a ray stays in whatever medium it is in.
    std::optional<MediumBoundary> boundary_of(const Appearance& appearance);

private:
    const Description& description_;
    const Context& context_;
    std::map<std::string, MediumId> made_;
};

}  // namespace tintype::pbrt
