// One core's thread, and the stream of calls that it sends to ascend_lab/kernel/ascendc/records.py.
#ifndef ASCEND_LAB_STREAM_H
#define ASCEND_LAB_STREAM_H

#include <setjmp.h>

#include <atomic>
#include <bitset>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "ascend_lab/launch.h"

namespace ascend_lab {

// JSON text. Every value is followed by a comma, which `close` takes back.
struct Json {
    std::string text;

    void open() { text += '['; }
    void close();
    void number(int64_t value);
    void string(const char* value);
};

// What one message to the model holds.
struct Batch {
    // Batches start small if the model is waiting for them, and then grow to this.
    static constexpr size_t kMostNumbers = 8192;

    Json values;
    std::vector<int64_t> numbers;

    bool sendTo(int socket);  // and empty it
};

// Numbers the call stacks of one core, from 1.
class Sites {
public:
    static constexpr int kDepth = 32;

    // The stack of the running code, up to `outermost`.
    uint32_t here(const void* outermost);
    uint32_t of(void* const* returnAddresses, int depth);
    const std::vector<void*>& stack(uint32_t site) const { return stacks_[site]; }

private:
    std::unordered_map<uint64_t, uint32_t> known_;  // by hash
    std::vector<std::vector<void*>> stacks_{1};
};

// Scalar accesses from one site to one tensor, a fixed stride apart.
struct Run {
    // The order in which runs are reported. It tells the model which reads found a value that the
    // scalar unit had just written, though it hears of a whole loop at once.
    enum Phase { kReadOfOld, kWrite, kReadOfOwn };

    uint32_t site;
    Phase phase;
    Operand first;
    uintptr_t last;
    int64_t stride;  // in bytes
    int64_t count;
};

// Memory that both processes have mapped.
struct Region {
    uintptr_t start;
    size_t size;

    bool holds(uintptr_t address, size_t bytes) const {
        return address - start < size && bytes <= size - (address - start);
    }
};

struct Placed {
    Extent extent;
    Region memory;

    bool holds(const Local& element) const {
        return element.offset >= 0 && element.offset < extent.bytes;
    }
};

struct Core {
    Place place;
    int socket;
    Region locals;
    bool isFunction;        // host code that the runner calls, and no kernel
    const void* outermost;  // the frame that calls the kernel
    sigjmp_buf exit;
    int signal = 0;  // that ended the kernel, with its address and stack
    void* faultAddress = nullptr;
    void* faultStack[Sites::kDepth];
    int faultDepth = 0;

    Batch batch;
    size_t batchNumbers = 256;  // at which it is sent
    Batch call;                 // the form and the numbers of the one that is being added
    std::unordered_map<std::string, int64_t> forms;
    Sites sites;
    std::vector<const char*> madeAs{nullptr};  // by handle: the data type that `make` was given
    size_t known = 1;                          // the handles below this have been sent
    bool isInStep = false;                     // each call waits for the model
    bool isAhead = false;                      // of the model, which has instructions still to do

    std::vector<Run> runs;
    std::vector<size_t> openRuns;  // by site and phase: an index into `runs`, plus one
    size_t accesses = 0;
    std::unordered_map<uintptr_t, std::bitset<4096>> written;  // by these runs, page by page
    std::unordered_map<uint32_t, Placed> placed;               // by handle
    std::map<uintptr_t, Handle> tensorAt;                      // for raw pointers
    std::vector<Region> reached;                               // global memory
    Type lent = {"", 0};              // of the last reference that `scalarEither` gave
    const void* announced = nullptr;  // by `scalar`, so the access itself is not a raw one

    uint32_t here() { return sites.here(outermost); }
    // A result that is kept gets the newest handle.
    enum Result { kDropped, kKept, kWanted, kLast };
    void add(uint32_t site, const char* name, Result result, Operands operands);
    void send();
    Answer await();
    void reportRuns();
    [[noreturn]] void leave() { siglongjmp(exit, 1); }
};

// Null on a thread of the host.
extern thread_local Core* running;

// Whether the compiler has made the program tell us of its loads and stores.
extern std::atomic<bool> isWatched;

bool sendAll(int socket, const void* data, size_t size);
bool receiveAll(int socket, void* data, size_t size);

// Maps part of the shared file at its own address. `reach` does so until the launch ends.
bool mapShared(Region region);
void reach(Core& core, Region region);
// The global memory that holds these bytes, mapped; or null.
const Region* regionOf(Core& core, uintptr_t address, size_t size);

// Carries out the model's orders until it hangs up.
void serve(int socket);
// Starts a thread that serves the socket of this name.
bool connectToModel(const char* name, size_t size);

// A kernel or a function of the library that the runner has loaded, with its arguments.
Body* exportedBody(const char* name, const char* values, size_t size);
void reportOutsideKernel(const char* name);
void reportHostAccess(uintptr_t deviceAddress);

}  // namespace ascend_lab

#endif
