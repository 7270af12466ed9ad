#include "archive/encoder.h"

#include "base/bounds.h"

void encoder_set_level(ZSTD_CCtx *context, int level)
{
    ZSTD_CCtx_reset(context, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, (int)g_bit_storage(PIECE_BYTES - 1));
    /* With a larger table and shorter matches, level 1 gets most of the way to level 2's size. */
    if (level == 1) {
        ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, 15);
        ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, 6);
    }
}
