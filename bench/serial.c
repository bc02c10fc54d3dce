// serial_loop.q and fibonacci.q in C. It runs the one that is named, and prints what they print.
#include <stdio.h>
#include <string.h>
#include <time.h>

// Volatile, so that the compiler neither works the answers out nor drops a repetition.
static volatile int loop_count = 20000000, fibonacci_index = 36;
static volatile double result;

static void run_loop(void)
{
    int state = 1;
    float level = 0;
    for (int i = 0, n = loop_count; i < n; i++) {
        state = (75 * state + 74) % 65537;
        level = 0.5F * level + (float)state;
    }
    result = level;
}

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void run_fibonacci(void)
{
    result = fibonacci(fibonacci_index);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    void (*work)(void) = argc > 1 && strcmp(argv[1], "fibonacci") == 0 ? run_fibonacci : run_loop;
    work();
    printf("sample %.17g\n", result);
    double total = 0;
    for (int runs = 0; runs < 3 || (total < 1000 && runs < 1000); runs++) {
        double start = milliseconds();
        work();
        double elapsed = milliseconds() - start;
        printf("time %.4f\n", elapsed);
        total += elapsed;
    }
    return 0;
}
