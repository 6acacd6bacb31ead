/* The C++ library. */
#include "cases.h"

#include <atomic>
#include <condition_variable>
#include <future>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <shared_mutex>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;
using guard = std::lock_guard<std::mutex>;

template <class First, class Second> static void both(First first, Second second)
{
    std::thread a(first), b(second);
    a.join();
    b.join();
}

template <class Function> static void twice(Function function)
{
    both(function, function);
}

static std::mutex left, right;
static int count;

CASE(guarded, "holds")
{
    twice([] {
        guard lock(left);
        std::cout << ++count << std::endl;
    });
}
CASE(crossed, "deadlock")
{
    both([] { guard a(left), b(right); }, [] { guard a(right), b(left); });
}
CASE(shared_lock, "holds")
{
    std::shared_timed_mutex mutex;
    both(
        [&] {
            std::unique_lock<decltype(mutex)> lock(mutex);
            count++;
        },
        [&] {
            std::shared_lock<decltype(mutex)> lock(mutex);
            assert(count < 2);
        });
}
CASE(timed_wait, "holds")
{
    std::condition_variable changed;
    both(
        [&] {
            std::unique_lock<std::mutex> lock(left);
            assert(changed.wait_for(lock, 1s, [] { return count; }) == count);
        },
        [&] {
            {
                guard lock(left);
                count = 1;
            }
            changed.notify_one();
        });
}
CASE(shared_pointer, "holds")
{
    auto pointer = std::make_shared<int>(1);
    std::weak_ptr<int> weak = pointer;
    both([own = std::move(pointer)]() mutable { own.reset(); },
         [weak] {
             if (auto own = weak.lock())
                 assert(*own == 1);
         });
}
CASE(static_initialiser, "holds")
{
    twice([] {
        static int value = ++count;
        assert(value == 1);
    });
}
CASE(thread_locals, "holds")
{
    static std::atomic<int> ended;
    struct local {
        int value = 0;
        ~local()
        {
            ended += value;
        }
    };
    twice([] {
        thread_local local own;
        own.value++;
    });
    assert(ended == 2);
}
CASE(exceptions, "holds")
{
    static std::once_flag once;
    twice([] {
        try {
            std::call_once(once, [] { throw count++; });
        } catch (int) {
        }
    });
    assert(count == 2);
}
CASE(uncaught, "assertion")
{
    twice([] { throw 1; });
}
CASE(future, "holds --assume-sc")
{
    assert(std::async(std::launch::async, [] { return 7; }).get() == 7);
}
CASE(string_race, "data-race")
{
    std::string text;
    twice([&] { text += 'x'; });
}
CASE(stale_iterator, "memory")
{
    std::vector<int> list{1};
    int &first = list[0];
    list.resize(99);
    count = first;
}
CASE(lost_update, "assertion")
{
    std::atomic<int> n{0};
    twice([&] { n = n + 1; });
    assert(n == 2);
}

CASE(find_during_insert, "data-race")
{
    std::map<int, int> map{{1, 1}};
    both([&] { map[2] = 2; }, [&] { count = map.count(3); });
}

CASE(walk_during_append, "data-race")
{
    std::list<int> list{1};
    both([&] { list.push_back(2); }, [&] { count = ++list.begin() == list.end(); });
}

CASE(shared_stream, "data-race")
{
    std::ostringstream log;
    twice([&] { log << 1; });
}

CASE(containers_used_well, "holds")
{
    std::map<int, int> map{{1, 1}, {2, 2}};
    std::list<int> list;
    std::stringstream log;
    twice([&] {
        std::ostringstream own;
        for (auto &entry : map)
            own << entry.second;
        std::cout << own.str() << std::endl;
        guard held(left);
        list.push_back(1);
        log << list.size();
    });
    assert(log.str() == "12");
}

CASE(random_device, "unknown")
{
    assert(std::random_device()() != 7);
}
