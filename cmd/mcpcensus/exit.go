package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"mcpcensus/census/table"
)

const (
	exitOK          = 0
	exitFindings    = 1
	exitError       = 2
	exitHoles       = 3
	exitInterrupted = 130
)

const exitCodesHelp = `Exit codes:
    0  success
    1  the command worked and found what it gates on: findings, a regression, a difference
    2  an error: bad arguments, bad input, or something that could not be read or written
    3  the census finished with holes; the same command tries those servers again
  130  interrupted`

// outcome is an error that chooses its exit code. Any other error gives exitError.
type outcome struct {
	code    int
	message string
}

func (o outcome) Error() string { return o.message }

// exitWith ends a command with code. The message, unless empty, goes to stderr.
func exitWith(code int, format string, args ...any) error {
	return outcome{code, fmt.Sprintf(format, args...)}
}

// explainExit prints err, which may quote a server's text, and returns its exit code.
func explainExit(ctx context.Context, err error, stderr io.Writer) int {
	if err == nil {
		return exitOK
	}
	end := outcome{exitError, err.Error()}
	if chosen, ok := errors.AsType[outcome](err); ok {
		end.code = chosen.code
	} else if ctx.Err() != nil {
		end.code = exitInterrupted
		end.message = strings.ReplaceAll(end.message, context.Canceled.Error(), "interrupted")
	}
	prefix := "mcpcensus: "
	for line := range strings.Lines(end.message) {
		fmt.Fprintln(stderr, prefix+table.ForTerminal(strings.TrimSuffix(line, "\n")))
		prefix = ""
	}
	return end.code
}
