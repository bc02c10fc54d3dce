// The shortest decimal form of a number, found by trying more digits until it reads back the same.
#include "value/number_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REAL_TEXT_CAPACITY = NUMBER_TEXT_CAPACITY / 2 - 2 };

static bool write_digits(char *text, double real, int digits, bool single)
{
    snprintf(text, REAL_TEXT_CAPACITY, "%.*g", digits, real);
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == real;
}

static void write_real(char *text, double real, bool single)
{
    if (isnan(real) || real == 0) {
        snprintf(text, REAL_TEXT_CAPACITY, "%s", real == 0 ? "0" : "nan");
        return;
    }
    // %g drops trailing zeros, so one try covers all lengths up to the digits that always survive.
    int safe_digits = single ? FLT_DIG : DBL_DIG;
    int digits = fabs(real) < (single ? FLT_MIN : DBL_MIN) ? 1 : safe_digits;
    while (!write_digits(text, real, digits, single) && digits < DBL_DECIMAL_DIG)
        digits++;
    // A round number such as 1e11 stays round; one such as 2^31 shows all its digits.
    if (real == trunc(real) && fabs(real) < 1e16)
        snprintf(text, REAL_TEXT_CAPACITY, "%.0f",
                 digits > safe_digits ? real : strtod(text, NULL));
}

NumberText number_text(Value number)
{
    NumberText result;
    bool single = elem_part(number.elem) == ELEM_F32;
    if (number.elem == ELEM_U64)
        snprintf(result.text, sizeof result.text, "%" PRIu64, (uint64_t)number.integer);
    else if (elem_is_integer(number.elem))
        snprintf(result.text, sizeof result.text, "%" PRId64, number.integer);
    else
        write_real(result.text, number.real, single);
    if (elem_is_complex(number.elem)) {
        char imag[REAL_TEXT_CAPACITY];
        write_real(imag, fabs(number.imag), single);
        size_t used = strlen(result.text);
        snprintf(result.text + used, sizeof result.text - used, "%c%si",
                 number.imag < 0 ? '-' : '+', imag);
    }
    return result;
}
