// Random numbers for the yardsticks: SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once
#include <cstdint>

inline uint64_t randomState = 1;

// A number from 0 to limit - 1.
inline int below(int limit) {
  uint64_t bits = randomState += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return (bits >> 32) * limit >> 32;
}
