// Compares cuDNN's header's version with its library's.
#include <cudnn.h>

#include <cstdio>

int main()
{
    if (cudnnGetVersion() != CUDNN_VERSION) {
        std::printf("error: the header is version %d, and the library reports %zu\n", CUDNN_VERSION, cudnnGetVersion());
        return 1;
    }
    std::printf("verdict: header and library are both %d.%d.%d\n", CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL);
}
