#pragma once

#include "device/device.h"

namespace tintype::test {

/// The host's device, for a test to override a part of.
class HostVariant : public Device {
public:
    bool is_host() const override { return true; }
    uint32_t threads() const override { return host_.threads(); }
    uint64_t free_bytes() const override { return host_.free_bytes(); }
    Memory allocate(size_t bytes) override { return host_.allocate(bytes); }
    void clear(void* memory, size_t bytes) override { host_.clear(memory, bytes); }
    void copy(void* to, const void* from, size_t bytes) override { host_.copy(to, from, bytes); }
    void launch(const kernel::ArrayStage& stage, uint32_t count, CUstream_st* stream) override {
        host_.launch(stage, count, stream);
    }
    void enqueue(const kernel::QueueStage& stage, const kernel::Work& work) override { host_.enqueue(stage, work); }
    void sort(const uint64_t* keys, uint64_t* sorted, uint32_t count) override { host_.sort(keys, sorted, count); }
    void copy_when_done(void* to, const void* from, size_t bytes, kernel::Lane /*lane*/) override {
        host_.copy(to, from, bytes);
    }

private:
    Device& host_ = *host_device();
};

}  // namespace tintype::test
