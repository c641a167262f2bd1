#include "backend/check.h"
#include "backend/optix/kernels.h"
#include "kernel/geometry/surface.h"

namespace tintype::optix {
namespace {

using namespace kernel;

constexpr uint32_t block_size = 128;

__global__ void store_block(const TT_GRID_CONSTANT LaunchBlock block, LaunchBlock* stored, Work work) {
    if (threadIdx.x == 0) work.begin();
    for (uint32_t i = threadIdx.x; i < sizeof block / sizeof(uint4); i += block_size) {
        reinterpret_cast<uint4*>(stored)[i] = reinterpret_cast<const uint4*>(&block)[i];
    }
}

__global__ void store_plates(const TT_GRID_CONSTANT SceneView scene, const Part* parts, uint32_t part_count,
                             Plate* plates, OptixAabb* boxes, uint32_t count) {
    const uint32_t mark = blockIdx.x * block_size + threadIdx.x;
    if (mark >= count) return;
    uint32_t first = 0;
    for (uint32_t end = part_count; end - first > 1;) {
        const uint32_t middle = (first + end) / 2;
        (parts[middle].first_mark <= mark ? first : end) = middle;
    }
    const Part part = parts[first];
    const ObjectRecord& object = scene.objects[part.object];
    const Triangle triangle =
        triangle_at(scene, object, scene.triangles[object.first_triangle + mark - part.first_mark]);
    const Plate plate = plate_of(triangle, object.radius);
    const vec3 lower = glm::min(triangle.a, glm::min(triangle.b, triangle.c)) - plate.margin;
    const vec3 upper = glm::max(triangle.a, glm::max(triangle.b, triangle.c)) + plate.margin;
    plates[mark] = plate;
    boxes[mark] = {lower.x, lower.y, lower.z, upper.x, upper.y, upper.z};
}

}  // namespace

void post(const LaunchBlock& block, LaunchBlock* on_device, const Work& work, cudaStream_t stream) {
    store_block<<<1, block_size, 0, stream>>>(block, on_device, work);
    check(cudaGetLastError(), "launching a wavefront stage");
}

void make_plates(const SceneView& scene, const Part* parts, uint32_t part_count, Plate* plates, OptixAabb* boxes,
                 uint32_t count, cudaStream_t stream) {
    const uint32_t blocks = (count + block_size - 1) / block_size;
    store_plates<<<blocks, block_size, 0, stream>>>(scene, parts, part_count, plates, boxes, count);
    check(cudaGetLastError(), "looking for surfaces that coincide");
}

}  // namespace tintype::optix
