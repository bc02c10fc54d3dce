// libpng reports an error by a longjmp, so all that must then be freed lives in one Session.
#include "io/png_file.h"

#include "value/libraries.h"

#include <errno.h>
#include <png.h>
#include <setjmp.h>
#include <string.h>
#include <sys/stat.h>

// clang-format off
#define PNG_FUNCTIONS(X)                                                                           \
    X(create_info_struct) X(create_read_struct) X(create_write_struct) X(destroy_read_struct)      \
    X(destroy_write_struct) X(get_bit_depth) X(get_channels) X(get_color_type) X(get_error_ptr)    \
    X(get_image_height) X(get_image_width) X(get_rowbytes) X(init_io) X(read_end) X(read_info)     \
    X(read_row) X(read_update_info) X(set_IHDR) X(set_compression_level)                           \
    X(set_expand_gray_1_2_4_to_8) X(set_interlace_handling) X(set_palette_to_rgb)                  \
    X(set_sig_bytes) X(set_swap) X(set_user_limits) X(write_end) X(write_info) X(write_row)
// clang-format on

typedef struct {
#define PNG_MEMBER(name) __typeof__(png_##name) *(name);
    PNG_FUNCTIONS(PNG_MEMBER)
#undef PNG_MEMBER
} Libpng;

static const LibrarySymbol symbols[] = {
#define PNG_SYMBOL(name) {"png_" #name, offsetof(Libpng, name)},
    PNG_FUNCTIONS(PNG_SYMBOL)
#undef PNG_SYMBOL
};

enum {
    SIGNATURE_SIZE = 8,
    BEST_DEFLATE_RATIO = 1032,
    COMPRESSION_LEVEL = 3, // Several times as fast as the default, for slightly larger files.
    SWAPS_BYTES = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
};

typedef struct {
    Runtime *rt;
    FILE *file;
    const char *path;
    const char *verb;
    Libpng libpng;
    png_structp png;
    png_infop info;
    Array *image;        // What is being read.
    const Array *source; // What is being written.
    jmp_buf escape;
} Session;

static Status fail(const Session *session, const char *reason)
{
    return runtime_fail(session->rt, "cannot %s \"%s\": %s", session->verb, session->path, reason);
}

static void on_error(png_structp png, const char *message)
{
    // libpng's struct is opaque, and the Session that holds its functions is what is being sought.
    __typeof__(png_get_error_ptr) *get_error_ptr = NULL;
    void *address = libraries_find_loaded(LIBRARY_PNG, "png_get_error_ptr");
    memcpy((void *)&get_error_ptr, (const void *)&address, sizeof address);
    Session *session = get_error_ptr(png);
    if (ferror(session->file))
        fail(session, strerror(errno));
    else if (feof(session->file))
        fail(session, "the PNG file is truncated");
    else
        runtime_fail(session->rt, "cannot %s \"%s\": the PNG data is invalid (%s)", session->verb,
                     session->path, message);
    longjmp(session->escape, 1);
}

// Warnings concern chunks that do not hold pixels, such as a faulty colour profile.
static void on_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

// Creates the rest of libpng's state, and runs `work` with a place for errors to land.
static Status guard(Session *session, Status (*work)(Session *session))
{
    session->info = session->libpng.create_info_struct(session->png);
    if (!session->info)
        return fail(session, "out of memory");
    if (setjmp(session->escape))
        return STATUS_ERROR;
    session->libpng.init_io(session->png, session->file);
    session->libpng.set_user_limits(session->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    return work(session);
}

static Status check_signature(const Session *session)
{
    static const struct {
        const char *start, *reason;
    } others[] = {
        {"\xFF\xD8\xFF", "it is a JPEG file, and only PNG is supported"},
        {"II*", "it is a TIFF file, and only PNG is supported"},
        {"MM", "it is a TIFF file, and only PNG is supported"},
        {"BM", "it is a BMP file, and only PNG is supported"},
        {"GIF8", "it is a GIF file, and only PNG is supported"},
        {"\x89PNG", "its PNG signature is damaged, perhaps by a transfer as text"},
    };
    char start[SIGNATURE_SIZE] = {0};
    size_t length = fread(start, 1, sizeof start, session->file);
    if (ferror(session->file))
        return fail(session, strerror(errno));
    if (length == 0)
        return fail(session, "the file is empty");
    if (memcmp(start, "\x89PNG\r\n\x1A\n", length) == 0)
        return STATUS_OK;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (memcmp(start, others[i].start, strlen(others[i].start)) == 0)
            return fail(session, others[i].reason);
    return fail(session, "it is not a PNG file");
}

// Keeps a header from claiming more memory than the file could fill.
static Status check_size(const Session *session, int64_t height, int64_t width)
{
    struct stat file;
    double bytes =
        (double)height * (double)session->libpng.get_rowbytes(session->png, session->info);
    bool too_short = fstat(fileno(session->file), &file) == 0 && S_ISREG(file.st_mode) &&
                     bytes > (double)file.st_size * BEST_DEFLATE_RATIO;
    if (height * width <= INT32_MAX && !too_short)
        return STATUS_OK;
    return runtime_fail(session->rt, "cannot read \"%s\": its header claims %lldx%lld pixels, %s",
                        session->path, (long long)height, (long long)width,
                        too_short ? "but the file is truncated or far too small for that"
                                  : "which is more than the limit of 2147483647");
}

static png_bytep row_of(const Array *image, int64_t row)
{
    return (png_bytep)image->data +
           (size_t)(image->count / array_size(image, 0) * row) * elem_size(image->elem);
}

static Status decode(Session *session)
{
    const Libpng *libpng = &session->libpng;
    png_structp png = session->png;
    png_infop info = session->info;
    libpng->set_sig_bytes(png, SIGNATURE_SIZE);
    libpng->read_info(png, info);
    int64_t extents[3] = {libpng->get_image_height(png, info), libpng->get_image_width(png, info)};
    TRY(check_size(session, extents[0], extents[1]));

    int depth = libpng->get_bit_depth(png, info);
    if (libpng->get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
        libpng->set_palette_to_rgb(png);
    else if (depth < 8)
        libpng->set_expand_gray_1_2_4_to_8(png);
    if (SWAPS_BYTES)
        libpng->set_swap(png);
    int passes = libpng->set_interlace_handling(png);
    libpng->read_update_info(png, info);

    extents[2] = libpng->get_channels(png, info);
    TRY(array_new(session->rt, depth == 16 ? ELEM_U16 : ELEM_U8, extents[2] == 1 ? 2 : 3, extents,
                  &session->image));
    for (int pass = 0; pass < passes; pass++)
        for (int64_t row = 0; row < extents[0]; row++)
            libpng->read_row(png, row_of(session->image, row), NULL);
    libpng->read_end(png, NULL);
    return STATUS_OK;
}

static Status bind_libpng(Session *session)
{
    return libraries_bind(session->rt, LIBRARY_PNG, symbols, sizeof symbols / sizeof *symbols,
                          &session->libpng);
}

Status png_file_read(Runtime *rt, FILE *file, const char *path, Array **image)
{
    Session session = {.rt = rt, .file = file, .path = path, .verb = "read"};
    TRY(check_signature(&session));
    TRY(bind_libpng(&session));
    session.png =
        session.libpng.create_read_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
    Status status = guard(&session, decode);
    session.libpng.destroy_read_struct(&session.png, &session.info, NULL);
    if (status == STATUS_OK)
        *image = session.image;
    else if (session.image)
        value_release(rt, value_array(session.image));
    return status;
}

static Status encode(Session *session)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const Libpng *libpng = &session->libpng;
    const Array *image = session->source;
    png_structp png = session->png;
    libpng->set_IHDR(png, session->info, (png_uint_32)array_size(image, 1),
                     (png_uint_32)array_size(image, 0), image->elem == ELEM_U16 ? 16 : 8,
                     colours[array_size(image, 2) - 1], PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    libpng->set_compression_level(png, COMPRESSION_LEVEL);
    libpng->write_info(png, session->info);
    if (SWAPS_BYTES)
        libpng->set_swap(png);
    for (int64_t row = 0; row < array_size(image, 0); row++)
        libpng->write_row(png, row_of(image, row));
    libpng->write_end(png, NULL);
    return STATUS_OK;
}

Status png_file_write(Runtime *rt, FILE *file, const char *path, const Array *image)
{
    Session session = {.rt = rt, .file = file, .path = path, .verb = "write", .source = image};
    TRY(bind_libpng(&session));
    session.png =
        session.libpng.create_write_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
    Status status = guard(&session, encode);
    session.libpng.destroy_write_struct(&session.png, &session.info);
    return status;
}
