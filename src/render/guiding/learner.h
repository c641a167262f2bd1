#pragma once

#include "device/buffer.h"
#include "kernel/guiding/fitting.h"
#include "render/guiding/training_store.h"

namespace tintype {

/// The arrays of a GuidingField.
struct OwnedField {
    explicit OwnedField(Device& device) : splits(device), cells(device) {}

    Buffer<kernel::KdSplit> splits;
    Buffer<kernel::GuidingCell> cells;
};

/// Makes a field from each batch of pilot paths, starting from what the batches before it have taught.
class Learner {
public:
    explicit Learner(Device& device) : device_(device) {}

    void forget() { has_learnt_ = false; }

    /// Returns a field in `memory`, and leaves its noise to the caller. `mean` is the image's luminance.
    kernel::GuidingField learn(TrainingStore& round, float mean, OwnedField& memory);

private:
    /// Makes new cells for the vertices, and starts each from the old one at its place.
    void repartition(TrainingStore& round, float mean);

    Device& device_;
    bool has_learnt_ = false;
    kernel::GuidingField trees_;  // without cells
    Buffer<kernel::KdSplit> splits_{device_};
    Buffer<kernel::FittedCell> fits_{device_}, next_fits_{device_};
    Buffer<kernel::SidedPoint> points_{device_};
    Buffer<kernel::CellShape> shapes_{device_};
    Buffer<kernel::CellSums> totals_{device_};
    Buffer<kernel::MixtureSums> sums_{device_};
};

}  // namespace tintype
