#pragma once

#include "scene/camera.h"
#include "tintype/tintype.h"

namespace tintype {

struct Viewpoint::State {
    Camera camera;  // with a resolution
};

}  // namespace tintype
