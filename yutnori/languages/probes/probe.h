/* Logs values for a trace. tracing/orders.py describes the two files.
   It includes no C header, because a program may use any name that it does not include itself. */
#define YUTNORI_TEXT(word) #word
#define YUTNORI_SYMBOL(prefix, name) __asm__(YUTNORI_TEXT(prefix) #name)
#define YUTNORI_IS(name) YUTNORI_SYMBOL(__USER_LABEL_PREFIX__, name)
char *yutnori_getenv(const char *) YUTNORI_IS(getenv);
void *yutnori_fopen(const char *, const char *) YUTNORI_IS(fopen);
__SIZE_TYPE__ yutnori_fread(void *, __SIZE_TYPE__, __SIZE_TYPE__, void *) YUTNORI_IS(fread);
__SIZE_TYPE__ yutnori_fwrite(const void *, __SIZE_TYPE__, __SIZE_TYPE__, void *) YUTNORI_IS(fwrite);
void yutnori_exit(int) YUTNORI_IS(exit);
static void *yutnori_log;
static unsigned char yutnori_order[4098];
static long yutnori_room;
static void *yutnori_open(const char *file, const char *mode) {
    char name[4096], *end = name;
    const char *folder = yutnori_getenv("TMPDIR");
    while (*folder) *end++ = *folder++;
    while ((*end++ = *file++)) {}
    return yutnori_fopen(name, mode);
}
static void yutnori_note(int site, long long value) {
    if (!yutnori_log) {
        yutnori_fread(yutnori_order, 1, 4098, yutnori_open("/order", "rb"));
        yutnori_log = yutnori_open("/log", "wb");
        yutnori_room = 1L << yutnori_order[4096];
    }
    if (!yutnori_order[site]) return;
    if (yutnori_room) {
        int event = (int)(value > 500000 || value < -500000 ? -500000 : value) * 4096 + site;
        yutnori_fwrite(&event, 4, 1, yutnori_log);
        yutnori_room--;
    } else if (yutnori_order[4097]) {
        yutnori_exit(0);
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
/* An entry stays a reference, for `swap(a[i], a[j])`. */
template <class T> static inline T yutnori_entry(int site, T &&value) {
    yutnori_if_a_number(site, value, std::is_convertible<T, long long>());
    return static_cast<T &&>(value);
}
/* Any other number is copied, because no reference can be bound to a bit-field. */
template <class T> using yutnori_is_scalar = std::is_scalar<typename std::remove_reference<T>::type>;
template <class T> static inline
typename std::enable_if<!yutnori_is_scalar<T>::value, T>::type yutnori_see(int site, T &&value) {
    return yutnori_entry(site, static_cast<T &&>(value));
}
template <class T> static inline
typename std::enable_if<std::is_scalar<T>::value, T>::type yutnori_see(int site, const T &value) {
    return yutnori_entry(site, value);
}
#else
/* The comma turns a bit-field into a value. Classes 1 to 4 are the integer types. */
#define yutnori_see(site, ...) ({ __auto_type yutnori_value = ((void)0, (__VA_ARGS__)); \
    if (YUTNORI_ON(site)) yutnori_note(site, __builtin_choose_expr( \
        __builtin_classify_type(yutnori_value) <= 4, yutnori_value, -500000)); \
    yutnori_value; })
#define yutnori_entry yutnori_see
#endif
#line 1
