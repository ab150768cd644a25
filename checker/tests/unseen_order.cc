// unseen_order.c's cases for C++.
#include <atomic>
#include <future>
#include <latch>
#include <thread>
#include <vector>

extern "C" {
#include "suites/hazards/variants/task_support.h"
}

static std::atomic<bool> flag;

SCENARIO(future_is_awaited) {
    std::promise<void> promise;
    std::future<void> future = promise.get_future();
    std::thread other([&] {
        write_as(0);
        promise.set_value();
    });
    future.wait();
    read_as(1);
    other.join();
}

SCENARIO(atomic_is_awaited) {
    std::thread other([] {
        write_as(0);
        flag = true;
        flag.notify_one();
    });
    flag.wait(false);
    read_as(1);
    other.join();
}

SCENARIO(second_thread_polls) {
    std::thread first([] {
        write_as(0);
        flag.store(true, std::memory_order_release);
    });
    std::thread second([] {
        while (!flag.load(std::memory_order_acquire)) {
            std::this_thread::yield();
        }
        read_as(1);
    });
    first.join();
    second.join();
}

SCENARIO(latch_is_awaited) {
    std::latch latch(1);
    std::thread other([&] {
        write_as(0);
        latch.count_down();
    });
    latch.wait();
    read_as(1);
    other.join();
}

SCENARIO(plain_threads_in_a_vector) {
    std::vector<std::thread> threads;
    threads.reserve(2);
    for (int party = 0; party < 2; party++) {
        threads.emplace_back([party] {
            const std::vector<int> steps = {party};
            for (const int step : steps) {
                await(step);
            }
            write_as(party);
            reach(1);
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}
