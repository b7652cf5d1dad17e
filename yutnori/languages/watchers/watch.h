/* Logs values for a trace. tracing/orders.py describes the two files. */
#include <stdio.h>
#include <stdlib.h>
static FILE *yutnori_log;
static unsigned char yutnori_order[1 << 22];
static long yutnori_size, yutnori_clock = 4098, yutnori_room;
static void yutnori_note(int site, long long value) {
    if (!yutnori_log) {
        char name[4096];
        snprintf(name, sizeof name, "%s/order", getenv("TMPDIR"));
        yutnori_size = fread(yutnori_order, 1, sizeof yutnori_order, fopen(name, "rb"));
        snprintf(name, sizeof name, "%s/log", getenv("TMPDIR"));
        yutnori_log = fopen(name, "wb");
        setvbuf(yutnori_log, NULL, _IOFBF, 1 << 16);
        yutnori_room = 1L << yutnori_order[4096];
    }
    int state = yutnori_order[site];
    if (!state || (state == 3 && !yutnori_order[yutnori_clock])) return;
    if (yutnori_room && (state != 2 || ++yutnori_clock < yutnori_size)) {
        int event = (int)(value > 500000 || value < -500000 ? -500000 : value) * 4096 + site;
        fwrite(&event, 4, 1, yutnori_log);
        yutnori_room--;
    } else if (yutnori_order[4097]) {
        exit(0);
    }
}
#define YUTNORI_ON(site) (!yutnori_log || yutnori_order[site])
#ifdef __cplusplus
#include <type_traits>
/* With no `if constexpr`, which older MinGW lacks. */
template <class T> static inline void yutnori_if_a_number(int, T &, std::false_type) {}
template <class T> static inline void yutnori_if_a_number(int site, T &value, std::true_type) {
    if (YUTNORI_ON(site)) yutnori_note(site, (long long)value);
}
template <class T> static inline T yutnori_see(int site, T &&value) {
    yutnori_if_a_number(site, value, std::is_convertible<T, long long>());
    return static_cast<T &&>(value);
}
#else
#define yutnori_see(site, ...) ({ __auto_type yutnori_value = (__VA_ARGS__); \
    if (YUTNORI_ON(site)) yutnori_note(site, _Generic(yutnori_value, \
        _Bool: yutnori_value, char: yutnori_value, short: yutnori_value, int: yutnori_value, \
        unsigned: yutnori_value, long: yutnori_value, long long: yutnori_value, default: 0)); \
    yutnori_value; })
#endif
#line 1
