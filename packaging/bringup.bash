#!/bin/bash
# Completion for bringup. It asks the program itself for commands, flags, targets and runtimes.
_bringup() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} word=$2 before=$3 choices='' listed=''
    case $before in
    -t | --target | setup | doctor) choices="all $("$program" list targets | awk 'NR > 1 { print $1 }')" ;;
    -r | --runtime) choices=$("$program" list runtimes | awk 'NR > 1 { print $1 }') ;;
    --route) choices='native ssh vm qemu-user stand-in build-only' ;;
    bisect) choices='commits flags passes objects methods check' ;;
    new) choices='target runtime case suite' ;;
    esac
    if [ "$COMP_CWORD" = 1 ]; then
        choices="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | grep -oE '^ +(-., )? *--[a-z-]+' | grep -oE -- '--.*')
    elif [[ -n $choices && $word == *,* ]]; then
        listed=${word%,*}, word=${word##*,}
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "$word")
}
complete -o default -F _bringup bringup
