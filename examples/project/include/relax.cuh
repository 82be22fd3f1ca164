#pragma once

/// The points of a ring. A thread keeps them all in registers.
constexpr int Points = 16;

/// Smooths Count rings on the device, whose points lie Count apart.
void relaxRings(float *Rings, int Count, int Steps);
