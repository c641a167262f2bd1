#include "device/host/draws.h"

#include "device/host/philox_lanes.h"
#include "device/host/tuning.h"

namespace tintype {

using namespace kernel;

// Each loop is free of branches and runs over whole registers, so that the compiler vectorises it.
TT_TUNED void Draws::draw() {
    const uint32_t count = (count_ + 15) / 16 * 16;
    const Sampler shared = shared_;
    count_ = 0;
    std::array<Column<uint32_t>, 4> bits;
    for (uint32_t i = 0; i < count; ++i) {
        bits[0][i] = blocks_[i];
        bits[1][i] = 0;
        bits[2][i] = Sampler{.kind = shared.kind, .sample = samples_[i]}.stream();
        bits[3][i] = pixels_[i];
    }
    philox_in_lanes({bits[0].data(), bits[1].data(), bits[2].data(), bits[3].data()}, count, shared.seed);
    if (shared.kind == SamplerKind::philox) {
        for (int axis = 0; axis < 4; ++axis) {
            for (uint32_t i = 0; i < count; ++i) numbers_[axis][i] = unit_float(bits[axis][i]);
        }
        return;
    }
    Column<uint32_t> indices;
    for (uint32_t i = 0; i < count; ++i)
        indices[i] = Sampler{.sample = samples_[i]}.sobol_index({bits[0][i], bits[1][i], bits[2][i], bits[3][i]});
    Column<glm::uvec4> points;
    for (uint32_t i = 0; i < count; ++i) points[i] = shared.sobol->point(indices[i]);
    for (uint32_t i = 0; i < count; ++i) {
        numbers_[0][i] = Sampler::coordinate(points[i].x, bits[0][i]);
        numbers_[1][i] = Sampler::coordinate(points[i].y, bits[1][i]);
        numbers_[2][i] = Sampler::coordinate(points[i].z, bits[2][i]);
        numbers_[3][i] = Sampler::coordinate(points[i].w, bits[3][i]);
    }
}

}  // namespace tintype
