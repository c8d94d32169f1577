#pragma once

#ifndef N
#define N 16
#endif

void doubleOnDevice(int* values, int count);
int firstNumberIn(const char* path);
