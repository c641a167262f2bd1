#pragma once

#include <map>
#include <optional>

#include "import/mitsuba/textures.h"

namespace tintype::mitsuba {

class MediumReader {
public:
    /// Unless `rendered`, every medium is dropped with a warning, as an integrator that knows only surfaces drops it.
    MediumReader(Scene& scene, TextureReader& textures, Warnings& warnings, bool rendered)
        : scene_(scene), textures_(textures), warnings_(warnings), rendered_(rendered) {}

    /// Null is a vacuum.
    MediumId read(const Plugin* medium);

    /// Unset if the shape names neither medium. If it names one, the other side is a vacuum.
    std::optional<MediumBoundary> read_boundary(const Plugin& shape);

private:
    Medium convert(const Plugin& medium);

    Scene& scene_;
    TextureReader& textures_;
    Warnings& warnings_;
    bool rendered_;
    std::map<const Plugin*, MediumId> media_;
};

}  // namespace tintype::mitsuba
