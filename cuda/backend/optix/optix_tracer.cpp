#include <array>
#include <set>
#include <utility>

#include "backend/cuda_device.h"
#include "backend/optix/builder.h"
#include "backend/optix/kernels.h"
#include "backend/optix/support.h"
#include "backend/optix/survey.h"
#include "trace/tracer.h"

namespace tintype {
namespace optix {
namespace {

using namespace kernel;

/// Culling is left out, because it concerns camera rays alone. Stop::stands sees to it.
bool is_filtered(uint32_t flags) {
    return (flags & (ObjectFlags::cut_out | ObjectFlags::transparent | ObjectFlags::unlit)) != 0;
}

/// Three structures hold what is in world space: the settled meshes, those that edits have moved, and the spheres. Each
/// shared mesh has another, and one more places them all, unless the first is all that there is. An edit builds again
/// those that it touches.
class OptixTracer final : public Tracer {
public:
    OptixTracer(Device& device, const DeviceInfo& gpu)
        : device_(device),
          pipeline_(Pipeline::of(gpu, Pipeline::Scenes::any)),
          flat_pipeline_(Pipeline::of(gpu, Pipeline::Scenes::flat)) {
        blocks_.resize(2);
    }

    void build(const SceneView& scene, std::span<const TriangleMesh> meshes, std::span<const Shape> shapes) override {
        scene_ = scene;
        uint32_t marks = 0;
        for (const Shape& shape : shapes) {
            Entry& entry = entries_.emplace_back(entry_of(shape));
            if (entry.home != Home::moved) continue;
            entry.home = Home::settled;
            entry.first_mark = std::exchange(marks, marks + entry.triangles.count);
        }
        marks_ = mark_coincident(device_, pipeline_, scene, parts_in(Home::settled), marks);

        for (const TriangleMesh& mesh : meshes) meshes_.push_back(build_mesh(mesh));
        rebuild({Home::settled, Home::spheres});
    }

    bool move(std::span<const Shape> moved, std::span<const uint32_t> flags) override {
        std::set<Home> touched;
        for (const Shape& shape : moved) {
            touched.insert(entries_[shape.object].home);
            entries_[shape.object] = entry_of(shape);
            touched.insert(entries_[shape.object].home);
        }
        for (size_t i = 0; i < flags.size(); ++i) {
            const bool now = is_filtered(flags[i]);
            if (std::exchange(entries_[i].triangles.is_filtered, now) != now) touched.insert(entries_[i].home);
        }
        if (!touched.empty()) rebuild(touched);
        return true;
    }

    void drain(const ClosestHitQueue& queue, const Work& work) const override {
        launch(Program::closest_hits, queue, work);
    }

    void drain(const ShadowQueue& queue, const Work& work) const override {
        launch(Program::visibilities, queue, work);
    }

private:
    enum class Home { settled, moved, spheres, instances, nowhere };

    /// Where an object is kept, and what is needed to put it there again.
    struct Entry {
        Home home = Home::nowhere;
        Triangles triangles{};  // of an instance, only whether they are filtered
        uint32_t first_mark = none;
        uint32_t mesh = none;  // of an instance
        Box box;               // of a sphere
    };

    Triangles triangles_of(const TriangleMesh& mesh, bool filtered) const {
        return {address_of(scene_.positions + mesh.first_position), address_of(scene_.triangles + mesh.first_triangle),
                static_cast<uint32_t>(mesh.positions.size()), static_cast<uint32_t>(mesh.triangles.size()), filtered};
    }

    Structure over_boxes(size_t count, const auto& box_at) const {
        std::vector<OptixAabb> boxes(count);
        for (size_t i = 0; i < count; ++i) {
            const auto [lower, upper] = box_at(i);
            boxes[i] = {lower.x, lower.y, lower.z, upper.x, upper.y, upper.z};
        }
        return builder_.over_boxes(Buffer<OptixAabb>(device_, boxes).data(), count);
    }

    Structure build_mesh(const TriangleMesh& mesh) const {
        if (mesh.is_cloud) return over_boxes(mesh.primitive_count(), [&](size_t i) { return mesh.box_of_bunch(i); });
        const Triangles triangles = triangles_of(mesh, true);
        return triangles.count == 0 ? Structure{} : builder_.over_triangles({&triangles, 1});
    }

    Entry entry_of(const Shape& shape) const {
        const bool filtered = is_filtered(shape.flags);
        Entry entry{.triangles = {.is_filtered = filtered}};
        if (const auto* mesh = std::get_if<TriangleMesh>(&shape.form); mesh != nullptr && !mesh->triangles.empty()) {
            entry = {Home::moved, triangles_of(*mesh, filtered)};
        } else if (const auto* sphere = std::get_if<Sphere>(&shape.form)) {
            entry.home = Home::spheres;
            entry.box = box_of(*sphere);
        } else if (const auto* instance = std::get_if<MeshInstance>(&shape.form)) {
            entry.home = Home::instances;
            entry.mesh = instance->mesh;
        }
        return entry;
    }

    std::vector<Part> parts_in(Home home) const {
        std::vector<Part> parts;
        for (uint32_t i = 0; i < entries_.size(); ++i) {
            if (entries_[i].home == home) parts.push_back({i, entries_[i].first_mark});
        }
        return parts;
    }

    Structure build_group(Home home, std::span<const Part> parts) const {
        if (home != Home::spheres) {
            std::vector<Triangles> meshes;
            for (const Part& part : parts) meshes.push_back(entries_[part.object].triangles);
            return builder_.over_triangles(meshes);
        }
        return over_boxes(parts.size(), [&](size_t i) { return entries_[parts[i].object].box; });
    }

    void add_instances(std::vector<OptixInstance>& instances, std::vector<Part>& parts) const {
        const std::vector<Part> placed = parts_in(Home::instances);
        std::vector<ObjectRecord> records(placed.empty() ? 0 : entries_.size());
        device_.copy(records.data(), scene_.objects, std::span(records).size_bytes());
        for (const Part& part : placed) {
            const Entry& entry = entries_[part.object];
            if (meshes_[entry.mesh].handle == 0) continue;
            const ObjectRecord& record = records[part.object];
            const Primitives kind = record.is(ObjectFlags::beads) ? Primitives::spheres : Primitives::triangles;
            OptixInstance instance = instance_of(meshes_[entry.mesh], kind, parts.size(), Mask::loose);
            if (!entry.triangles.is_filtered) instance.flags = OPTIX_INSTANCE_FLAG_DISABLE_ANYHIT;
            for (int row = 0; row < 3; ++row) {
                for (int column = 0; column < 3; ++column)
                    instance.transform[4 * row + column] = record.to_world[column][row];
                instance.transform[4 * row + 3] = record.translation[row];
            }
            instances.push_back(instance);
            parts.push_back(part);
        }
    }

    void rebuild(const std::set<Home>& touched) {
        std::vector<OptixInstance> instances;
        std::vector<Part> parts;
        root_ = {};
        for (const Home home : {Home::settled, Home::moved, Home::spheres}) {
            const std::vector<Part> own = parts_in(home);
            Structure& group = groups_.at(static_cast<size_t>(home));
            if (touched.contains(home)) {
                group = {};  // to make room
                group = build_group(home, own);
            }
            if (own.empty()) continue;
            instances.push_back(instance_of(group, home == Home::spheres ? Primitives::spheres : Primitives::triangles,
                                            parts.size(), home == Home::settled ? Mask::settled : Mask::loose));
            parts.insert(parts.end(), own.begin(), own.end());
        }
        add_instances(instances, parts);
        const bool is_flat = instances.empty() || instances.back().visibilityMask == Mask::settled;
        if (!is_flat) root_ = builder_.over_instances(instances);
        world_ = {(is_flat ? groups_.front() : root_).handle, parts_.upload(parts), marks_.data(), is_flat};
    }

    template <class Queue>
    void launch(Program program, const Queue& queue, const Work& work) const {
        cudaStream_t stream = enter_wavefront_stream(device_, work.lane);
        LaunchBlock* block = blocks_.data() + static_cast<int>(work.lane);
        post(block_of(Drain<Queue>{world_, work, queue}), block, work, stream);
        (world_.is_flat ? flat_pipeline_ : pipeline_).launch(program, block, work.most, stream, work.lane);
    }

    Device& device_;
    const Pipeline &pipeline_, &flat_pipeline_;
    Builder builder_{device_, pipeline_.context()};
    SceneView scene_{};           // only its geometry is read
    std::vector<Entry> entries_;  // by object
    std::vector<Structure> meshes_;
    std::array<Structure, 3> groups_;  // by Home
    Structure root_;
    Buffer<Part> parts_{device_};
    Buffer<Mark> marks_{device_};
    Buffer<LaunchBlock> blocks_{device_};  // by lane, since each stream runs in order
    World world_{};
};

}  // namespace
}  // namespace optix

std::unique_ptr<Tracer> make_optix_tracer(Device& device, const DeviceInfo& gpu) {
    return std::make_unique<optix::OptixTracer>(device, gpu);
}

}  // namespace tintype
