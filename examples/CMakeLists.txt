cmake_minimum_required(VERSION 3.24)
project(killick_example LANGUAGES CXX)

find_package(killick REQUIRED)
foreach(example lines_to_topics label_lines)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE killick::killick)
endforeach()
