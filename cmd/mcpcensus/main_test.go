package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mcpcensus/extract"
)

// cli runs a command line in this process.
func cli(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, log bytes.Buffer
	code = execute(t.Context(), args, strings.NewReader(""), &out, &log)
	return out.String(), log.String(), code
}

func TestVersionNamesCommitAndExtractor(t *testing.T) {
	stdout, _, code := cli(t, "--version")
	if code != exitOK || !strings.Contains(stdout, "commit ") || !strings.Contains(stdout, "extractor "+extract.Version) {
		t.Errorf("exit %d: %q", code, stdout)
	}
}

func TestBadArgumentsAreErrorsOnStderr(t *testing.T) {
	stdout, stderr, code := cli(t, "--no-such-flag")
	if code != exitError || stdout != "" || !strings.Contains(stderr, "--no-such-flag") {
		t.Errorf("exit %d, stdout %q, stderr %q", code, stdout, stderr)
	}
}

func TestExitCodes(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, c := range []struct {
		ctx    context.Context
		err    error
		code   int
		stderr string
	}{
		{t.Context(), exitWith(exitFindings, ""), 1, ""},
		{t.Context(), errors.New("bad\x1b[2J\nname"), 2, "mcpcensus: bad\\x1b[2J\nname\n"},
		{t.Context(), fmt.Errorf("run: %w", exitWith(exitHoles, "%d holes", 2)), 3, "mcpcensus: run: 2 holes\n"},
		{stopped, context.Canceled, 130, "mcpcensus: interrupted\n"},
	} {
		var stderr bytes.Buffer
		if code := explainExit(c.ctx, c.err, &stderr); code != c.code || stderr.String() != c.stderr {
			t.Errorf("%q: exit %d, stderr %q", c.err, code, stderr.String())
		}
	}
}
