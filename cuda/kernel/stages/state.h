#pragma once

#include "kernel/camera.h"
#include "kernel/caustics/heading.h"
#include "kernel/guiding/training.h"
#include "kernel/lights/light.h"
#include "kernel/media/medium.h"
#include "kernel/records.h"
#include "kernel/sampling/sampler.h"
#include "kernel/staging/backdrop.h"
#include "kernel/staging/floor.h"
#include "kernel/tally.h"

namespace tintype::kernel {

/// A pixel whose samples are the mean of several paths is traced as several. The top bits of their numbers tell them
/// apart, so each has its own random numbers.
struct SplitPixel {
    static constexpr uint32_t pixel_bits = 30, most_parts = 4;

    TT_INLINE static uint32_t of(uint32_t pixel, uint32_t part) { return pixel | part << pixel_bits; }
    TT_INLINE static uint32_t whole(uint32_t number) { return number & ((1U << pixel_bits) - 1); }
};

struct alignas(8) ListedPixel {
    uint32_t pixel, first_sample;
};

/// Some samples of some pixels. Each of its paths has a slot for its result; a pixel's slots are adjacent.
struct Batch {
    uint32_t first_pixel, pixel_count;
    uint32_t first_sample, sample_count;
    const ListedPixel* list = nullptr;  // if set, `first_pixel` indexes it, and its sample numbers are added

    bool operator==(const Batch&) const = default;

    TT_INLINE uint32_t size() const { return pixel_count * sample_count; }

    /// The batch's pixel number `index`, and the first sample that it takes.
    TT_INLINE ListedPixel at(uint32_t index) const {
        const ListedPixel listed = list == nullptr ? ListedPixel{first_pixel + index, 0} : list[first_pixel + index];
        return {listed.pixel, listed.first_sample + first_sample};
    }
};

/// Everything that decides what a batch's paths are worth.
struct LaunchParams {
    SceneView scene;
    CameraRecord camera;
    const CameraRecord* cameras = nullptr;  // in its place, if the batch lists the pixels of several views in turn
    MediumStack camera_media;
    glm::uvec2 resolution;
    uint32_t max_bounces;
    uint64_t seed;
    SamplerKind sampler;
    PixelFilter filter;
    bool transparent, repair_normals;
    bool lights_through_glass = false;  // shadow rays to distant lights look for a way through flat glass
    Floor floor;
    Backdrop backdrop;  // pilots do without it, and take the floor as it is
    Ceilings ceilings;
    float lighting_reach = far_away;  // a ray that looks for light reaches the sky if it is clear for this far

    const SobolTable* sobol;
    const GuidingEpochs* guiding = nullptr;  // null if no path is guided
    uint32_t guiding_lead = 0;               // the samples that came before those of this seed, when choosing an epoch
    TrainingVertex* training = nullptr;      // for pilot paths to fill in

    Batch batch;
    Aligned4* results;  // premultiplied RGBA by slot. A path is the only writer of its own, so there are no atomics

    /// Whether a path may bounce so many times.
    TT_INLINE bool allows(uint32_t bounces) const { return bounces <= max_bounces; }
    TT_INLINE bool allows_caustics() const { return allows(2); }  // by a sharp lobe, and by a rough one

    TT_INLINE Sampler sampler_for(uint32_t slot) const {
        const ListedPixel listed = batch.at(slot / batch.sample_count);
        return {sampler, sobol, seed, listed.pixel, listed.first_sample + slot % batch.sample_count};
    }

    TT_INLINE const CameraRecord& camera_for(uint32_t slot) const {
        if (cameras == nullptr) return camera;
        return cameras[(batch.first_pixel + slot / batch.sample_count) / (resolution.x * resolution.y)];
    }

    /// Null if there is none to fill in.
    TT_INLINE TrainingVertex* training_vertex(uint32_t slot, uint32_t segment) const {
        constexpr uint32_t most = TrainingVertex::per_path;
        return training != nullptr && segment < most ? training + slot * most + segment : nullptr;
    }

    TT_INLINE void deposit(uint32_t slot, vec3 radiance) const {
        Aligned4 result = results[slot];
        result.value += vec4(radiance, 0);
        results[slot] = result;
    }

    /// Lets so much more of the backdrop show.
    TT_INLINE void uncover(uint32_t slot, float share) const { results[slot].value.w -= share; }
};

/// How far a path has gone along a caustic, which is a rough lobe, then sharp or frosted lobes alone, then a light.
struct CausticStep {
    static constexpr uint32_t outside = 0;
    static constexpr uint32_t begun = 1;   // it has left a rough lobe or, as a photon, a distant light
    static constexpr uint32_t turned = 2;  // by such a lobe. After `begun`, flat glass sets `has_heading` instead
    static constexpr uint32_t clear = 3;   // outside one, and only sharp refractions lie between it and the camera
};

struct alignas(16) Path {
    /// Roulette ends a path long before this, unless it is crossing boundaries that scatter nothing.
    static constexpr uint32_t max_segments = 16000;
    static constexpr uint32_t slot_bits = 26;

    vec3 throughput;
    float scatter_pdf;  // of the last change of direction; zero for the camera or a specular lobe
    uint32_t slot : slot_bits;
    uint32_t pixel_level : 3;   // how bright its pixel is, if it is guided; see SurfaceRoulette
    uint32_t caustic : 2;       // a CausticStep
    uint32_t has_heading : 1;   // since that change it has been refracted by flat glass
    float travelled;            // from that change of direction to the ray's origin, through panes and boundaries
    uint32_t eta_squared : 15;  // the upper half of a float: it undoes the change of radiance inside a dielectric,
                                // which roulette must not mistake for loss
    uint32_t focus_axis : 15, focus_level : 2;  // that lights were chosen by at the last change of direction
    uint32_t segments : 14;
    uint32_t bounces : 14;
    uint32_t channel : 2;   // 1 + the only colour channel it carries, once dispersed
    uint32_t diffused : 1;  // it has been scattered by something other than a specular lobe
    uint32_t covered : 1;   // it has met something, so it no longer sees the backdrop; but see has_left_catcher
};
static_assert(sizeof(Path) == 32);

/// Whether photons cover the light that the path finds now. `is_turned` adds a turn that its `caustic` leaves out.
TT_INLINE bool is_caustic(const Path& path, bool is_turned) {
    return path.caustic == CausticStep::turned || (path.caustic == CausticStep::begun && is_turned);
}

struct PathArrays {
    Ray* rays;
    Path* paths;
    MediumStack* media;  // only touched if the scene has interiors
    Heading* headings;   // of the paths that have one
};

/// What a shadow ray brings if nothing is in its way.
struct alignas(16) ShadowLoad {
    vec3 radiance;
    uint32_t slot : Path::slot_bits;
    uint32_t light_group : 31 - Path::slot_bits = 0;
    uint32_t uncovers : 1 = 0;  // its luminance comes off the alpha instead

    TT_INLINE void deliver(const LaunchParams& params) const {
        Aligned4 result = params.results[slot];
        result.value += uncovers != 0 ? vec4(0, 0, 0, -luminance(radiance)) : vec4(radiance, 0);
        params.results[slot] = result;
    }
};

struct ShadowArrays {
    Ray* rays;
    ShadowLoad* loads;
    MediumStack* media;
    Heading* headings;  // of the rays that go through glass
    uint32_t *attenuated,
        *still_attenuated;  // indices of the rays that cross panes or media, at this step and the next
};

/// Surfaces that coincide, and that a ray therefore meets as one.
struct alignas(16) Contact {
    MediumStack beyond;  // them all
    float clearance;     // from them all
};

/// The rays of a vertex that need its lift, and how much of that each needs.
struct alignas(16) LiftedRays {
    struct One {
        uint32_t index = none;
        float share = 0;
    };

    One shadow, survivor;
};

/// See has_lift. The first two are by the index of the path.
struct LiftArrays {
    static constexpr float overshoot = 1.02f;

    Ray* rays;  // from the surface to a little beyond the top of the lift
    LiftedRays* users;
    uint32_t* wanted;  // the indices of the paths whose lifts have any
};

/// The sizes of the queues. They stay on the device: no launch waits for one.
struct Counters {
    uint32_t next_slot, end_slot;  // the slots that have not been started
    uint32_t fresh;                // paths started this iteration, which are the last of `paths`
    uint32_t paths, survivors, shadows, photon_shadows, attenuated, still_attenuated, tied, lifts;
    // By a GPU's persistent traversal threads.
    uint32_t paths_fetched, shadows_fetched, photon_shadows_fetched, attenuated_fetched, lifts_fetched;

    Tally tally;  // of the iterations before this one
    Phase phase;  // that has been running since `phase_start`
    uint64_t phase_start;

    TT_INLINE uint32_t fresh_path(uint32_t fresh_index) const { return paths - fresh + fresh_index; }
    TT_INLINE uint32_t fresh_slot(uint32_t fresh_index) const { return next_slot - fresh + fresh_index; }

    /// After an iteration, when the next has been planned.
    TT_INLINE bool finished() const { return paths == 0; }

    /// One thread calls this as each stage starts.
    TT_INLINE void begin(Phase next) {
        const uint64_t now = nanoseconds_now();
        if (phase_start != 0) tally.nanoseconds[static_cast<int>(phase)] += now - phase_start;
        phase = next;
        phase_start = now;
    }
};

/// A GPU works through two queues of launches, and turns to the second when the first leaves it idle.
enum class Lane : uint8_t { current, ahead };

/// The items that a stage or a tracer is to work through.
struct Work {
    const uint32_t* size;  // on the device; null for a stage that is called once
    uint32_t most;         // that the size can be, as far as the host knows
    Counters* counters;
    Phase phase;
    Lane lane = Lane::current;

    TT_INLINE uint32_t count() const { return size == nullptr ? 1 : *size; }
    TT_INLINE void begin() const { counters->begin(phase); }
};

/// The paths in flight. Survivors are packed into `next`, so every stage reads its input in order. A path makes at
/// most one survivor and one shadow ray an iteration, so no queue can overflow.
struct Pool {
    uint32_t capacity;
    PathArrays current, next;
    Hit* hits;
    Ties* ties;         // for those hits that have any, as the tracer leaves them
    uint32_t* tied;     // the indices of those hits
    Contact* contacts;  // for the hits that still have ties once they are resolved
    ShadowArrays shadows;
    LiftArrays lifts;
    Counters* counters;

    /// Returns its index in `next`.
    TT_INLINE uint32_t push_survivor(const Ray& ray, const Path& path) const {
        const uint32_t index = increment(&counters->survivors);
        next.rays[index] = ray;
        next.paths[index] = path;
        return index;
    }
};

/// Lays out a pool in memory from `allocate(bytes)`, which must be aligned to 16.
template <class Allocate>
Pool make_pool(uint32_t capacity, Allocate&& allocate) {
    const auto array = [&]<class Item>(Item*& items, size_t count) {
        items = static_cast<Item*>(allocate(count * sizeof(Item)));
    };
    Pool pool{.capacity = capacity};
    for (PathArrays* arrays : {&pool.current, &pool.next}) {
        array(arrays->rays, capacity);
        array(arrays->paths, capacity);
        array(arrays->media, capacity);
        array(arrays->headings, capacity);
    }
    array(pool.hits, capacity);
    array(pool.ties, capacity);
    array(pool.tied, capacity);
    array(pool.contacts, capacity);
    array(pool.shadows.rays, capacity);
    array(pool.shadows.loads, capacity);
    array(pool.shadows.media, capacity);
    array(pool.shadows.headings, capacity);
    array(pool.shadows.attenuated, capacity);
    array(pool.shadows.still_attenuated, capacity);
    array(pool.lifts.rays, capacity);
    array(pool.lifts.users, capacity);
    array(pool.lifts.wanted, capacity);
    array(pool.counters, 1);
    return pool;
}

}  // namespace tintype::kernel
