# Completion for rastrum. It asks the program for its commands, options and parameters.
# shellcheck shell=bash

# _rastrum_offer WORD: those lines of the input that start with it.
_rastrum_offer() {
    local line
    while read -r line; do
        [[ $line != "$1"* ]] || COMPREPLY+=("$line")
    done
}

# _rastrum_settings PROGRAM: each KEY=, and each KEY=VALUE where the values are words.
_rastrum_settings() {
    "$1" config --markdown 2>/dev/null | awk -F ' *[|] *' '$2 ~ /^`.*[.]/ {
        gsub(/`/, "", $2)
        print $2 "="
        count = $4 ~ /[0-9] to [0-9]/ ? 0 : split($4, values, /, | or /)
        for (i = 1; i <= count; i++)
            print $2 "=" values[i]
    }'
}

# _rastrum_value PROGRAM PLACEHOLDER: completes $cur, which --help describes so.
_rastrum_value() {
    case $2 in
    KEY=*)
        if [[ $cur == *=* ]]; then
            _rastrum_offer "$cur" < <(_rastrum_settings "$1" | grep -v '=$')
            [[ $COMP_WORDBREAKS != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}")
        else
            _rastrum_offer "$cur" < <(_rastrum_settings "$1" | grep '=$')
        fi
        ;;
    *PRESET*)
        _filedir
        _rastrum_offer "$cur" < <(basename --suffix=.yaml \
            "$(dirname "$(realpath "$(type -P "$1")")")"/share/presets/*.yaml)
        ;;
    DIR) _filedir -d ;;
    FILE) _filedir ;;
    esac
}

_rastrum() {
    local cur prev words cword split program=$1 i
    _init_completion -s || return
    __expand_tilde_by_ref program

    if ((cword == 1)); then
        _rastrum_offer "$cur" < <("$program" --help 2>/dev/null |
            sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p; s/^  -., (--[a-z]+) .*/\1/p')
        return
    fi
    for ((i = 2; i < cword; i++)); do
        if [[ ${words[i]} == -- && ${words[1]} == capture ]]; then
            _rastrum_captured_program
            return
        fi
    done

    # A line for each option: ",-o,--output, DIR"
    local options names placeholder
    options=$("$program" "${words[1]}" --help 2>/dev/null |
        sed -nE 's/^  ((-.), |    )(--[a-z-]+)(=([^ ]+))?.*/,\2,\3, \5/p')
    while read -r names placeholder; do
        if [[ $placeholder && $prev && $names == *",$prev,"* ]]; then
            _rastrum_value "$program" "$placeholder"
            [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
            return
        fi
    done <<<"$options"

    if [[ $cur == -* ]]; then
        _rastrum_offer "$cur" < <(cut -d, -f3 <<<"$options")
    elif ! $split; then
        _filedir
    fi
}

# COMP_WORDS is split at each = too, so the program's place in it is found anew.
_rastrum_captured_program() {
    local i=2
    while [[ ${COMP_WORDS[i]} != -- ]]; do ((i++)); done
    _command_offset $((i + 1))
}

complete -F _rastrum rastrum
