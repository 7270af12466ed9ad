#include <nccl.h>

#include <iostream>

int main()
{
    int version = 0;
    if (ncclGetVersion(&version) != ncclSuccess)
        return 1;
    std::cout << "NCCL " << version << '\n';
}
