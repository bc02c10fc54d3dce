// Masks for instruction sets that have no mask registers: 32-bit lanes of all ones or all zeros.
typedef vi32 mask;

#define mask_of(truth) SPLAT(i32, (truth) ? -1 : 0)
#define first_lanes(count) (LANEWISE(i32, lane) < SPLAT(i32, count))

#define OPERATOR_EQ ==
#define OPERATOR_NE !=
#define OPERATOR_LT <
#define OPERATOR_LE <=
#define OPERATOR_GT >
#define OPERATOR_GE >=
#define COMPARE(T, how, a, b) CONVERT(i32, (a)OPERATOR_##how(b))
#define wide_mask(m) CONVERT(i64, m)
