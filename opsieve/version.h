// The version of opsieve that a file is compiled against.

#ifndef OPSIEVE_OPSIEVE_VERSION_H_
#define OPSIEVE_OPSIEVE_VERSION_H_

#define OPSIEVE_VERSION_STRING "0.1.1"

namespace opsieve::internal {

// Marks each library that uses opsieve, so that --load can refuse one of
// another version before any of its code runs.
[[gnu::used, gnu::retain,
  gnu::section(".opsieve_version")]] static const char kBuiltAgainst[] =
    OPSIEVE_VERSION_STRING;

}  // namespace opsieve::internal

#endif  // OPSIEVE_OPSIEVE_VERSION_H_
