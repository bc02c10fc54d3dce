// Parses each conversion, has libc write only the digits, and adds signs and padding itself.
#include "io/template.h"

#include "io/format.h"
#include "value/arithmetic.h"
#include "value/type_spec.h"
#include "value/utf8.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LARGEST_FIELD = 4096,                  // For a width or a precision.
    DIGITS_CAPACITY = LARGEST_FIELD + 400, // The largest double has 309 digits before the point.
    NO_PRECISION = -1,
};

typedef struct {
    bool left, zero_pad, alternate;
    const char *plus; // What stands before a number that is not negative.
    int width, precision;
    char letter;
} Conversion;

typedef struct {
    Runtime *rt;
    FILE *stream;
    const char *caller;
    const String *format;
    const char *next;
    const Value *args;
    int count, used;
} Template;

static void repeat(FILE *stream, char character, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        fputc(character, stream);
}

static void write_field(FILE *stream, const Conversion *conversion, const char *prefix,
                        const char *text, int64_t length)
{
    int64_t padding = conversion->width - (int64_t)strlen(prefix) - utf8_count(text, length);
    if (!conversion->left && !conversion->zero_pad)
        repeat(stream, ' ', padding);
    fputs(prefix, stream);
    if (!conversion->left && conversion->zero_pad)
        repeat(stream, '0', padding);
    fwrite(text, 1, (size_t)length, stream);
    if (conversion->left)
        repeat(stream, ' ', padding);
}

static void write_text(FILE *stream, Conversion conversion, const char *text, int64_t length)
{
    conversion.zero_pad = false;
    if (conversion.precision != NO_PRECISION)
        length = utf8_offset(text, length, conversion.precision);
    write_field(stream, &conversion, "", text, length);
}

static void write_digits(FILE *stream, const Conversion *conversion, const char *prefix,
                         char *digits)
{
    for (char *digit = digits; isupper(conversion->letter) && *digit; digit++)
        *digit = (char)toupper(*digit);
    write_field(stream, conversion, prefix, digits, (int64_t)strlen(digits));
}

static void write_real(FILE *stream, Conversion conversion, double real)
{
    char digits[DIGITS_CAPACITY];
    bool point = conversion.alternate;
    char letter = (char)tolower(conversion.letter);
    if (letter == 'e')
        snprintf(digits, sizeof digits, point ? "%#.*e" : "%.*e", conversion.precision, fabs(real));
    else if (letter == 'g')
        snprintf(digits, sizeof digits, point ? "%#.*g" : "%.*g", conversion.precision, fabs(real));
    else
        snprintf(digits, sizeof digits, point ? "%#.*f" : "%.*f", conversion.precision, fabs(real));
    conversion.zero_pad &= isfinite(real) != 0;
    write_digits(stream, &conversion, signbit(real) && !isnan(real) ? "-" : conversion.plus,
                 digits);
}

static void write_integer(FILE *stream, Conversion conversion, Value number)
{
    char digits[DIGITS_CAPACITY];
    uint64_t bits = (uint64_t)number.integer;
    bool negative = number.integer < 0 && number.elem != ELEM_U64;
    const char *prefix = "";
    if (conversion.letter == 'd' || conversion.letter == 'i') {
        prefix = negative ? "-" : conversion.plus;
        bits = negative ? -bits : bits;
    } else if (negative && number.elem != ELEM_I64) {
        bits = (uint32_t)bits;
    }
    if (conversion.letter == 'o') {
        snprintf(digits, sizeof digits, conversion.alternate ? "%#.*" PRIo64 : "%.*" PRIo64,
                 conversion.precision, bits);
    } else if (tolower(conversion.letter) == 'x') {
        snprintf(digits, sizeof digits, "%.*" PRIx64, conversion.precision, bits);
        if (conversion.alternate && bits != 0)
            prefix = conversion.letter == 'x' ? "0x" : "0X";
    } else {
        snprintf(digits, sizeof digits, "%.*" PRIu64, conversion.precision, bits);
    }
    conversion.zero_pad &= conversion.precision == NO_PRECISION;
    write_digits(stream, &conversion, prefix, digits);
}

// A real that is not whole keeps its fraction, rather than show a value that it does not have.
static void write_real_as_integer(FILE *stream, Conversion conversion, Value number)
{
    if (number.real == trunc(number.real) && fabs(number.real) < 0x1p63) {
        Elem elem = fabs(number.real) <= INT32_MAX ? ELEM_I32 : ELEM_I64;
        write_integer(stream, conversion, value_integer(elem, (int64_t)number.real));
        return;
    }
    NumberText digits = number_text(value_real(number.elem, fabs(number.real)));
    conversion.zero_pad &= isfinite(number.real) != 0;
    write_digits(stream, &conversion, number.real < 0 ? "-" : conversion.plus, digits.text);
}

static void write_character(FILE *stream, Conversion conversion, int64_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        code = 0xFFFD;
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (int i = tail; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[tail] | code);
    write_text(stream, conversion, bytes, tail + 1);
}

static void write_number(FILE *stream, Value number, const void *context)
{
    Conversion conversion = *(const Conversion *)context;
    if (conversion.letter == 's') {
        NumberText text = number_text(number);
        conversion.precision = NO_PRECISION;
        write_text(stream, conversion, text.text, (int64_t)strlen(text.text));
    } else if (conversion.letter == 'c') {
        write_character(stream, conversion,
                        number_convert(number, ELEM_I64, NARROW_SATURATE).integer);
    } else if (elem_is_complex(number.elem)) {
        write_number(stream, value_real(elem_part(number.elem), number.real), &conversion);
        conversion.plus = "+";
        conversion.width = 0;
        write_number(stream, value_real(elem_part(number.elem), number.imag), &conversion);
        fputc('i', stream);
    } else if (strchr("eEfFgG", conversion.letter)) {
        write_real(stream, conversion, number_convert(number, ELEM_F64, NARROW_SATURATE).real);
    } else if (elem_is_integer(number.elem)) {
        write_integer(stream, conversion, number);
    } else {
        write_real_as_integer(stream, conversion, number);
    }
}

static Status take_argument(Template *template, Value *value)
{
    if (template->used == template->count)
        return runtime_fail(template->rt,
                            "%s got %d value%s, but the format \"%.200s\" needs more; write %%%% "
                            "for a percent sign",
                            template->caller, template->count, template->count == 1 ? "" : "s",
                            template->format->text);
    *value = template->args[template->used++];
    return STATUS_OK;
}

// Digits, or a `*` that takes an argument.
static Status read_field(Template *template, int *field)
{
    double size = 0;
    if (*template->next == '*') {
        template->next++;
        Value value = {0};
        TRY(take_argument(template, &value));
        size = value.kind == VALUE_NUMBER ? number_convert(value, ELEM_F64, NARROW_SATURATE).real
                                          : NAN;
    } else {
        while (isdigit((unsigned char)*template->next))
            size = 10 * size + (*template->next++ - '0');
    }
    if (!(fabs(size) <= LARGEST_FIELD))
        return runtime_fail(
            template->rt,
            "%s needs widths and precisions that are numbers up to %d in the format \"%.200s\"",
            template->caller, LARGEST_FIELD, template->format->text);
    *field = (int)size;
    return STATUS_OK;
}

static Status read_conversion(Template *template, Conversion *conversion)
{
    const char *flags = template->next;
    size_t flag_count = strspn(flags, "-+ #0");
    template->next += flag_count;
    *conversion = (Conversion){.left = memchr(flags, '-', flag_count),
                               .zero_pad = memchr(flags, '0', flag_count),
                               .alternate = memchr(flags, '#', flag_count),
                               .plus = memchr(flags, ' ', flag_count) ? " " : "",
                               .precision = NO_PRECISION};
    if (memchr(flags, '+', flag_count))
        conversion->plus = "+";
    TRY(read_field(template, &conversion->width));
    if (conversion->width < 0) {
        conversion->left = true;
        conversion->width = -conversion->width;
    }
    if (*template->next == '.') {
        template->next++;
        TRY(read_field(template, &conversion->precision));
        if (conversion->precision < 0)
            conversion->precision = NO_PRECISION;
    }
    template->next += strspn(template->next, "hlLzjt"); // Values carry their own sizes.
    conversion->letter = *template->next;
    if (conversion->letter == '\0' || !strchr("diuoxXeEfFgGcs", conversion->letter))
        return runtime_fail(template->rt,
                            "%s cannot read the conversion at \"%.20s\"; use %%d, %%f, %%e, %%g, "
                            "%%x, %%c or %%s, or %%%% for a percent sign",
                            template->caller, flags - 1);
    template->next++;
    return STATUS_OK;
}

static Status write_conversion(Template *template)
{
    Conversion conversion;
    Value value = {0};
    TRY(read_conversion(template, &conversion));
    TRY(take_argument(template, &value));
    bool takes_text = conversion.letter == 's' || conversion.letter == 'c';
    if (!takes_text && value.kind != VALUE_NUMBER && value.kind != VALUE_ARRAY)
        return runtime_fail(
            template->rt, "%s needs a number or an array for %%%c, but got %s; %%s takes any value",
            template->caller, conversion.letter, value_describe(template->rt, value).text);
    if (value.kind != VALUE_STRING)
        return value_print_with(template->rt, template->stream, value, write_number, &conversion);
    write_text(template->stream, conversion, value.string->text, value.string->length);
    return STATUS_OK;
}

// The character that a pair stands for, or 0. Other backslashes stay, as Windows paths need.
static char unescape(const char *pair)
{
    static const char escapes[][3] = {
        {'\\', 'n', '\n'}, {'\\', 't', '\t'}, {'\\', '\\', '\\'}, {'%', '%', '%'}};
    for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
        if (pair[0] == escapes[i][0] && pair[1] == escapes[i][1])
            return escapes[i][2];
    return '\0';
}

Status template_write(Runtime *rt, FILE *stream, const char *caller, const String *format,
                      const Value *args, int count)
{
    Template template = {rt, stream, caller, format, format->text, args, count, 0};
    while (template.next < format->text + format->length) {
        char escaped = unescape(template.next);
        char character = *template.next;
        template.next += escaped ? 2 : 1;
        if (!escaped && character == '%')
            TRY(write_conversion(&template));
        else
            fputc(escaped ? escaped : character, stream);
    }
    if (template.used < count)
        return runtime_fail(rt, "%s got %d value%s, but the format \"%.200s\" uses %d", caller,
                            count, count == 1 ? "" : "s", format->text, template.used);
    return stream_check(rt, stream);
}
