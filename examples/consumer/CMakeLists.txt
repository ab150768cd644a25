# A project that uses the installed libraries. Configure it with the Clang that built them:
#   CC=clang-19 cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES C)

find_package(Shakedown 0.1 REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE Shakedown::interop)
