# The generated humanoids and the puppet that other folders test with.
target_sources(body_ik_tests PRIVATE mocap/anatomy.cpp nodes/humanoid.cpp nodes/puppet.cpp)
