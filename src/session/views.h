#pragma once

#include "core/warnings.h"
#include "scene/geometry/measure.h"

// Many views of one scene, and the files that give their poses to other programs.

namespace tintype {

/// Copies of `like`, spread evenly over a sphere about its target and looking at that. They run from near the pole that
/// `like.up` points to down to the other.
std::vector<Camera> orbit_cameras(const Camera& like, uint32_t count);

/// Aims a camera at the subject, from where all of it is in view whichever way the camera is turned.
Camera frame_orbit(Camera camera, const Bounds& subject, double aspect);

/// Where the poses of a sequence go: transforms.json and sparse/0/ beside its images. If anything else has those names,
/// they are given that of the images in front.
class PoseFiles {
public:
    /// `images` is the sequence's output, without a number. `source` is never replaced. Throws Error if no name is
    /// free.
    PoseFiles(const fs::path& images, const std::optional<fs::path>& source);

    /// Each of `views` has a resolution, and the name of its image. Returns the files. Throws Error.
    std::vector<fs::path> write(std::span<const Camera> views, Warnings& warnings) const;

private:
    std::string note_;
    fs::path nerf_, colmap_;
};

}  // namespace tintype
