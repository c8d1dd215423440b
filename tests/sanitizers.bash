# What a script needs before it starts sanitized programs.

# A finding must not look like a tool's own exit status 1.
export ASAN_OPTIONS=exitcode=99:detect_leaks=1${ASAN_OPTIONS:+:$ASAN_OPTIONS}
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1${UBSAN_OPTIONS:+:$UBSAN_OPTIONS}
export TSAN_OPTIONS=exitcode=99:halt_on_error=1${TSAN_OPTIONS:+:$TSAN_OPTIONS}

# at_fixed_addresses COMMAND...: runtimes before LLVM 18 crash at random on kernels that randomise
# 32 bits of an address. A container may forbid turning that off.
at_fixed_addresses() {
    if setarch -R true 2>/dev/null; then
        setarch -R "$@"
    else
        "$@"
    fi
}
