find_package(nlohmann_json REQUIRED)

add_executable(durability_driver driver.cpp)
target_link_libraries(durability_driver PRIVATE pentad_api nlohmann_json::nlohmann_json)
