// Carries out the orders of kernel/ascendc/device.py: a thread for each core that it starts.
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <mutex>

#include "stream.h"

namespace ascend_lab {
namespace {

enum Order : uint64_t { kShare, kBegin, kStartCore, kEnd, kPrint };

const int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
const size_t kSignalStackBytes = 128 * 1024;
// A core that the model has hung up on ends at its next call, unless it never makes one.
const int kSecondsToEnd = 2;

struct Device {
    int sharedFile = -1;
    Body* body = nullptr;
    bool isDebugged = false;
    std::vector<pthread_t> cores;  // that may not have ended
    std::mutex mutex;              // for `regions`
    std::vector<Region> regions;
    struct sigaction before[NSIG];
};

// Never destroyed: a destructor of the program's may still wait for a stream.
Device& device = *new Device;

void onFatalSignal(int signal, siginfo_t* info, void*) {
    Core* core = running;
    if (core == nullptr) {  // the host's own crash, which is none of our business
        sigaction(signal, &device.before[signal], nullptr);
        if (info->si_code <= 0) {  // it was sent, so it will not come again by itself
            raise(signal);
        }
        return;
    }
    // An access that no hook announced, such as memcpy's, may be the first to its memory.
    uintptr_t address = uintptr_t(info->si_addr);
    bool isUnmapped = signal == SIGSEGV && info->si_code == SEGV_MAPERR;
    size_t known = core->reached.size();
    if (isUnmapped && address >= SHARED_START && address < SHARED_END && !core->isFunction &&
        regionOf(*core, address, 1) != nullptr && core->reached.size() > known) {
        return;
    }
    core->signal = signal;
    core->faultAddress = info->si_addr;
    core->faultDepth = backtrace(core->faultStack, Sites::kDepth);
    // After this handler and its trampoline comes the faulting instruction itself. The model
    // takes each address for the one that follows a call.
    core->faultStack[2] = static_cast<char*>(core->faultStack[2]) + 1;
    core->leave();
}

void catchFatalSignals() {
    void* frame;
    backtrace(&frame, 1);  // its first use loads a library, which a signal handler must not
    struct sigaction ours = {};
    ours.sa_sigaction = onFatalSignal;
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (int signal : kFatalSignals) {
        struct sigaction before;
        if (sigaction(signal, &ours, &before) == 0 && before.sa_sigaction != onFatalSignal) {
            device.before[signal] = before;
        }
    }
}

__attribute__((noinline)) void runKernel(Core& core, const Body& body) {
    core.outermost = __builtin_frame_address(0);
    if (core.isAhead && (core.isInStep || !isWatched)) {
        core.add(0, "@flush", Core::kWanted, {});
        core.await();
    }
    try {
        body.run();
    } catch (...) {
        core.reportRuns();
        core.add(0, "@crash", Core::kDropped, {0, 0});
    }
    core.reportRuns();
    core.add(0, "@end", Core::kLast, {isWatched.load()});
    core.send();
}

void reportCrash(Core& core) {
    int signal = std::exchange(core.signal, 0);
    core.reportRuns();
    uint32_t site = core.sites.of(core.faultStack, core.faultDepth);
    core.add(site, "@crash", Core::kDropped, {signal, uintptr_t(core.faultAddress)});
    core.send();
}

void* coreThread(void* started) {
    pthread_setname_np(pthread_self(), "ascend-core");
    Core* core = running = static_cast<Core*>(started);
    // A stack of its own lets the handler report a recursion that has used up the kernel's.
    stack_t stack = {malloc(kSignalStackBytes), 0, kSignalStackBytes}, usual;
    sigaltstack(&stack, &usual);
    if (sigsetjmp(core->exit, 1) == 0) {
        runKernel(*core, *device.body);
    } else if (core->signal != 0 && sigsetjmp(core->exit, 1) == 0) {
        reportCrash(*core);
    }
    running = nullptr;
    sigaltstack(&usual, nullptr);
    free(stack.ss_sp);
    close(core->socket);
    delete core;
    return nullptr;
}

// Someone who steps through a kernel should see each line's results and findings at that line.
bool isDebugged() {
    char line[256];
    int tracer = 0;
    if (FILE* status = fopen("/proc/self/status", "re")) {
        while (fgets(line, sizeof line, status) && sscanf(line, "TracerPid: %d", &tracer) != 1) {
        }
        fclose(status);
    }
    return tracer != 0;
}

void begin(const std::vector<uint64_t>& words, const std::string& data) {
    catchFatalSignals();
    device.isDebugged = isDebugged();
    size_t name = strlen(data.c_str()) + 1;
    device.body = words[0] != 0
                      ? reinterpret_cast<Body*>(words[0])
                      : exportedBody(data.c_str(), data.data() + name, data.size() - name);
    for (size_t at = 1; at < words.size(); at += 2) {
        device.regions.push_back({words[at], words[at + 1]});
        mapShared(device.regions.back());
    }
}

void startCore(const std::vector<uint64_t>& words, int socket) {
    // A launch may have thousands of blocks, and a thread keeps its stack until it is joined.
    while (!device.cores.empty() && pthread_tryjoin_np(device.cores.back(), nullptr) == 0) {
        device.cores.pop_back();
    }
    Core* core = new Core;
    core->socket = socket;
    core->isFunction = words[1] == 0;  // it has no local memory
    core->isInStep = device.isDebugged;
    core->isAhead = words[9] != 0;  // the model is still at work on the core before this one
    if (core->isAhead) {
        core->batchNumbers = Batch::kMostNumbers;
    }
    core->locals = {words[0], words[1]};
    core->place = {words[2] != 0,
                   int64_t(words[3]),
                   int64_t(words[4]),
                   int64_t(words[5]),
                   int64_t(words[6]),
                   words[7],
                   reinterpret_cast<uint8_t*>(words[8])};
    {
        std::lock_guard<std::mutex> lock(device.mutex);
        core->reached = device.regions;
    }
    pthread_t thread;
    if (mapShared(core->locals) && pthread_create(&thread, nullptr, coreThread, core) == 0) {
        device.cores.push_back(thread);
    } else {
        close(socket);
        delete core;
    }
}

Region pagesOf(Region region) {
    size_t before = region.start % getpagesize();
    return {region.start - before, region.size + before};
}

// Returns whether every core has ended.
bool end() {
    timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += kSecondsToEnd;
    bool ended = true;
    for (pthread_t core : std::exchange(device.cores, {})) {
        ended = pthread_timedjoin_np(core, nullptr, &deadline) == 0 && ended;
    }
    if (ended) {
        delete device.body;
    }
    // From here on, a device address is as useless to this process as it is to a real host.
    std::lock_guard<std::mutex> lock(device.mutex);
    for (Region region : std::exchange(device.regions, {})) {
        if (region.start < DEVICE_END) {  // GmAlloc's memory lies beyond, and is the host's too
            munmap(reinterpret_cast<void*>(pagesOf(region).start), pagesOf(region).size);
        }
    }
    return ended;
}

// An order starts with its kind, its number of words and its number of bytes.
bool receiveHead(int socket, uint64_t (&head)[3], int& passed) {
    iovec payload = {head, sizeof head};
    alignas(cmsghdr) char space[CMSG_SPACE(sizeof passed)];
    msghdr message = {};
    message.msg_iov = &payload;
    message.msg_iovlen = 1;
    message.msg_control = space;
    message.msg_controllen = sizeof space;
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC));
    if (size != sizeof head) {
        return false;
    }
    if (cmsghdr* rights = CMSG_FIRSTHDR(&message)) {
        memcpy(&passed, CMSG_DATA(rights), sizeof passed);
    }
    return true;
}

bool obey(int socket) {
    uint64_t head[3];
    int passed = -1;
    if (!receiveHead(socket, head, passed)) {
        return false;
    }
    std::vector<uint64_t> words(head[1]);
    std::string data(head[2], 0);
    if (!receiveAll(socket, words.data(), words.size() * sizeof(uint64_t)) ||
        !receiveAll(socket, data.data(), data.size())) {
        return false;
    }
    Batch reply;
    switch (head[0]) {
        case kShare:
            device.sharedFile = passed;
            return true;
        case kBegin:
            begin(words, data);
            return true;
        case kStartCore:
            startCore(words, passed);
            return true;
        case kEnd:
            reply.values.text = end() ? "true," : "false,";
            break;
        case kPrint:
            fwrite(data.data(), 1, data.size(), stdout);
            break;
    }
    fflush(stdout);
    return reply.sendTo(socket);
}

void* deviceThread(void* socket) {
    pthread_setname_np(pthread_self(), "ascend-device");
    serve(int(intptr_t(socket)));
    return nullptr;
}

}  // namespace

bool mapShared(Region region) {
    Region pages = pagesOf(region);
    void* start = reinterpret_cast<void*>(pages.start);
    if (region.size == 0 || mmap(start, pages.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                                 device.sharedFile, pages.start - SHARED_START) == start) {
        return true;
    }
    perror("ascend-lab: could not map the model's memory");
    return false;
}

void reach(Core& core, Region region) {
    mapShared(region);
    core.reached.push_back(region);
    std::lock_guard<std::mutex> lock(device.mutex);
    device.regions.push_back(region);
}

void serve(int socket) {
    while (obey(socket)) {
    }
}

bool connectToModel(const char* name, size_t size) {
    sockaddr_un address = {AF_UNIX, {}};
    memcpy(address.sun_path, name, std::min(size, sizeof address.sun_path));
    int model = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t length = offsetof(sockaddr_un, sun_path) + size;
    if (connect(model, reinterpret_cast<sockaddr*>(&address), length) != 0) {
        perror("ascend-lab: could not reach the model's process");
        close(model);
        return false;
    }
    // The program's own signals are for its own threads. Cores inherit this mask.
    sigset_t blocked, usual;
    sigfillset(&blocked);
    for (int signal : kFatalSignals) {
        sigdelset(&blocked, signal);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &usual);
    pthread_t thread;
    // The first order shares the memory, which GmAlloc needs as soon as we return.
    bool started = obey(model) && pthread_create(&thread, nullptr, deviceThread,
                                                 reinterpret_cast<void*>(intptr_t(model))) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return started;
}

}  // namespace ascend_lab
