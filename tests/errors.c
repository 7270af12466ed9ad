#include "support/support.h"

Test(errors, the_first_keeps_its_own_hint)
{
    AUTO_ERROR struct error err = {0};
    (void)(fail(&err, NULL, "first") || hint(&err, "for the first"));
    (void)(fail(&err, NULL, "second") || hint(&err, "for the second"));
    cr_assert_str_eq(err.message, "first");
    cr_assert_str_eq(err.hint, "for the first");
}
