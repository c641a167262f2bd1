#pragma once

#include <cstdint>

namespace tintype {

/// Something in a scene that an earlier release drew wrongly. Loading notes each that it meets, so that samples of the
/// wrong picture are never added to those of the right one. import/corrections.cpp describes them.
enum class Correction : uint8_t {
    pbrt_png_encoding,
    pbrt_mirrored_tangents,
    exr_primaries,
    obj_color_alpha,
    obj_polypaint,
    pbrt_bright_reflectance,
    pbrt_grey_alpha,
    pbrt_sky_illuminance,
    pbrt_light_through_panes,
    pbrt_medium_anisotropy,
    mitsuba_close_faces,
    mitsuba_rough_plastic,
    mitsuba_rotation_axis,
    mitsuba_stretched_spot,
    mitsuba_pane_depth,
    mitsuba_obj_materials,
    mitsuba_white_light,
    caustics,
    touching_solids,
    unlit_shadows,
    inverted_glass,
    texture_formats,
    udim_tiles,
    ply_atlases,
    points_and_lines,
    ply_color_range,
};

}  // namespace tintype
