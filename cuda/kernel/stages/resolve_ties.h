#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/stages/state.h"

// Parallel surfaces that lie within rounding of each other are one event. The ray sees one of them and, if it goes on
// through, crosses them all.

namespace tintype::kernel {

/// One of the surfaces that a ray meets at about the same distance.
struct TiedFace {
    Hit hit;
    const ObjectRecord* object;
    bool from_front;
};

/// A decal covers a wall, and a table shows through the glass that stands on it. Among solids, the one that outranks
/// the other owns the face between them. Otherwise the side that faces the ray wins, then a lamp, then the smaller
/// object, and last the one that is listed first.
TT_INLINE bool covers(const SceneView& scene, const TiedFace& a, const TiedFace& b) {
    const ObjectRecord &first = *a.object, &second = *b.object;
    if (first.precedence != second.precedence) return first.precedence < second.precedence;
    // Glass that is written twice has to show the same winding on the way in as on the way out.
    if (first.precedence == Precedence::glass) {
        return first.inside != second.inside ? first.inside > second.inside : a.hit.is_listed_before(b.hit);
    }
    if (a.from_front != b.from_front) return a.from_front;
    const bool is_dark = is_black(scene.materials[first.material].emission.factor);
    if (is_dark != is_black(scene.materials[second.material].emission.factor)) return !is_dark;
    return first.radius != second.radius ? first.radius < second.radius : a.hit.is_listed_before(b.hit);
}

/// Takes each hit that has ties, and leaves the one that is seen in its place. If any surface does coincide with that,
/// the hit keeps a tie and gets a Contact.
struct ResolveTies {
    SceneView scene;
    Pool pool;
    const Ray* rays;
    const MediumStack* media;  // of each ray

    TT_INLINE void operator()(uint32_t place) const {
        const uint32_t index = pool.tied[place];
        const Ray ray = rays[index];
        const Hit nearest = pool.hits[index];
        const Surface reference = surface_at(scene, ray, nearest, false, false);

        TiedFace faces[Ties::most + 1] = {face_of(ray, nearest, reference)};
        uint32_t count = 1, seen = 0;
        float clearance = reference.clearance, spread = 0;
        for (uint32_t i = 0; i < nearest.ties; ++i) {
            const Hit hit = pool.ties[index].others[i];
            const Surface surface = surface_at(scene, ray, hit, false, false);
            const float gap = fabsf(glm::dot(surface.position - reference.position, reference.normal));
            if (!coincide(reference, surface, gap)) continue;
            faces[count] = face_of(ray, hit, surface);
            if (covers(scene, faces[count], faces[seen])) seen = count;
            clearance = greater(clearance, surface.clearance);
            spread = greater(spread, gap);
            ++count;
        }

        Hit winner = faces[seen].hit;
        winner.ties = count > 1 ? 1 : 0;
        pool.hits[index] = winner;
        pool.contacts[index] = {scene.has_interiors ? cross(media[index], faces, count) : MediumStack{},
                                clearance + spread};
    }

private:
    TT_INLINE static TiedFace face_of(const Ray& ray, const Hit& hit, const Surface& surface) {
        return {hit, surface.point.object, glm::dot(ray.direction, surface.normal) <= 0};
    }

    /// Two objects were placed and rounded separately, whereas the two faces of one thin object are meant to be apart.
    TT_INLINE static bool coincide(const Surface& a, const Surface& b, float gap) {
        if (length_squared(glm::cross(a.normal, b.normal)) > square(1e-3f)) return false;
        if (a.point.object == b.point.object) return gap <= greater(a.clearance, b.clearance);
        return gap <=
               a.clearance + b.clearance + 16 * unit_roundoff * lesser(a.point.object->radius, b.point.object->radius);
    }

    /// The ray leaves what it leaves, then enters the solids, and then any medium that fills them.
    TT_INLINE static MediumStack cross(MediumStack stack, const TiedFace* faces, uint32_t count) {
        for (int turn = 0; turn < 3; ++turn) {
            for (uint32_t i = 0; i < count; ++i) {
                const auto& [hit, object, from_front] = faces[i];
                bool is_due = turn == (!from_front ? 0 : object->precedence == Precedence::glass ? 1 : 2);
                // A ray through an edge meets both of its triangles, but crosses the object once.
                for (uint32_t j = 0; j < i; ++j) {
                    if (faces[j].object == object && faces[j].from_front == from_front) is_due = false;
                }
                if (is_due) stack = media_after(stack, *object, from_front, !from_front);
            }
        }
        return stack;
    }
};

// What the stages that follow need to know of a ray's hit, whether or not it is a contact.

TT_INLINE Surface surface_met(const SceneView& scene, const Pool& pool, const Ray& ray, uint32_t index,
                              bool with_lift = false, bool with_tangents = true) {
    const Hit hit = pool.hits[index];
    Surface surface = surface_at(scene, ray, hit, with_lift, with_tangents);
    if (hit.ties != 0) surface.clearance = pool.contacts[index].clearance;
    return surface;
}

TT_INLINE MediumStack media_beyond(const Pool& pool, uint32_t index, MediumStack media, const ObjectRecord& object,
                                   bool from_front) {
    return pool.hits[index].ties != 0 ? pool.contacts[index].beyond
                                      : media_after(media, object, from_front, !from_front);
}

}  // namespace tintype::kernel
