#pragma once

#include <functional>
#include <vector>

#include "device/buffer.h"
#include "kernel/guiding/training.h"

namespace tintype {

/// Holds what a round of pilot paths has left behind. Where the device has little room, the round stays in main memory
/// and visits the device a part at a time. The field comes out the same, since its sums do not depend on their order.
class TrainingStore {
public:
    explicit TrainingStore(Device& device) : device_(device) {}

    /// Makes room for rounds of up to so many paths.
    void reserve(uint32_t paths);
    void release();

    /// The most that can be traced at a time. It is whole pixels of a trial.
    uint32_t paths_of_a_part() const { return vertices_.size() / kernel::TrainingVertex::per_path; }

    void begin_round(uint32_t paths);
    uint32_t vertex_count() const { return paths_ * kernel::TrainingVertex::per_path; }

    /// Blank vertices on the device, for the round's next paths to fill in.
    kernel::TrainingVertex* begin_part();

    /// `results` are on the device. If they are those of the whole round, they must last until it has been learnt.
    void end_part(std::span<const kernel::Aligned4> results);

    enum class Access : uint8_t { read, write };

    /// `mean` is the unit of radiance.
    void for_each_part(float mean, Access access, const std::function<void(const kernel::TrainingSet&)>& visit);

private:
    bool is_paged() const { return paths_ > paths_of_a_part(); }

    Device& device_;
    uint32_t paths_ = 0;
    Buffer<kernel::TrainingVertex> vertices_{device_};
    const kernel::Aligned4* results_ = nullptr;  // of a round that is not paged

    std::vector<kernel::TrainingVertex> paged_vertices_;
    std::vector<kernel::Aligned4> paged_results_;
    Buffer<kernel::Aligned4> results_of_part_{device_};
};

}  // namespace tintype
