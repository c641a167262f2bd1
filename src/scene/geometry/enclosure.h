#pragma once

#include "scene/geometry/measure.h"

// The space that a mesh encloses, in its own coordinates.

namespace tintype {

struct Enclosure {
    double volume;  // negative if the mesh faces inwards
    bool is_closed;
    bool is_mostly_closed;  // as a figure is that lacks its soles
};

Enclosure enclosure_of(const Mesh& mesh);

struct Piece {
    Bounds bounds;
    double volume = 0;  // with the same sign
};

/// Triangles belong to one piece if their corners join them, by index or by position.
std::vector<Piece> pieces_of(const Mesh& mesh);

}  // namespace tintype
