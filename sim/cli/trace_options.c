#include "sim/cli/trace_options.h"

#include "sim/cli/options.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

trace_options trace_options_default(void)
{
    return (trace_options){
        .until = NEVER, .trigger.frame = NOT_GIVEN, .before = NEVER, .after = NEVER};
}

static bool take_wave_path(trace_options *o, const char *path, GError **error)
{
    g_autofree char *extension = file_extension(path);
    o->wave = path;
    if (strpbrk(path, "\r\n"))
        return input_error(error, "--wave", 0, "a layout cannot name a file with a line break");
    return g_str_equal(extension, "fst") || g_str_equal(extension, "vcd") ||
           input_error(error, "--wave", 0, "expected a name that ends in .fst or .vcd, found '%s'",
                       path);
}

/* An empty text keeps what is in `value`. */
static bool parse_cycle(const char *text, cycle *value)
{
    return !*text || g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, value, NULL);
}

static bool parse_cycles(trace_options *o, const char *text, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    cycle last = NEVER - 1;

    if (g_strv_length(ends) != 2 || !parse_cycle(g_strstrip(ends[0]), &o->from) ||
        !parse_cycle(g_strstrip(ends[1]), &last))
        return input_error(error, "--wave-cycles", 0,
                           "expected FIRST:LAST, as in 5000:7000, 5000: or :7000; found '%s'",
                           text);
    o->until = last + 1;
    return o->from <= last ||
           input_error(error, "--wave-cycles", 0, "'%s' ends before it begins", text);
}

static bool parse_margin(const char *option, const char *text, cycle *margin, GError **error)
{
    return (*text && parse_cycle(text, margin)) ||
           input_error(error, option, 0, "expected a number of cycles, found '%s'", text);
}

/* `count` numbers, after a frame that may be left out. */
static bool parse_place(const char *text, size_t count, char separator, trigger *t)
{
    uint32_t numbers[3] = {NOT_GIVEN};
    const char separators[] = {separator, '\0'};
    g_auto(GStrv) frame_and_rest = g_strsplit(text, ":", 2);
    const bool parsed =
        parse_numbers(text, separators, numbers + 1, count) ||
        (g_strv_length(frame_and_rest) == 2 && parse_numbers(frame_and_rest[0], ":", numbers, 1) &&
         parse_numbers(frame_and_rest[1], separators, numbers + 1, count));
    *t = (trigger){t->kind, numbers[0], {{numbers[1], numbers[2]}}};
    return parsed;
}

static bool parse_draw(trace_options *o, const char *text, GError **error)
{
    o->trigger.kind = TRIGGER_WHOLE_DRAW;
    return parse_place(text, 1, ':', &o->trigger) ||
           input_error(error, "--wave-draw", 0,
                       "expected a draw's index in stats.json, or FRAME:DRAW, as in 3 or 10:3; "
                       "found '%s'",
                       text);
}

static bool parse_trigger(trace_options *o, const char *text, GError **error)
{
    static const char *const names[] = {"draw", "triangle", "pixel", "deadlock", NULL};
    static const struct {
        trigger_kind kind;
        size_t numbers;
        char separator;
        const char *form;
    } events[] = {{TRIGGER_DRAW, 1, ':', "draw=[FRAME:]DRAW, as in draw=3"},
                  {TRIGGER_TRIANGLE, 2, ':', "triangle=[FRAME:]DRAW:TRIANGLE, as in triangle=3:12"},
                  {TRIGGER_PIXEL, 2, ',', "pixel=[FRAME:]X,Y, as in pixel=320,240"},
                  {TRIGGER_DEADLOCK, 0, ':', "deadlock alone"}};
    g_autofree char *name = g_strndup(text, strspn(text, G_CSET_a_2_z G_CSET_A_2_Z));
    const char *rest = text + strlen(name);
    for (size_t i = 0; names[i]; i++) {
        if (!g_str_equal(name, names[i]))
            continue;
        o->trigger = (trigger){.kind = events[i].kind, .frame = NOT_GIVEN};
        const bool parsed = !events[i].numbers
                                ? !*rest
                                : *rest == '=' && parse_place(rest + 1, events[i].numbers,
                                                              events[i].separator, &o->trigger);
        return parsed || input_error(error, "--wave-trigger", 0, "expected %s; found '%s'",
                                     events[i].form, text);
    }
    return unknown_word_error(error, "--wave-trigger", 0, "event", *name ? name : text, names);
}

static bool parse_limit(trace_options *o, const char *text, GError **error)
{
    static const char prefixes[] = "KMGT";
    char *end;
    const double number = g_ascii_strtod(text, &end);
    end += *end == ' ';
    const char *prefix = *end ? strchr(prefixes, g_ascii_toupper(*end)) : NULL;
    const double bytes = prefix ? number * (double)(1ULL << 10 * (prefix - prefixes + 1)) : number;
    const char *unit = end + (prefix != NULL);
    if (!(bytes >= 1 && bytes < 1e18) ||
        (*unit && g_ascii_strcasecmp(unit, "B") != 0 && g_ascii_strcasecmp(unit, "iB") != 0))
        return input_error(error, "--wave-limit", 0,
                           "expected a size such as 500M or 20G, found '%s'", text);
    o->limit = (uint64_t)bytes;
    return true;
}

static bool choose_window_by(trace_options *o, const char *option, GError **error)
{
    if (o->window_option)
        return input_error(error, option, 0, "%s has chosen the cycles already", o->window_option);
    o->window_option = option;
    return true;
}

static bool take_path(const char *option, const char *text, const char **path, GError **error)
{
    *path = text;
    return (*text && *text != '-') ||
           input_error(error, option, 0, "expected a file's name, found '%s'", text);
}

static bool take_dram_format(trace_options *o, const char *name, GError **error)
{
    o->has_dram_format = true;
    for (o->dram_format = 0; ADDRESS_FORMAT_NAMES[o->dram_format]; o->dram_format++)
        if (!g_ascii_strcasecmp(name, ADDRESS_FORMAT_NAMES[o->dram_format]))
            return true;
    return unknown_word_error(error, "--dram-format", 0, "format", name, ADDRESS_FORMAT_NAMES);
}

bool take_trace_option(trace_options *o, int key, const char *value, GError **error)
{
    switch (key) {
    case OPTION_WAVE:
        return take_wave_path(o, value, error);
    case OPTION_TIMELINE:
        return take_path("--timeline", value, &o->timeline, error);
    case OPTION_DRAM_TRACE:
        return take_path("--dram-trace", value, &o->dram_trace, error);
    case OPTION_DRAM_FORMAT:
        return take_dram_format(o, value, error);
    case OPTION_WAVE_CYCLES:
        return choose_window_by(o, "--wave-cycles", error) && parse_cycles(o, value, error);
    case OPTION_WAVE_DRAW:
        return choose_window_by(o, "--wave-draw", error) && parse_draw(o, value, error);
    case OPTION_WAVE_TRIGGER:
        return choose_window_by(o, "--wave-trigger", error) && parse_trigger(o, value, error);
    case OPTION_WAVE_BEFORE:
        return parse_margin("--wave-before", value, &o->before, error);
    case OPTION_WAVE_AFTER:
        return parse_margin("--wave-after", value, &o->after, error);
    case OPTION_WAVE_UNITS:
        if (o->units)
            return input_error(error, "--wave-units", 0, "give it once, as in clipper,divider");
        o->units = value;
        return *value || input_error(error, "--wave-units", 0, "the list is empty");
    default:
        return parse_limit(o, value, error);
    }
}

bool check_trace_options(trace_options *o, uint32_t first_frame, GError **error)
{
    o->trigger.frame = o->trigger.frame == NOT_GIVEN ? first_frame : o->trigger.frame;
    if (o->trigger.frame < first_frame)
        return input_error(error, o->window_option, 0,
                           "frame %u comes before frame %u, the first that is timed",
                           o->trigger.frame, first_frame);
    if (o->window_option && !o->wave && !o->timeline && !o->dram_trace)
        return input_error(error, o->window_option, 0, "needs --wave FILE or --timeline FILE");
    if (o->has_dram_format && !o->dram_trace)
        return input_error(error, "--dram-format", 0, "needs --dram-trace FILE");
    if ((o->units || o->limit) && !o->wave)
        return input_error(error, o->units ? "--wave-units" : "--wave-limit", 0,
                           "needs --wave FILE");
    if ((o->before != NEVER || o->after != NEVER) && o->trigger.kind == TRIGGER_NONE)
        return input_error(error, o->before != NEVER ? "--wave-before" : "--wave-after", 0,
                           "needs --wave-trigger or --wave-draw");
    const cycle margin = o->trigger.kind == TRIGGER_WHOLE_DRAW ? 0 : DEFAULT_TRIGGER_CYCLES;
    o->before = o->before == NEVER ? margin : o->before;
    o->after = o->after == NEVER ? margin : o->after;
    o->limit = o->limit ? o->limit : (uint64_t)DEFAULT_WAVE_LIMIT_GB << 30;
    return true;
}
