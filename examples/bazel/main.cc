#include "scale.h"

#include <iostream>

int main()
{
    std::vector<float> values = {1, 2, 3};
    std::string complaint = scale(values, 2);
    if (complaint.empty())
        std::cout << "scaled on the GPU: " << values[0] << ' ' << values[1] << ' ' << values[2] << '\n';
    else
        std::cout << "built and loaded, but found no usable GPU: " << complaint << '\n';
}
