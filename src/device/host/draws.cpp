#include "device/host/draws.h"

#include "device/host/tuning.h"

namespace tintype {

using namespace kernel;

// Each loop is free of branches and runs over whole registers, so that the compiler vectorises it.
TT_TUNED_FOR("avx2") void Draws::draw() {
    const uint32_t count = (count_ + 7) / 8 * 8;
    const Sampler shared = shared_;
    count_ = 0;
    std::array<Column<uint32_t>, 4> bits;
    Column<uint32_t> indices;
    for (uint32_t i = 0; i < count; ++i) {
        const Sampler sampler{shared.kind, shared.sobol, shared.seed, pixels_[i], samples_[i]};
        const glm::uvec4 drawn = sampler.random_bits(blocks_[i]);
        bits[0][i] = drawn.x;
        bits[1][i] = drawn.y;
        bits[2][i] = drawn.z;
        bits[3][i] = drawn.w;
        indices[i] = sampler.sobol_index(drawn);
    }
    if (shared.kind == SamplerKind::philox) {
        for (int axis = 0; axis < 4; ++axis) {
            for (uint32_t i = 0; i < count; ++i) numbers_[axis][i] = unit_float(bits[axis][i]);
        }
        return;
    }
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
