cmake_minimum_required(VERSION 3.24)
project(killick_example LANGUAGES CXX)

find_package(killick REQUIRED)
add_executable(lines_to_topics lines_to_topics.cpp)
target_link_libraries(lines_to_topics PRIVATE killick::killick)
