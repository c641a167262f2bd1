#include "trace/lanes/drain.h"

#include <algorithm>
#include <bit>
#include <span>

#include "trace/ray_search.h"

namespace tintype {
namespace {

using namespace kernel;

void for_each_walk(WalkSet walks, const auto& visit) {
    for (; walks != 0; walks &= walks - 1) visit(static_cast<uint32_t>(std::countr_zero(walks)));
}

constexpr WalkSet only(uint32_t walk) { return WalkSet{1} << walk; }

/// Does what is rare enough to be done for one ray at a time: starting, hitting, entering an instance and ending.
template <class Queue>
class Drain {
public:
    Drain(const WideBvhView& bvh, const Queue& queue, uint32_t count) : bvh_(bvh), queue_(queue), count_(count) {}

    [[gnu::flatten]] void run(StepWalks& step) {
        for (uint32_t walk = 0; walk < Walks::count; ++walk) start(walk);
        while (active_ != 0) {
            ended_ = step(bvh_, active_, walks_, pairs_);
            for (const uint32_t pair : std::span(pairs_.found, pairs_.found_count)) offer(pair);
            for_each_walk((ended_ & inside_) | (waiting_ & ~inside_), [&](uint32_t walk) { change_tree(walk); });
            for_each_walk(ended_, [&](uint32_t walk) {
                report(walk);
                start(walk);
            });
        }
    }

private:
    /// The instances among the primitives of one node, and how the walk goes on after them.
    struct Instances {
        const Primitive* waiting[8 * WideNode::max_leaf_size];
        uint32_t count;
        const Primitive* current;
        uint32_t outer_next;
    };

    void start(uint32_t walk) {
        walks_.depth[walk] = walks_.floor[walk] = 0;
        if (started_ == count_) {
            walks_.rays[walk] = {.origin = vec3(0), .reach = -1, .direction = vec3(1)};
            walks_.next[walk] = none;
            active_ &= ~only(walk);
            return;
        }
        const Ray& ray = queue_.ray(started_);
        searches_[walk] = {&ray, queue_.ties_of(started_), ray.reach, NearestHit{}, Visibility{}};
        walks_.rays[walk] = ray;
        walks_.next[walk] = 0;
        indices_[walk] = started_++;
    }

    void report(uint32_t walk) const {
        if constexpr (Queue::query == Query::closest_hit) {
            queue_.report(indices_[walk], searches_[walk].nearest.hit);
        } else {
            queue_.report(indices_[walk], searches_[walk].visibility);
        }
    }

    void offer(uint32_t pair) {
        const uint32_t walk = pairs_.walk[pair];
        const Primitive& primitive = bvh_.primitives[pairs_.primitive[pair]];
        RaySearch& search = searches_[walk];
        if (Queue::query == Query::visibility && search.visibility.is_blocked()) return;
        if ((primitive.flags & ObjectFlags::instance) != 0) return wait_for(walk, primitive);

        const Primitive& owner = (inside_ & only(walk)) != 0 ? *instances_[walk].current : primitive;
        const SceneView& scene = queue_.view();
        bool stops = false;
        if ((primitive.flags & ObjectFlags::sphere) != 0) {
            stops = search.offer_sphere(scene, Queue::query, primitive.sphere(), owner.object, owner.flags);
        } else if ((primitive.flags & ObjectFlags::beads) != 0) {
            stops = search.offer_bunch(scene, Queue::query, owner.object, primitive.index, owner.flags);
        } else {
            const Hit hit{{pairs_.weights[0][pair], pairs_.weights[1][pair]}, primitive.index, 0, owner.object};
            stops = search.offer(scene, Queue::query, hit, pairs_.distance[pair], owner.flags);
        }
        if (Queue::query == Query::closest_hit) {
            walks_.rays[walk].reach = search.reach;
        } else if (stops) {
            ended_ |= only(walk);
            inside_ &= ~only(walk);
            waiting_ &= ~only(walk);
        }
    }

    void wait_for(uint32_t walk, const Primitive& instance) {
        Instances& own = instances_[walk];
        if ((waiting_ & only(walk)) == 0) own.count = 0;
        own.waiting[own.count++] = &instance;
        waiting_ |= only(walk);
    }

    /// Enters the next instance that is waiting or, if there is none, goes back to the scene's tree.
    void change_tree(uint32_t walk) {
        Instances& own = instances_[walk];
        const Ray& ray = *searches_[walk].ray;
        Ray& aimed = walks_.rays[walk];
        if ((inside_ & only(walk)) == 0) own.outer_next = walks_.next[walk];
        if ((waiting_ & only(walk)) != 0) {
            own.current = own.waiting[--own.count];
            if (own.count == 0) waiting_ &= ~only(walk);
            inside_ |= only(walk);
            const ObjectRecord& object = queue_.view().objects[own.current->object];
            aimed.origin = object.to_local * (ray.origin - object.translation);
            aimed.direction = object.to_local * ray.direction;
            walks_.next[walk] = own.current->index;
            walks_.floor[walk] = walks_.depth[walk];
        } else {
            inside_ &= ~only(walk);
            aimed.origin = ray.origin;
            aimed.direction = ray.direction;
            walks_.next[walk] = own.outer_next;
            walks_.floor[walk] = 0;
        }
        if (walks_.next[walk] != none) ended_ &= ~only(walk);
    }

    const WideBvhView bvh_;
    const Queue& queue_;
    const uint32_t count_;
    uint32_t started_ = 0;
    WalkSet active_ = ~WalkSet{0}, ended_ = 0;
    WalkSet inside_ = 0, waiting_ = 0;  // in an instance, and with some that are still to be entered

    Walks walks_;
    Pairs pairs_;
    uint32_t indices_[Walks::count];  // in the queue
    RaySearch searches_[Walks::count];
    Instances instances_[Walks::count];
};

}  // namespace

template <class Queue>
void drain_in_lanes(StepWalks& step, const WideBvhView& bvh, const Queue& queue, uint32_t count) {
    if (count > 0) Drain<Queue>(bvh, queue, count).run(step);
}

template void drain_in_lanes(StepWalks&, const WideBvhView&, const ClosestHitQueue&, uint32_t);
template void drain_in_lanes(StepWalks&, const WideBvhView&, const ShadowQueue&, uint32_t);

}  // namespace tintype
