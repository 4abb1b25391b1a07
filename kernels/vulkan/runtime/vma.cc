// VMA is a single header, whose implementation goes in one file.

#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
