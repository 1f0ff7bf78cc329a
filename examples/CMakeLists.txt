cmake_minimum_required(VERSION 3.15)
project(chat C)

find_package(pack 0.1 REQUIRED)
add_executable(chat chat.c)
target_link_libraries(chat PRIVATE pack::pack)
