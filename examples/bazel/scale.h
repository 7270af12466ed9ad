#pragma once

#include <string>
#include <vector>

// Multiplies each value on the GPU. Gives the GPU runtime's complaint, or "" if all went well.
std::string scale(std::vector<float> &values, float factor);
