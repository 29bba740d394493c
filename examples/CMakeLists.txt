add_executable(quick_start quick_start.cpp)
target_link_libraries(quick_start PRIVATE pentad::pentad)
