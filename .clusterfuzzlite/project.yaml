language: c++
# Ubuntu 20.04's libstdc++ is too old for C++23.
base_os_version: ubuntu-24-04
