#pragma once

#include "core/warnings.h"
#include "scene/scene.h"

namespace tintype::mitsuba {

/// A ray that passes through a mask starts again a little beyond it in Mitsuba, so a masked sheet with two faces closer
/// than that, such as a thin curtain, dims light once. Our rays miss no surface, so this removes the second face.
void merge_thin_layers(Scene& scene, Warnings& warnings);

}  // namespace tintype::mitsuba
